//! Networks in which every weight and bias can be satisfied at once, such as a bipartite graph's cut.

use hop_core::{Network, Sparse, State};

/// The state that satisfies every term, if there is one. It is then the ground state.
///
/// One neuron's spin forces those of its neighbours, so a frustrated network soon shows itself.
pub(crate) fn unfrustrated_state(network: &Sparse) -> Option<State> {
    let biases = network.biases();
    let mut spins = vec![0_i8; network.neurons()];
    let mut queue = std::collections::VecDeque::new();
    // A neuron with no bias may go either way, so it starts a group only if no other has reached it.
    let biased = (0..spins.len()).filter(|&neuron| biases[neuron] != 0.0);
    for first in biased.chain(0..spins.len()) {
        if spins[first] != 0 {
            continue;
        }
        spins[first] = if biases[first] > 0.0 { 1 } else { -1 };
        queue.push_back(first);
        while let Some(neuron) = queue.pop_front() {
            if biases[neuron] * f64::from(spins[neuron]) < 0.0 {
                return None;
            }
            for (neighbour, weight) in
                network.neighbours(neuron).filter(|&(_, weight)| weight != 0.0)
            {
                let wanted = if weight > 0.0 { spins[neuron] } else { -spins[neuron] };
                if spins[neighbour] == 0 {
                    spins[neighbour] = wanted;
                    queue.push_back(neighbour);
                } else if spins[neighbour] != wanted {
                    return None;
                }
            }
        }
    }
    Some(State::from_slice(&spins, |spin| spin > 0))
}
