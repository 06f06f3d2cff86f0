//! The stages of one Dormand-Prince 5(4) step, and the estimate of its error.
//!
//! Once outputs saturate, the potentials only decay towards their inputs, and that takes most of a
//! run. So the decay of the first slope is integrated exactly, and the method is applied to the
//! rest. That keeps its order, and changes only the weights of the first slope.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

/// The slopes in a step. The last is taken at its end, and is also the first of the next step.
pub(super) const STAGES: usize = 7;

/// When each slope is taken, as a share of the step.
pub(super) const TIMES: [f64; STAGES] = [0.0, 0.2, 0.3, 0.8, 8.0 / 9.0, 1.0, 1.0];

/// For each stage, the weights of the earlier slopes in the point where it is taken.
const WEIGHTS: [&[f64]; STAGES] = [
    &[],
    &[0.2],
    &[3.0 / 40.0, 9.0 / 40.0],
    &[44.0 / 45.0, -56.0 / 15.0, 32.0 / 9.0],
    &[19372.0 / 6561.0, -25360.0 / 2187.0, 64448.0 / 6561.0, -212.0 / 729.0],
    &[9017.0 / 3168.0, -355.0 / 33.0, 46732.0 / 5247.0, 49.0 / 176.0, -5103.0 / 18656.0],
    &[35.0 / 384.0, 0.0, 500.0 / 1113.0, 125.0 / 192.0, -2187.0 / 6784.0, 11.0 / 84.0],
];

/// The weights of the slopes in the gap between the results of order 5 and of order 4.
const ERROR_WEIGHTS: [f64; STAGES] = [
    71.0 / 57600.0,
    0.0,
    -71.0 / 16695.0,
    71.0 / 1920.0,
    -17253.0 / 339200.0,
    22.0 / 525.0,
    -1.0 / 40.0,
];

/// The slopes of the step that is being taken.
pub(super) type Slopes = [Vec<f64>; STAGES];

/// The weights of one step that depend on its size.
pub(super) struct Tableau {
    step: f64,
    /// For each stage, the weight of the first slope.
    first_weights: [f64; STAGES],
    first_error_weight: f64,
}

impl Tableau {
    /// The weights that make a step exact for a decay with this time constant.
    pub(super) fn new(step: f64, time_constant: f64) -> Self {
        // The ratio may underflow, and it is divided by.
        let exponent = (step / time_constant).max(f64::EPSILON);
        let lost = TIMES.map(|share| -(-share * exponent).exp_m1());
        let decay_in_later_slopes = |weights: &[f64]| -> f64 {
            weights.iter().zip(lost).skip(1).map(|(weight, lost)| weight * (1.0 - lost)).sum()
        };
        let first_weight =
            |stage: usize| lost[stage] / exponent - decay_in_later_slopes(WEIGHTS[stage]);
        Self {
            step,
            first_weights: std::array::from_fn(first_weight),
            first_error_weight: -decay_in_later_slopes(&ERROR_WEIGHTS),
        }
    }

    /// Writes the point at which a stage after the first takes its slope.
    pub(super) fn point_of_stage(
        &self,
        stage: usize,
        start: &[f64],
        slopes: &Slopes,
        point: &mut [f64],
    ) {
        #[simd]
        fn run<S: Simd, const STAGE: usize>(
            _: S,
            tableau: &Tableau,
            start: &[f64],
            slopes: &Slopes,
            point: &mut [f64],
        ) {
            let step = tableau.step;
            let first_weight = tableau.first_weights[STAGE];
            let slopes: [&[f64]; STAGE] =
                std::array::from_fn(|stage| &slopes[stage][..point.len()]);
            let start = &start[..point.len()];
            for neuron in 0..point.len() {
                let slope = mix(first_weight, WEIGHTS[STAGE], &slopes, neuron);
                point[neuron] = start[neuron] + step * slope;
            }
        }
        // The kernel is compiled for each stage, so that its later weights are constants.
        macro_rules! run_for {
            ($($stage:literal)*) => {
                match stage {
                    $($stage => dispatch!(Level::new(), simd => run::<_, $stage>(simd, self, start, slopes, point)),)*
                    _ => unreachable!("a step has six stages after the first"),
                }
            };
        }
        run_for!(1 2 3 4 5 6)
    }

    /// The root mean square of the step's errors, each as a share of `width + |u|`.
    pub(super) fn relative_error(
        &self,
        start: &[f64],
        end: &[f64],
        slopes: &Slopes,
        widths: &[f64],
    ) -> f64 {
        #[simd]
        fn run<S: Simd>(
            _: S,
            tableau: &Tableau,
            start: &[f64],
            end: &[f64],
            slopes: &Slopes,
            widths: &[f64],
            shares: &mut [f64],
        ) {
            let step = tableau.step;
            let first_weight = tableau.first_error_weight;
            let neurons = shares.len();
            let slopes: [&[f64]; STAGES] = std::array::from_fn(|stage| &slopes[stage][..neurons]);
            let start = &start[..neurons];
            let end = &end[..neurons];
            let widths = &widths[..neurons];
            for neuron in 0..neurons {
                let scale = widths[neuron] + start[neuron].abs().max(end[neuron].abs());
                shares[neuron] = step * mix(first_weight, &ERROR_WEIGHTS, &slopes, neuron) / scale;
            }
        }
        let mut shares = ndarray::Array1::zeros(start.len());
        let out = shares.as_slice_mut().expect("a new array is contiguous");
        dispatch!(Level::new(), simd => run(simd, self, start, end, slopes, widths, out));
        (shares.dot(&shares) / start.len() as f64).sqrt()
    }
}

/// A neuron's weighted sum of slopes, in which `first_weight` takes the place of `weights[0]`.
#[inline(always)]
fn mix<const COUNT: usize>(
    first_weight: f64,
    weights: &[f64],
    slopes: &[&[f64]; COUNT],
    neuron: usize,
) -> f64 {
    let mut sum = first_weight * slopes[0][neuron];
    for stage in 1..COUNT {
        if weights[stage] != 0.0 {
            sum += weights[stage] * slopes[stage][neuron];
        }
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where one step of `du/dt = motion(u)` ends.
    fn step_from(start: f64, tableau: &Tableau, motion: impl Fn(f64) -> f64) -> f64 {
        let mut slopes: Slopes = std::array::from_fn(|_| vec![motion(start)]);
        let mut point = [start];
        for stage in 1..STAGES {
            tableau.point_of_stage(stage, &[start], &slopes, &mut point);
            slopes[stage][0] = motion(point[0]);
        }
        point[0]
    }

    #[test]
    fn a_long_step_of_a_free_decay_is_exact() {
        let end = step_from(1.0, &Tableau::new(6.0, 3.0), |potential| (5.0 - potential) / 3.0);
        assert!((end - (5.0 - 4.0 * (-2.0_f64).exp())).abs() < 1e-13);
    }

    #[test]
    fn other_motions_keep_the_fifth_order() {
        // `1 / √(1 + 2t)` solves `du/dt = -u³`.
        for time_constant in [0.5, 1.0, f64::INFINITY] {
            let error_of = |step: f64| {
                let tableau = Tableau::new(step, time_constant);
                let end = step_from(1.0, &tableau, |value| -value.powi(3));
                (end - (1.0 + 2.0 * step).sqrt().recip()).abs()
            };
            let order = (error_of(0.02) / error_of(0.01)).log2() - 1.0;
            assert!(order > 4.9, "the order is {order} for a time constant of {time_constant}");
        }
    }
}
