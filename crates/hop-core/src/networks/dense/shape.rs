//! The slope `F(m + 2) - F(m - 2)` and the curvature `F(m + 2) - 2 F(m) + F(m - 2)` of a term, in
//! forms that subtract nothing and so are precise in `f32`.

use std::f64::consts::LOG2_E;

use fearless_simd::Level;

use super::interaction::{FLIP, Interaction};
use crate::kernels::{self, Curve, Exponential, Floor, Ladder, Lanes, Point, Polynomial, RUNGS};

/// The overlap in a lane that has no pattern. Its terms are zero.
pub(super) const NO_PATTERN: i16 = -i16::MAX;

/// The slope of the nearest pattern, with room for error below `i16::MAX`.
pub(super) const STEEPEST: f64 = 32_000.0;

/// More than the relative error of a sum of slopes or curvatures, and of an exponential.
const SUM_ERROR: f64 = 3e-5;

/// More than the relative error that each degree adds to a polynomial.
const ERROR_PER_DEGREE: f64 = 3e-7;

/// The sums whose errors reach a field: the curvatures, the slopes, and the slopes again in what
/// their rounding drops. None is larger than the sum of the slopes.
const INEXACT_SUMS: f64 = 4.0;

/// Up to this best overlap, a ladder reaches down to where a power has no slope.
const HIGHEST_ON_LADDER: i32 = FLIP * (RUNGS as i32 - 2);

/// The unit of a rung's error, which is below 1 and so fits 16 bits.
const ERROR_UNIT: f64 = 1.0 / STEEPEST;

/// Slopes and curvatures in a unit that makes the slope at the best overlap [`STEEPEST`].
#[derive(Debug, Clone)]
pub(super) enum Shape {
    Computed(Computed),
    Tabled(Box<Tabled>),
}

/// A shape that is computed for each overlap.
#[derive(Debug, Clone)]
pub(super) struct Computed {
    curve: Curve,
    floors: Vec<Floor>,
    /// What the curve gives at the first floor, and then the true point of each floor.
    points: Vec<Point<f64>>,
    /// The most that a sum of the curve's values is off by, as a share of it.
    relative_error: f64,
}

/// A shape that is looked up, which is several times quicker.
#[derive(Debug, Clone)]
pub(super) struct Tabled {
    ladder: Ladder,
    curvature_unit: f64,
}

/// Sums over all patterns, in the unit of the slopes.
#[derive(Debug, Clone, Copy)]
pub(super) struct Totals {
    /// The sum of the slopes as they were written.
    pub(super) written: f64,
    pub(super) curvature: f64,
    /// The most that a field from these is off by.
    pub(super) error: f64,
}

impl Shape {
    /// `None` if the best overlap is too low for a power to have a shape worth computing.
    pub(super) fn new(interaction: Interaction, best: i32) -> Option<Self> {
        Some(match (interaction, best) {
            (Interaction::Exponential { beta }, _) => {
                Self::Computed(Computed::exponential(beta, best))
            }
            (Interaction::Power { .. }, ..FLIP) => return None,
            (Interaction::Power { degree }, ..=HIGHEST_ON_LADDER) => {
                Self::Tabled(Box::new(Tabled::power(degree, best)))
            }
            (Interaction::Power { degree }, _) => Self::Computed(Computed::power(degree, best)),
        })
    }

    /// Writes the slope at each overlap, as a whole number.
    pub(super) fn slopes(&self, level: Level, overlaps: &[Lanes], out: &mut [Lanes]) -> Totals {
        match self {
            Self::Computed(shape) => shape.slopes(level, overlaps, out),
            Self::Tabled(shape) => shape.slopes(level, overlaps, out),
        }
    }
}

/// The slope and the curvature of some terms at an overlap.
fn point_of(overlap: i32, unit: f64, term: impl Fn(i32) -> f64) -> Point<f64> {
    Point {
        slope: unit * (term(overlap + FLIP) - term(overlap - FLIP)),
        curvature: unit * (term(overlap + FLIP) - 2.0 * term(overlap) + term(overlap - FLIP)),
    }
}

impl Tabled {
    fn power(degree: u16, best: i32) -> Self {
        let term = |overlap| Interaction::Power { degree }.term(overlap, best);
        let unit = STEEPEST / point_of(best, 1.0, term).slope;
        let curvature_unit = point_of(best, unit, term).curvature / STEEPEST;
        let empty = [0; RUNGS];
        let mut ladder =
            Ladder { top: best as i16, slopes: empty, curvatures: empty, errors: empty };
        for (rung, overlap) in (1 - FLIP..=best).rev().step_by(FLIP as usize).enumerate() {
            let point = point_of(overlap, unit, term);
            let slope = point.slope.round();
            let curvature = (point.curvature / curvature_unit).round();
            let error =
                (point.slope - slope).abs() + (point.curvature - curvature * curvature_unit).abs();
            ladder.slopes[rung] = slope as i16;
            ladder.curvatures[rung] = curvature as i16;
            // The extra unit covers the rounding of `f64`, and the sums that count as ties.
            ladder.errors[rung] = (error / ERROR_UNIT).ceil() as i16 + 1;
        }
        Self { ladder, curvature_unit }
    }

