//! Taking the best parts of two states.
//!
//! Where two states differ, the neurons fall into connected clusters that share no weight, so each
//! cluster can be flipped or left by itself. Flipping those that lower the energy gives a state at
//! least as good as either. On a large sparse network every replica is best somewhere.

use hop_core::{Coding, Sparse, State};

/// A state that improves as it absorbs others.
pub(super) struct Merger<'a> {
    network: &'a Sparse,
    spins: Vec<i8>,
}

/// How a neuron compares with the other state's.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Same,
    Differs,
    /// It differs, and has been put in a cluster.
    Clustered,
}

impl<'a> Merger<'a> {
    pub(super) fn new(network: &'a Sparse, state: &State) -> Self {
        Self { network, spins: state.to_array(Coding::Bipolar).to_vec() }
    }

    /// Takes what is better from another state, and then from its inverse, which is as good a
    /// state wherever there are no biases.
    pub(super) fn absorb(&mut self, other: &State) {
        self.take_better_clusters(other);
        self.take_better_clusters(&other.inverse());
    }

    pub(super) fn finish(self) -> State {
        State::from_slice(&self.spins, |spin| spin > 0)
    }

    fn take_better_clusters(&mut self, other: &State) {
        let compare = |(&spin, is_high): (&i8, bool)| {
            if (spin > 0) == is_high { Mark::Same } else { Mark::Differs }
        };
        let mut marks: Vec<Mark> = self.spins.iter().zip(other.iter()).map(compare).collect();
        let mut cluster = Vec::new();
        for first in 0..marks.len() {
            if marks[first] != Mark::Differs {
                continue;
            }
            let cost = self.grow_cluster(first, &mut marks, &mut cluster);
            // A free flip is taken too: it changes which clusters the next state offers.
            if cost <= 0.0 {
                for &neuron in &cluster {
                    self.spins[neuron] *= -1;
                }
            }
        }
    }

    /// Fills `cluster` with the differing neurons that are connected to `first`. Returns half the
    /// energy that flipping them all would add.
    fn grow_cluster(&self, first: usize, marks: &mut [Mark], cluster: &mut Vec<usize>) -> f64 {
        let biases = self.network.biases();
        marks[first] = Mark::Clustered;
        cluster.clear();
        cluster.push(first);

        let mut cost = 0.0;
        let mut explored = 0;
        while let Some(&neuron) = cluster.get(explored) {
            let mut field_from_outside = biases[neuron];
            for (neighbour, weight) in self.network.neighbours(neuron) {
                // A product is quicker here than a branch that cannot be predicted.
                let is_outside = i8::from(marks[neighbour] == Mark::Same);
                field_from_outside += weight * f64::from(self.spins[neighbour] * is_outside);
                if marks[neighbour] == Mark::Differs {
                    marks[neighbour] = Mark::Clustered;
                    cluster.push(neighbour);
                }
            }
            cost += f64::from(self.spins[neuron]) * field_from_outside;
            explored += 1;
        }
        cost
    }
}

#[cfg(test)]
mod tests {
    use hop_core::{Network, Random};
    use ndarray::Array1;

    use super::*;

    const NEURONS: usize = 12;

    /// Real weights, so that no two states tie, and few enough to leave several clusters.
    fn sparse_network(random: &mut Random) -> Sparse {
        let biases = Array1::from_shape_fn(NEURONS, |_| 0.3 * random.normal());
        let mut pairs = Vec::new();
        for a in 0..NEURONS {
            for b in 0..a {
                if random.unit() < 0.2 {
                    pairs.push((a, b, random.normal()));
                }
            }
        }
        Sparse::new(biases.view(), pairs).unwrap()
    }

    /// The best of all the states that take each neuron from one of two, and both ends of a weight
    /// from the same one wherever the two differ at both ends.
    fn best_mixture(network: &Sparse, own: &State, other: &State) -> State {
        let differs = |neuron: usize| own.get(neuron) != other.get(neuron);
        let is_mixture = |state: &State| {
            let is_taken = |neuron: usize| state.get(neuron) != own.get(neuron);
            let splits_a_cluster =
                |(a, b, _)| differs(a) && differs(b) && is_taken(a) != is_taken(b);
            (0..NEURONS).all(|neuron| differs(neuron) || !is_taken(neuron))
                && !network.pairs().any(splits_a_cluster)
        };
        let energy = |state: &State| network.energy_of(state).unwrap();
        (0..1 << NEURONS)
            .map(|bits| State::from_words(vec![bits], NEURONS))
            .filter(is_mixture)
            .min_by(|a, b| energy(a).total_cmp(&energy(b)))
            .unwrap()
    }

    #[test]
    fn absorbing_gives_the_best_mixture_by_brute_force() {
        let mut better_than_both = 0;
        for seed in 0..100 {
            let random = &mut Random::new(seed);
            let network = sparse_network(random);
            let own = State::random(NEURONS, random);
            let other = State::random(NEURONS, random);
            let mut merger = Merger::new(&network, &own);
            merger.absorb(&other);
            let merged = merger.finish();

            let with_other = best_mixture(&network, &own, &other);
            assert_eq!(merged, best_mixture(&network, &with_other, &other.inverse()), "{seed}");

            let energy = |state: &State| network.energy_of(state).unwrap();
            let best_parent = energy(&own).min(energy(&other));
            assert!(energy(&merged) <= best_parent);
            better_than_both += usize::from(energy(&merged) < best_parent);
        }
        assert!(better_than_both > 50);
    }
}
