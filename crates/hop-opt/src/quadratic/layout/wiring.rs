//! The links of a network whose replicas run in lanes.

use std::hint::select_unpredictable;

use hop_core::{Network, Sparse};

use super::lane::Lane;
use super::scale::Scale;

/// A weight, seen from one of its ends.
#[derive(Clone, Copy, Default)]
pub(crate) struct Link<T> {
    pub(crate) neighbour: u32,
    /// What a rise adds to the neighbour's field.
    pub(crate) doubled_weight: T,
}

/// What becomes of a neuron when a network shrinks.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fate {
    Free,
    HeldLow,
    HeldHigh,
}

#[derive(Clone)]
pub(crate) struct Wiring<T> {
    /// Where each neuron's links start, and then where the last neuron's end.
    link_starts: Vec<usize>,
    links: Vec<Link<T>>,
    /// Each neuron's field when all are low.
    pub(crate) fields_when_low: Vec<T>,
}

impl<T: Lane> Wiring<T> {
    pub(crate) fn new(network: &Sparse, scale: Scale) -> Self {
        let factor = 2.0 / scale.unit;
        let link = |(neighbour, weight): (usize, f64)| Link {
            neighbour: neighbour as u32,
            doubled_weight: T::nearest(factor * weight),
        };
        let mut link_starts = vec![0];
        let mut links = Vec::with_capacity(2 * network.pair_count());
        for neuron in 0..network.neurons() {
            links.extend(network.neighbours(neuron).map(link));
            link_starts.push(links.len());
        }
        Self { link_starts, links, fields_when_low: scale.fields_when_low(network) }
    }

    pub(crate) fn neurons(&self) -> usize {
        self.fields_when_low.len()
    }

    pub(crate) fn link_count(&self) -> usize {
        self.links.len()
    }

    /// The links of each neuron in turn.
    #[inline(always)]
    pub(crate) fn links_by_neuron(&self) -> impl Iterator<Item = &[Link<T>]> {
        let links = self.links.as_slice();
        self.link_starts.windows(2).map(move |ends| &links[ends[0]..ends[1]])
    }

    /// The network of the free neurons, in their order. The others become part of its biases.
    pub(crate) fn shrunk(&self, fates: &[Fate]) -> Self {
        let mut new_numbers = Vec::with_capacity(fates.len());
        let mut free = 0;
        let mut most_links = 0;
        for (&fate, links) in fates.iter().zip(self.links_by_neuron()) {
            new_numbers.push(free);
            if fate == Fate::Free {
                free += 1;
                most_links += links.len();
            }
        }
        let mut shrunk = Self {
            link_starts: vec![0],
            links: vec![Link::default(); most_links],
            fields_when_low: Vec::with_capacity(free as usize),
        };
        let mut kept = 0;
        let neurons = self.links_by_neuron().zip(&self.fields_when_low).zip(fates);
        for ((links, &field), _) in neurons.filter(|&(_, &fate)| fate == Fate::Free) {
            let mut field = field;
            // Every link is written, and a dropped one is overwritten, since a branch would be a guess.
            for &Link { neighbour, doubled_weight } in links {
                let fate = fates[neighbour as usize];
                let neighbour = new_numbers[neighbour as usize];
                shrunk.links[kept] = Link { neighbour, doubled_weight };
                kept += usize::from(fate == Fate::Free);
                let held =
                    select_unpredictable(fate == Fate::HeldHigh, doubled_weight, T::default());
                field = field.plus(held);
            }
            shrunk.link_starts.push(kept);
            shrunk.fields_when_low.push(field);
        }
        shrunk.links.truncate(kept);
        shrunk
    }
}
