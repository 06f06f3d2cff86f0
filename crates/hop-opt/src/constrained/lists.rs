//! Many short lists in one block of memory.

#[derive(Debug, Clone)]
pub(super) struct Lists<T> {
    /// Where each list starts, and where the last ends.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    pub(super) fn new() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }

    /// So many lists, from items that each name their list. Each list keeps its items' order.
    pub(super) fn gather(lists: usize, items: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0_u32; lists + 1];
        items.clone().for_each(|(list, _)| starts[list + 1] += 1);
        for list in 0..lists {
            starts[list + 1] += starts[list];
        }
        let mut ends = starts.clone();
        let mut placed = vec![T::default(); starts[lists] as usize];
        items.for_each(|(list, item)| {
            placed[ends[list] as usize] = item;
            ends[list] += 1;
        });
        Self { starts, items: placed }
    }

    pub(super) fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.starts.push(self.items.len() as u32);
    }

    #[inline]
    pub(super) fn get(&self, list: usize) -> &[T] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn entries(&self) -> usize {
        self.items.len()
    }

    /// Every item, with the index of its list.
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, T)> + Clone {
        (0..self.len()).flat_map(|list| self.get(list).iter().map(move |&item| (list, item)))
    }
}

/// A weight to the neuron or the row with this index.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Link {
    pub(super) to: u32,
    pub(super) weight: f64,
}

/// A set of small numbers, which lists its members, roughly with the newest last.
#[derive(Debug, Clone)]
pub(super) struct Roll {
    members: Vec<u32>,
    places: Vec<u32>,
}

impl Roll {
    pub(super) fn new(bound: usize) -> Self {
        Self { members: Vec::new(), places: vec![0; bound] }
    }

    #[inline]
    pub(super) fn members(&self) -> &[u32] {
        &self.members
    }

    /// The number must not be a member yet.
    #[inline]
    pub(super) fn insert(&mut self, number: usize) {
        self.places[number] = self.members.len() as u32;
        self.members.push(number as u32);
    }

    /// The number must be a member.
    #[inline]
    pub(super) fn remove(&mut self, number: usize) {
        let place = self.places[number];
        self.members.swap_remove(place as usize);
        if let Some(&moved) = self.members.get(place as usize) {
            self.places[moved as usize] = place;
        }
    }
}
