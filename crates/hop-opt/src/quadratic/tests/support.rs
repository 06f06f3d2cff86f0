//! What the unit tests share: SIMD levels, small networks, and brute force.

use fearless_simd::Level;
use hop_core::{Network, Random, Sparse, State};
use ndarray::Array1;

/// Every SIMD level that this CPU offers.
pub(crate) fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline(), best];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        levels.extend(best.as_sse4_2().map(fearless_simd::Simd::level));
        levels.extend(best.as_avx2().map(fearless_simd::Simd::level));
    }
    levels
}

/// Calls a generic function for each lane type but bytes, at each SIMD level.
macro_rules! for_each_type_and_level {
    ($check:ident) => {
        for level in $crate::quadratic::tests::support::levels() {
            $check::<i16>(level);
            $check::<f32>(level);
            $check::<f64>(level);
        }
    };
}
pub(crate) use for_each_type_and_level;

/// Small whole weights on this share of the pairs, and biases on half of the neurons.
pub(crate) fn random_network(neurons: usize, share: f64, random: &mut Random) -> Sparse {
    let mut draw =
        |share: f64| if random.unit() < share { random.below(11) as f64 - 5.0 } else { 0.0 };
    let biases = Array1::from_shape_fn(neurons, |_| draw(0.5));
    let pairs = (0..neurons).flat_map(|a| (0..a).map(move |b| (a, b)));
    Sparse::new(biases.view(), pairs.map(|(a, b)| (a, b, draw(share)))).unwrap()
}

pub(crate) fn all_states(neurons: usize) -> impl Iterator<Item = State> {
    (0..1 << neurons).map(move |bits: u64| (0..neurons).map(|at| bits >> at & 1 == 1).collect())
}

pub(crate) fn lowest_energy(network: &Sparse) -> f64 {
    let energy = |state| network.energy_of(&state).unwrap();
    all_states(network.neurons()).map(energy).fold(f64::INFINITY, f64::min)
}
