//! The links that neurons gain while their network is reduced.

use hop_core::pages;

/// The place that ends a list. It holds no link.
const END: usize = 0;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Link {
    pub(super) neighbour: usize,
    pub(super) weight: f64,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    link: Link,
    next: usize,
}

/// A list of links for each neuron. The lists share one buffer, since allocating millions of them
/// is slow.
pub(super) struct LinkLists {
    first: Vec<usize>,
    entries: Vec<Entry>,
    /// The start of the list of entries that can be used again.
    first_free: usize,
}

impl LinkLists {
    pub(super) fn new(neurons: usize) -> Self {
        let mut entries = pages::with_capacity(2 * neurons);
        entries.push(Entry::default());
        Self { first: pages::zeroed(neurons), entries, first_free: END }
    }

    pub(super) fn add(&mut self, neuron: usize, link: Link) {
        if self.first_free == END {
            self.first_free = self.entries.len();
            self.entries.push(Entry::default());
        }
        let place = self.first_free;
        self.first_free = self.entries[place].next;
        self.entries[place] = Entry { link, next: self.first[neuron] };
        self.first[neuron] = place;
    }

    /// Drops a neuron's links for which `keep` is false.
    pub(super) fn retain(&mut self, neuron: usize, mut keep: impl FnMut(Link) -> bool) {
        let mut place = std::mem::replace(&mut self.first[neuron], END);
        while place != END {
            let entry = &mut self.entries[place];
            let list =
                if keep(entry.link) { &mut self.first[neuron] } else { &mut self.first_free };
            let next = entry.next;
            entry.next = *list;
            *list = place;
            place = next;
        }
    }
}
