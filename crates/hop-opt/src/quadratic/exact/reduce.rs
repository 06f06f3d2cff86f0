//! Removing neurons whose best value follows from a few others, and putting them back.
//!
//! A bias counts as a link to a ground neuron that is held high. Then there are two rules:
//! - A neuron whose strongest link outweighs all its others follows that link. Its other links pass
//!   to the neighbour that it follows. This covers every neuron with one or two links.
//! - A neuron with three links adds `-|a s₁ + b s₂ + c s₃|` at best, which three links among its
//!   neighbours give exactly: the star-triangle transformation.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use hop_core::{Network, Result, Sparse, State, pages};
use ndarray::{Array1, aview1};

use super::links::{Link, LinkLists};

/// The neighbour of a link that stands for a bias.
const GROUND: usize = usize::MAX;

/// Reducing copies the network, so it must promise enough. Up to this many pairs, the copy costs so
/// little that one removable neuron is worth it.
const MOST_PAIRS_OF_A_SMALL_NETWORK: usize = 2000;

/// From this many pairs, the copy costs as much as the few hundred sweeps that are likely to follow.
const FEWEST_PAIRS_OF_A_HUGE_NETWORK: usize = 500_000;

/// The share of the neurons that must be removable at once, in a network that is not small.
const LEAST_REMOVABLE_SHARE: f64 = 0.04;

/// The same share in a huge network.
const LEAST_REMOVABLE_SHARE_IF_HUGE: f64 = 0.3;

/// From this many pairs for each neuron, a network is too dense to be copied as lists.
const UNREDUCED_PAIRS_PER_NEURON: usize = 64;

/// Reducing stops after this many visits to each neuron and pair. Otherwise a hub that loses its
/// neighbours one by one would take quadratic time.
const MOST_PASSES: usize = 50;

/// The visits between two chances to stop. Only a huge network takes this many.
const VISITS_BETWEEN_CHECKS: usize = 1 << 19;

/// A removed neuron, and the links that decide it. Those that it does not need have no weight.
struct Removal {
    neuron: usize,
    links: [Link; 3],
}

/// A smaller network with the same ground state.
pub(crate) struct Reduction {
    /// What is left, if anything is.
    pub(crate) network: Option<Sparse>,
    /// The whole network's energy is this much above the smaller one's.
    pub(crate) energy_offset: f64,
    /// The neurons that are left, by their numbers in the whole network.
    kept: Vec<usize>,
    removals: Vec<Removal>,
}

impl Reduction {
    /// The reduction of a network, unless it would gain too little.
    pub(crate) fn of(network: &Sparse) -> Result<Option<Self>> {
        Self::until(network, || ControlFlow::Continue(()))
    }

    /// As [`Reduction::of`], but with no more removals once `check` breaks.
    pub(crate) fn until(
        network: &Sparse,
        check: impl Fn() -> ControlFlow<()>,
    ) -> Result<Option<Self>> {
        let neurons = network.neurons();
        if network.pair_count() >= UNREDUCED_PAIRS_PER_NEURON * neurons {
            return Ok(None);
        }
        let is_removable = network.map_neurons(|neuron| is_removable(network, neuron));
        let removable: VecDeque<usize> = (0..neurons).filter(|&at| is_removable[at]).collect();
        let least_share = match network.pair_count() {
            ..=MOST_PAIRS_OF_A_SMALL_NETWORK => 0.0,
            FEWEST_PAIRS_OF_A_HUGE_NETWORK.. => LEAST_REMOVABLE_SHARE_IF_HUGE,
            _ => LEAST_REMOVABLE_SHARE,
        };
        if removable.len() as f64 <= least_share * neurons as f64 {
            return Ok(None);
        }

        let mut reducer = Reducer {
            network,
            added: LinkLists::new(neurons),
            biases: network.biases().to_vec(),
            is_removed: vec![false; neurons],
            is_queued: is_removable,
            queue: removable,
            removals: pages::with_capacity(neurons),
            energy_offset: 0.0,
        };
        // With most of a huge network left, its copy would take longer than the work so far.
        if reducer.run(check).is_break() && 2 * reducer.removals.len() < neurons {
            return Ok(None);
        }
        reducer.finish().map(Some)
    }

    /// The part of a whole state that is left.
    pub(crate) fn project(&self, whole: &State) -> State {
        self.kept.iter().map(|&neuron| whole.get(neuron)).collect()
    }

    /// The best whole state that has this state in the neurons that are left.
    pub(crate) fn restore(&self, reduced: &State) -> State {
        let mut whole = State::low(self.kept.len() + self.removals.len());
        for (&neuron, is_high) in self.kept.iter().zip(reduced.iter()) {
            whole.set(neuron, is_high);
        }
        for removal in self.removals.iter().rev() {
            let pull = |link: &Link| {
                let is_high = link.neighbour == GROUND || whole.get(link.neighbour);
                if is_high { link.weight } else { -link.weight }
            };
            let field: f64 = removal.links.iter().map(pull).sum();
            whole.set(removal.neuron, field > 0.0);
        }
        whole
    }
}

fn is_removable(network: &Sparse, neuron: usize) -> bool {
    let (_, weights) = network.row(neuron);
    let bias = network.biases()[neuron];
    let strongest = aview1(weights).fold(bias.abs(), |most, weight| most.max(weight.abs()));
    is_a_star(weights.len(), bias) || 2.0 * strongest >= network.field_bound(neuron)
}

