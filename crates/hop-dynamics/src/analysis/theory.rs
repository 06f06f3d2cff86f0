//! What statistical mechanics predicts for Hebb's rule on random patterns.

use std::f64::consts::PI;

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
    if !(load >= 0.0 && temperature >= 0.0) {
        return f64::NAN;
    }
    let (mut overlap, mut crosstalk) = (1.0_f64, 1.0_f64);
    for _ in 0..5000 {
        let (next, order, response) = averages(overlap, (load * crosstalk).sqrt(), temperature);
        if !(next > 1e-3 && response < 1.0) {
            return 0.0;
        }
        let next_crosstalk = order / (1.0 - response).powi(2);
        let settled = (next - overlap).abs() + load * (next_crosstalk - crosstalk).abs() < 1e-9;
        (overlap, crosstalk) = (next, (crosstalk + next_crosstalk) / 2.0);
        if settled {
            break;
        }
    }
    overlap
}

/// Over normal fields: the mean spin, the mean of its square, and its mean slope.
fn averages(mean: f64, deviation: f64, temperature: f64) -> (f64, f64, f64) {
    let density = |z: f64| (-z * z / 2.0).exp() / (2.0 * PI).sqrt();
    if temperature <= deviation / 20.0 {
        let z = mean / deviation;
        let slope = if deviation > 0.0 { 2.0 * density(z) / deviation } else { 0.0 };
        return (libm::erf(z / 2.0_f64.sqrt()), 1.0 - temperature * slope, slope);
    }
    let step = (temperature / deviation / 2.0).min(0.5);
    let half = (7.0 / step) as i32;
    let (spin, square, weight) =
        (-half..=half).map(|index| f64::from(index) * step).fold((0.0, 0.0, 0.0), |sums, z| {
            let (spin, weight) = (((mean + deviation * z) / temperature).tanh(), density(z));
            (sums.0 + weight * spin, sums.1 + weight * spin * spin, sums.2 + weight)
        });
    (spin / weight, square / weight, (1.0 - square / weight) / temperature)
}
