//! The stages of one Dormand-Prince 5(4) step, and the estimate of its error.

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

/// Writes the point at which a stage after the first takes its slope.
pub(super) fn point_of_stage(
    stage: usize,
    step: f64,
    start: &[f64],
    slopes: &Slopes,
    point: &mut [f64],
) {
    #[simd]
    fn run<S: Simd, const STAGE: usize>(
        _: S,
        step: f64,
        start: &[f64],
        slopes: &Slopes,
        point: &mut [f64],
    ) {
        let slopes: [&[f64]; STAGE] = std::array::from_fn(|stage| &slopes[stage][..point.len()]);
        let start = &start[..point.len()];
        for neuron in 0..point.len() {
            point[neuron] = start[neuron] + step * mix(WEIGHTS[STAGE], &slopes, neuron);
        }
    }
    // The kernel is compiled for each stage, so that its weights are constants.
    macro_rules! run_for {
        ($($stage:literal)*) => {
            match stage {
                $($stage => dispatch!(Level::new(), simd => run::<_, $stage>(simd, step, start, slopes, point)),)*
                _ => unreachable!("a step has six stages after the first"),
            }
        };
    }
    run_for!(1 2 3 4 5 6)
}

/// The root mean square of a step's errors, each as a share of `width + |u|`.
pub(super) fn relative_error(
    step: f64,
    start: &[f64],
    end: &[f64],
    slopes: &Slopes,
    widths: &[f64],
) -> f64 {
    #[simd]
    fn run<S: Simd>(
        _: S,
        step: f64,
        start: &[f64],
        end: &[f64],
        slopes: &Slopes,
        widths: &[f64],
        shares: &mut [f64],
    ) {
        let neurons = shares.len();
        let slopes: [&[f64]; STAGES] = std::array::from_fn(|stage| &slopes[stage][..neurons]);
        let start = &start[..neurons];
        let end = &end[..neurons];
        let widths = &widths[..neurons];
        for neuron in 0..neurons {
            let scale = widths[neuron] + start[neuron].abs().max(end[neuron].abs());
            shares[neuron] = step * mix(&ERROR_WEIGHTS, &slopes, neuron) / scale;
        }
    }
    let mut shares = ndarray::Array1::zeros(start.len());
    let out = shares.as_slice_mut().expect("a new array is contiguous");
    dispatch!(Level::new(), simd => run(simd, step, start, end, slopes, widths, out));
    (shares.dot(&shares) / start.len() as f64).sqrt()
}

#[inline(always)]
fn mix<const COUNT: usize>(weights: &[f64], slopes: &[&[f64]; COUNT], neuron: usize) -> f64 {
    let mut sum = weights[0] * slopes[0][neuron];
    for stage in 1..COUNT {
        if weights[stage] != 0.0 {
            sum += weights[stage] * slopes[stage][neuron];
        }
    }
    sum
}
