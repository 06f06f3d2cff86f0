//! What statistical mechanics predicts for Hebb's rule on random patterns.

use std::f64::consts::{PI, SQRT_2};

/// The most iterations. Only very near a transition does convergence take so many.
const MAX_ITERATIONS: usize = 5000;

/// The change in one iteration below which the solution is found, far below what is printed.
const CONVERGED: f64 = 1e-9;

/// An overlap that has fallen to this is on its way to zero.
const LOST_OVERLAP: f64 = 1e-3;

/// When the fields' standard deviation is this many times the temperature, `tanh` acts as a step.
const COLD_DEVIATIONS: f64 = 20.0;

/// The standard deviations that are summed on each side. The tails beyond hold 3e-12 of the fields.
const TAIL_DEVIATIONS: f64 = 7.0;

/// The overlap of the retrieval state in an infinite network, or 0 where there is none.
///
/// It solves the replica-symmetric equations of Amit, Gutfreund and Sompolinsky by iteration from
/// the pattern. At zero load they reduce to `m = tanh(m / T)`. A negative argument gives NaN.
///
/// ```
/// use hop_dynamics::analysis::theory::hebb_overlap;
///
/// assert!((hebb_overlap(0.10, 0.0) - 0.9980).abs() < 1e-4);
/// assert_eq!(hebb_overlap(0.15, 0.0), 0.0);
/// ```
pub fn hebb_overlap(load: f64, temperature: f64) -> f64 {
    diluted_overlap(load, temperature, 0.0)
}

/// [`hebb_overlap`] with this share of the pairs cut, which acts as noise on the weights
/// (Sompolinsky 1986).
///
/// ```
/// use hop_dynamics::analysis::theory::diluted_overlap;
///
/// assert!((diluted_overlap(0.06, 0.0, 0.5) - 0.996).abs() < 1e-3);
/// ```
pub fn diluted_overlap(load: f64, temperature: f64, dilution: f64) -> f64 {
    let kept = 1.0 - dilution;
    if kept == 0.0 {
        return 0.0;
    }
    retrieval_overlap(load, temperature / kept, 1.0 / kept, |averages| {
        averages.squared_spin * ((1.0 - averages.slope).powi(-2) + dilution / kept)
    })
}

/// The overlap of a Hebbian sequence with the frame that is due, in an infinite network (Düring,
/// Coolen and Sherrington 1998).
///
/// ```
/// use hop_dynamics::analysis::theory::sequence_overlap;
///
/// assert!(sequence_overlap(0.268, 0.0) > 0.8);
/// assert_eq!(sequence_overlap(0.27, 0.0), 0.0);
/// ```
pub fn sequence_overlap(load: f64, temperature: f64) -> f64 {
    retrieval_overlap(load, temperature, 1.0, |averages| (1.0 - averages.slope.powi(2)).recip())
}

/// The chance that one synchronous step from a stored pattern flips a bit, under Hebb's rule.
///
/// ```
/// use hop_dynamics::analysis::theory::one_step_error;
///
/// assert!((one_step_error(120, 48, false) - 0.056).abs() < 5e-4);
/// assert!((one_step_error(120, 48, true) - 0.013).abs() < 5e-4);
/// ```
pub fn one_step_error(neurons: usize, patterns: usize, keeps_diagonal: bool) -> f64 {
    let others = neurons as f64 - 1.0;
    let signal = if keeps_diagonal { others + patterns as f64 } else { others };
    let variance = others * (patterns as f64 - 1.0);
    if variance > 0.0 { libm::erfc(signal / (2.0 * variance).sqrt()) / 2.0 } else { 0.0 }
}

/// Iterates from the pattern. The crosstalk is the variance of the other patterns' part of a field,
/// for each unit of load.
fn retrieval_overlap(
    load: f64,
    temperature: f64,
    mut crosstalk: f64,
    crosstalk_of: impl Fn(&Averages) -> f64,
) -> f64 {
    let is_valid = load >= 0.0 && temperature >= 0.0;
    if !is_valid {
        return f64::NAN;
    }
    let mut overlap = 1.0;
    for _ in 0..MAX_ITERATIONS {
        let averages = Averages::over_fields(overlap, f64::sqrt(load * crosstalk), temperature);
        let retrieves = averages.spin > LOST_OVERLAP && averages.slope < 1.0;
        if !retrieves {
            return 0.0;
        }
        let next_crosstalk = crosstalk_of(&averages);
        let change = (averages.spin - overlap).abs() + load * (next_crosstalk - crosstalk).abs();
        overlap = averages.spin;
        // Going only halfway damps the iteration.
        crosstalk = (crosstalk + next_crosstalk) / 2.0;
        if change < CONVERGED {
            break;
        }
    }
    overlap
}

/// Averages of a neuron's thermal mean spin, `tanh(field / T)`, over normally distributed fields.
struct Averages {
    spin: f64,
    squared_spin: f64,
    /// The slope of the spin by the field.
    slope: f64,
}

impl Averages {
    fn over_fields(mean: f64, deviation: f64, temperature: f64) -> Self {
        if temperature <= deviation / COLD_DEVIATIONS {
            Self::cold(mean, deviation, temperature)
        } else {
            Self::by_quadrature(mean, deviation, temperature)
        }
    }

    /// Takes `tanh` to be a step, which gives a closed form.
    fn cold(mean: f64, deviation: f64, temperature: f64) -> Self {
        let z = mean / deviation;
        let slope = if deviation > 0.0 { 2.0 * normal_density(z) / deviation } else { 0.0 };
        Self { spin: libm::erf(z / SQRT_2), squared_spin: 1.0 - temperature * slope, slope }
    }

    fn by_quadrature(mean: f64, deviation: f64, temperature: f64) -> Self {
        // The points are half as far apart as the narrower of `tanh` and the density is wide.
        let spacing = (temperature / deviation).min(1.0) / 2.0;
        let points_per_side = (TAIL_DEVIATIONS / spacing) as i32;
        let mut spins = 0.0;
        let mut squares = 0.0;
        let mut weights = 0.0;
        for point in -points_per_side..=points_per_side {
            let z = f64::from(point) * spacing;
            let spin = ((mean + deviation * z) / temperature).tanh();
            let weight = normal_density(z);
            spins += weight * spin;
            squares += weight * spin * spin;
            weights += weight;
        }
        let squared_spin = squares / weights;
        Self { spin: spins / weights, squared_spin, slope: (1.0 - squared_spin) / temperature }
    }
}

fn normal_density(z: f64) -> f64 {
    (-z * z / 2.0).exp() / (2.0 * PI).sqrt()
}