    fn slopes(&self, level: Level, overlaps: &[Lanes], out: &mut [Lanes]) -> Totals {
        let sums = self.ladder.slopes(level, overlaps, out);
        Totals {
            written: sums.slopes as f64,
            curvature: sums.curvatures as f64 * self.curvature_unit,
            error: sums.errors as f64 * ERROR_UNIT,
        }
    }
}

impl Computed {
    fn exponential(beta: f64, best: i32) -> Self {
        let curvature = STEEPEST * beta.tanh();
        let spare = (beta * f64::from(i32::from(NO_PATTERN) - best)).exp();
        Self {
            curve: Curve::Exponential(Exponential {
                rate: (beta * LOG2_E) as f32,
                best: best as f32,
                factors: Point { slope: STEEPEST as f32, curvature: curvature as f32 },
            }),
            floors: vec![Floor { overlap: NO_PATTERN, slope: 0 }],
            points: vec![
                Point { slope: STEEPEST * spare, curvature: curvature * spare },
                Point::default(),
            ],
            relative_error: SUM_ERROR,
        }
    }

    /// From an overlap of 2 up, both are the odd and the even part of a binomial expansion.
    fn power(degree: u16, best: i32) -> Self {
        let power = |overlap: i32| (f64::from(overlap) / f64::from(best)).powi(degree.into());
        let unit = STEEPEST / (power(best + FLIP) - power(best - FLIP));
        let mut coefficients = vec![Point::default(); usize::from(degree.div_ceil(2))];
        let mut coefficient = 2.0 * unit;
        for order in 1..=degree {
            coefficient *= f64::from(degree + 1 - order) / f64::from(order);
            coefficient *= f64::from(FLIP) / f64::from(best);
            // For an odd degree, the curvature's highest coefficient stays zero.
            let place = coefficients.len() - 1 - usize::from((degree - order) / 2);
            let Point { slope, curvature } = &mut coefficients[place];
            *(if order % 2 == 1 { slope } else { curvature }) = coefficient as f32;
        }

        // Overlaps share their parity with the best one.
        let floor_overlaps: &[i16] = if best % 2 == 0 { &[0, -2] } else { &[1, -1, -3] };
        let mut points = Vec::with_capacity(floor_overlaps.len() + 1);
        points.push(point_of(floor_overlaps[0].into(), unit, power));
        let mut floors = Vec::new();
        for &overlap in floor_overlaps {
            let floor = point_of(overlap.into(), unit, |overlap| power(overlap.max(0)));
            floors.push(Floor { overlap, slope: floor.slope as i16 });
            points.push(floor);
        }
        let scale = (best as f32).recip();
        Self {
            curve: Curve::Polynomial(Polynomial {
                scale,
                coefficients,
                is_slope_odd: degree.is_multiple_of(2),
            }),
            floors,
            points,
            relative_error: SUM_ERROR + ERROR_PER_DEGREE * f64::from(degree),
        }
    }

    fn slopes(&self, level: Level, overlaps: &[Lanes], out: &mut [Lanes]) -> Totals {
        let sums = kernels::slopes(level, &self.curve, &self.floors, overlaps, out);
        // The true sums count the lanes on each floor at that floor.
        let mut slope = sums.slopes;
        let mut curvature = sums.curvatures;
        for ([above, floor], lanes) in self.points.array_windows().zip(sums.floored) {
            slope += f64::from(lanes) * (floor.slope - above.slope);
            curvature += f64::from(lanes) * (floor.curvature - above.curvature);
        }
        let dropped_by_rounding = slope - sums.written;
        let inexact = INEXACT_SUMS * self.relative_error * sums.slopes.max(sums.curvatures);
        Totals { written: sums.written, curvature, error: dropped_by_rounding + inexact }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rung_is_within_its_error() {
        for degree in [2, 3, 4, 7, 40] {
            let term = |overlap: i32| f64::from(overlap.max(0)).powi(degree.into());
            for best in 2..=HIGHEST_ON_LADDER {
                let shape = Shape::new(Interaction::Power { degree }, best).unwrap();
                let unit = STEEPEST / (term(best + 2) - term(best - 2));
                for overlap in (-9..=best).rev().step_by(2) {
                    let mut lanes = Lanes([NO_PATTERN; kernels::LANES]);
                    lanes.0[0] = overlap as i16;
                    let totals = shape.slopes(Level::new(), &[lanes], &mut [Lanes::default()]);
                    let [below, at, above] = [-2, 0, 2].map(|step| unit * term(overlap + step));
                    let slope_error = (totals.written - (above - below)).abs();
                    let curvature_error = (totals.curvature - (above - 2.0 * at + below)).abs();
                    assert!(
                        slope_error + curvature_error <= totals.error,
                        "{degree} {best} {overlap}"
                    );
                }
            }
        }
    }
}
