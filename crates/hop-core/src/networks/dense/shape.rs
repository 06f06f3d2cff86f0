//! The slope `F(m + 2) - F(m - 2)` and the curvature `F(m + 2) - 2 F(m) + F(m - 2)` of a term, in
//! forms that subtract nothing and so are precise in `f32`.

use std::f64::consts::LOG2_E;

use super::interaction::Interaction;
use super::terms::FLIP;
use crate::kernels::{Curve, CurveSums, Exponential, Floor, Point, Polynomial};

/// The overlap in a lane that has no pattern. Its terms are zero.
pub(super) const NO_PATTERN: i16 = -i16::MAX;

/// The slope of the nearest pattern, with room for error below `i16::MAX`.
pub(super) const STEEPEST: f64 = 32_000.0;

/// More than the relative error of a sum of slopes or curvatures, and of an exponential.
const SUM_ERROR: f64 = 3e-5;

/// More than the relative error that each degree adds to a polynomial.
const ERROR_PER_DEGREE: f64 = 3e-7;

/// Slopes and curvatures in a unit that makes the slope at the best overlap [`STEEPEST`].
#[derive(Debug, Clone)]
pub(super) struct Shape {
    pub(super) curve: Curve,
    pub(super) floors: Vec<Floor>,
    /// What the curve gives at the first floor, and then the true point of each floor.
    points: Vec<Point<f64>>,
    /// The most that a sum of the curve's values is off by, as a share of it.
    pub(super) relative_error: f64,
}

impl Shape {
    /// `None` if the best overlap is too low for a power to have a shape worth computing.
    pub(super) fn new(interaction: Interaction, best: i32) -> Option<Self> {
        match interaction {
            Interaction::Exponential { beta } => Some(Self::exponential(beta, best)),
            Interaction::Power { degree } => (best >= FLIP).then(|| Self::power(degree, best)),
        }
    }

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

        let point = |overlap: i32, term: &dyn Fn(i32) -> f64| Point {
            slope: unit * (term(overlap + FLIP) - term(overlap - FLIP)),
            curvature: unit * (term(overlap + FLIP) - 2.0 * term(overlap) + term(overlap - FLIP)),
        };
        // Overlaps share their parity with the best one.
        let floor_overlaps: &[i16] = if best % 2 == 0 { &[0, -2] } else { &[1, -1, -3] };
        let mut points = Vec::with_capacity(floor_overlaps.len() + 1);
        points.push(point(floor_overlaps[0].into(), &power));
        let mut floors = Vec::new();
        for &overlap in floor_overlaps {
            let floor = point(overlap.into(), &|overlap| power(overlap.max(0)));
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

    /// The true sums, with the lanes on each floor counted at that floor.
    pub(super) fn totals(&self, sums: &CurveSums) -> Point<f64> {
        let mut totals = Point { slope: sums.slopes, curvature: sums.curvatures };
        for ([above, floor], lanes) in self.points.array_windows().zip(sums.floored) {
            totals.slope += f64::from(lanes) * (floor.slope - above.slope);
            totals.curvature += f64::from(lanes) * (floor.curvature - above.curvature);
        }
        totals
    }
}
