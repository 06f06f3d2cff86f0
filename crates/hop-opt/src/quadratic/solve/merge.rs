//! Taking the best parts of two states.
//!
//! Where two states differ, the neurons fall into connected clusters that share no weight, so each
//! cluster can be flipped or left by itself. Flipping those that lower the energy gives a state at
//! least as good as either. On a large sparse network every replica is best somewhere.

use hop_core::{Coding, Sparse, State};

pub(super) struct Merger<'a> {
    network: &'a Sparse,
    spins: Vec<i8>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Same,
    Differs,
    Seen,
}

impl<'a> Merger<'a> {
    pub(super) fn new(network: &'a Sparse, state: &State) -> Self {
        Self { network, spins: state.to_array(Coding::Bipolar).to_vec() }
    }

    /// Takes what is better from another state, and from its inverse.
    pub(super) fn absorb(&mut self, other: &State) {
        for inverted in [false, true] {
            let mark = |(&spin, high): (&i8, bool)| {
                if (spin > 0) == (high != inverted) { Mark::Same } else { Mark::Differs }
            };
            self.flip_clusters(self.spins.iter().zip(other.iter()).map(mark).collect());
        }
    }

    pub(super) fn finish(self) -> State {
        State::from_slice(&self.spins, |spin| spin > 0)
    }

    fn flip_clusters(&mut self, mut marks: Vec<Mark>) {
        let (mut cluster, biases) = (Vec::new(), self.network.biases());
        for first in 0..marks.len() {
            if marks[first] != Mark::Differs {
                continue;
            }
            marks[first] = Mark::Seen;
            cluster.clear();
            cluster.push(first);
            let (mut cost, mut explored) = (0.0, 0);
            while let Some(&neuron) = cluster.get(explored) {
                let mut outside_field = biases[neuron];
                for (neighbour, weight) in self.network.neighbours(neuron) {
                    outside_field += weight
                        * f64::from(
                            self.spins[neighbour] * i8::from(marks[neighbour] == Mark::Same),
                        );
                    if marks[neighbour] == Mark::Differs {
                        marks[neighbour] = Mark::Seen;
                        cluster.push(neighbour);
                    }
                }
                cost += f64::from(self.spins[neuron]) * outside_field;
                explored += 1;
            }
            // Free flips are taken too: they change which clusters the next state offers.
            if cost <= 0.0 {
                cluster.iter().for_each(|&neuron| self.spins[neuron] *= -1);
            }
        }
    }
}
