//! Population annealing (Hukushima and Iba 2003): as a batch cools, its low replicas multiply and
//! its high ones die out. So no lane spends the cold end of a run in a poor valley.

use hop_core::Random;

/// The share of a run between selections.
const SHARE_BETWEEN_SELECTIONS: f64 = 1.0 / 200.0;

/// The fewest sweeps between selections, each of which costs about two.
const FEWEST_SWEEPS_BETWEEN_SELECTIONS: u64 = 6;

/// The strength of selection, where 1 keeps a large population in equilibrium. So few lanes would
/// then soon all descend from one.
const STRENGTH: f64 = 0.5;

/// When one batch last selected among its replicas.
pub(crate) struct Population {
    random: Random,
    last: Option<Selection>,
    sweeps_since: u64,
}

#[derive(Clone, Copy)]
struct Selection {
    fraction: f64,
    temperature: f64,
}

impl Population {
    pub(crate) fn new(random: Random) -> Self {
        Self { random, last: None, sweeps_since: 0 }
    }

    /// Counts a sweep at this fraction of the run. If a selection is due, returns the parent of each
    /// replica.
    pub(crate) fn select(
        &mut self,
        fraction: f64,
        temperature: f64,
        energies: impl FnOnce() -> Vec<f64>,
    ) -> Option<Vec<usize>> {
        let now = Selection { fraction, temperature };
        let last = *self.last.get_or_insert(now);
        self.sweeps_since += 1;
        if self.sweeps_since < FEWEST_SWEEPS_BETWEEN_SELECTIONS
            || fraction < last.fraction + SHARE_BETWEEN_SELECTIONS
        {
            return None;
        }
        self.last = Some(now);
        self.sweeps_since = 0;

        let energies = energies();
        let lowest = energies.iter().copied().fold(f64::INFINITY, f64::min);
        let cooling = STRENGTH * (1.0 - temperature / last.temperature);
        let weight = |energy: &f64| (cooling * (lowest - energy) / temperature).exp();
        let weights: Vec<f64> = energies.iter().map(weight).collect();
        Some(resample(&weights, self.random.unit()))
    }
}

/// Systematic resampling: evenly spaced marks on the running sum of the weights pick the parents.
/// `offset`, from 0 to 1, places the first mark.
fn resample(weights: &[f64], offset: f64) -> Vec<usize> {
    let spacing = weights.iter().sum::<f64>() / weights.len() as f64;
    let mut parent = 0;
    let mut running_sum = weights[0];
    let pick = |child: usize| {
        while running_sum <= (child as f64 + offset) * spacing && parent + 1 < weights.len() {
            parent += 1;
            running_sum += weights[parent];
        }
        parent
    };
    (0..weights.len()).map(pick).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parents_have_children_in_proportion_to_their_weights() {
        assert_eq!(resample(&[1.0; 4], 0.0), [0, 1, 2, 3]);
        assert_eq!(resample(&[0.0, 3.0, 0.0, 1.0], 0.5), [1, 1, 1, 3]);
        assert_eq!(resample(&[1.0, 3.0], 0.49), [0, 1]);
        assert_eq!(resample(&[1.0, 3.0], 0.51), [1, 1]);
    }
}