fn is_a_star(neighbours: usize, bias: f64) -> bool {
    neighbours + usize::from(bias != 0.0) == 3
}

/// A network as it shrinks.
struct Reducer<'a> {
    network: &'a Sparse,
    /// Each neuron's links beyond those in the network. Some repeat, or lead to removed neurons.
    added: LinkLists,
    biases: Vec<f64>,
    is_removed: Vec<bool>,
    /// The neurons whose links have changed since they were last examined.
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
    removals: Vec<Removal>,
    energy_offset: f64,
}

impl Reducer<'_> {
    fn run(&mut self, check: impl Fn() -> ControlFlow<()>) -> ControlFlow<()> {
        let most_visits = MOST_PASSES * (self.network.neurons() + self.network.pair_count());
        let mut visits = 0;
        let mut next_check = VISITS_BETWEEN_CHECKS;
        let mut links = Vec::new();
        while visits < most_visits
            && let Some(neuron) = self.queue.pop_front()
        {
            self.is_queued[neuron] = false;
            visits += 1 + self.gather_links(neuron, &mut links);
            self.try_to_remove(neuron, &mut links);
            if visits >= next_check {
                next_check = visits + VISITS_BETWEEN_CHECKS;
                check()?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Fills `links` with one link to each neighbour that is left, and counts the links that it read.
    fn gather_links(&mut self, neuron: usize, links: &mut Vec<Link>) -> usize {
        links.clear();
        let own = self.network.neighbours(neuron);
        links.extend(own.map(|(neighbour, weight)| Link { neighbour, weight }));
        self.added.retain(neuron, |link| {
            links.push(link);
            !self.is_removed[link.neighbour]
        });
        let links_read = links.len();
        links.retain(|link| !self.is_removed[link.neighbour]);
        links.sort_by_key(|link| link.neighbour);
        links.dedup_by(|later, first| {
            let is_repeat = later.neighbour == first.neighbour;
            if is_repeat {
                first.weight += later.weight;
            }
            is_repeat
        });
        links.retain(|link| link.weight != 0.0);
        links_read
    }

    fn try_to_remove(&mut self, neuron: usize, links: &mut Vec<Link>) {
        let bias = self.biases[neuron];
        let is_star = is_a_star(links.len(), bias);
        if bias != 0.0 || links.is_empty() {
            links.push(Link { neighbour: GROUND, weight: bias });
        }
        let total: f64 = links.iter().map(|link| link.weight.abs()).sum();
        let by_size = |a: &&Link, b: &&Link| a.weight.abs().total_cmp(&b.weight.abs());
        let strongest = *links.iter().max_by(by_size).expect("there is a link");

        let deciding_links = if 2.0 * strongest.weight.abs() >= total {
            self.follow(strongest, links);
            let unused = Link { neighbour: GROUND, weight: 0.0 };
            [strongest, unused, unused]
        } else if is_star {
            let star = [links[0], links[1], links[2]];
            self.make_triangle(star, total);
            star
        } else {
            return;
        };
        self.is_removed[neuron] = true;
        self.added.retain(neuron, |_| false);
        self.removals.push(Removal { neuron, links: deciding_links });
        for link in links.iter().filter(|link| link.neighbour != GROUND) {
            if !self.is_queued[link.neighbour] {
                self.is_queued[link.neighbour] = true;
                self.queue.push_back(link.neighbour);
            }
        }
    }

    /// Passes the links of a neuron to the neighbour that it follows.
    fn follow(&mut self, strongest: Link, links: &[Link]) {
        self.energy_offset -= strongest.weight.abs();
        for link in links.iter().filter(|link| link.neighbour != strongest.neighbour) {
            self.join(strongest.neighbour, link.neighbour, strongest.weight.signum() * link.weight);
        }
    }

    /// `total` is the sum of the sizes of the star's weights, none of which outweighs the other two.
    fn make_triangle(&mut self, [a, b, c]: [Link; 3], total: f64) {
        self.energy_offset -= total / 2.0;
        for [first, second, opposite] in [[a, b, c], [b, c, a], [c, a, b]] {
            let sign = first.weight.signum() * second.weight.signum();
            let size = total / 2.0 - opposite.weight.abs();
            self.join(first.neighbour, second.neighbour, sign * size);
        }
    }

    fn join(&mut self, a: usize, b: usize, weight: f64) {
        if a.max(b) == GROUND {
            self.biases[a.min(b)] += weight;
        } else {
            self.added.add(a, Link { neighbour: b, weight });
            self.added.add(b, Link { neighbour: a, weight });
        }
    }

    fn finish(mut self) -> Result<Reduction> {
        let neurons = self.network.neurons();
        let kept: Vec<usize> = (0..neurons).filter(|&neuron| !self.is_removed[neuron]).collect();
        let mut new_numbers = vec![0; neurons];
        for (new_number, &neuron) in kept.iter().enumerate() {
            new_numbers[neuron] = new_number;
        }
        let mut pairs = Vec::new();
        let mut links = Vec::new();
        for &neuron in &kept {
            self.gather_links(neuron, &mut links);
            for link in links.iter().filter(|link| link.neighbour > neuron) {
                pairs.push((new_numbers[neuron], new_numbers[link.neighbour], link.weight));
            }
        }
        let biases: Array1<f64> = kept.iter().map(|&neuron| self.biases[neuron]).collect();
        let network = if kept.is_empty() { None } else { Some(Sparse::new(biases.view(), pairs)?) };
        Ok(Reduction { network, energy_offset: self.energy_offset, kept, removals: self.removals })
    }
}
