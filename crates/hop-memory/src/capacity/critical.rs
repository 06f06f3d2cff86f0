//! Where theory says that Hebb's rule stops retrieving.

use hop_dynamics::analysis::theory::hebb_overlap;

/// A load, in patterns a neuron, that is past the limit at every temperature.
const OVERLOADED: f64 = 0.16;

/// The halvings of the search, which find the load to within 0.0002.
const HALVINGS: u32 = 10;

/// The highest load at which an infinite Hebbian network retrieves its patterns at this temperature.
///
/// ```
/// use hop_memory::capacity::hebb_critical_load;
///
/// assert!((hebb_critical_load(0.0) - 0.138).abs() < 0.001);
/// assert_eq!(hebb_critical_load(1.5), 0.0);
/// ```
pub fn hebb_critical_load(temperature: f64) -> f64 {
    let mut retrieved = 0.0_f64;
    let mut lost = OVERLOADED;
    for _ in 0..HALVINGS {
        let load = retrieved.midpoint(lost);
        if hebb_overlap(load, temperature) > 0.0 {
            retrieved = load;
        } else {
            lost = load;
        }
    }
    retrieved
}
