//! A proposed change to a tour, and the parts of it that are worth making.

/// Some edges to take out of a tour, and as many to put in. Each runs from one city to another.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Change {
    pub(super) removed: Vec<[u32; 2]>,
    pub(super) added: Vec<[u32; 2]>,
}

/// The fewest edges that a change must remove to hold two exchanges.
const TWO_EXCHANGES: usize = 4;

impl Change {
    /// Several changes as one.
    pub(super) fn joined<'a>(changes: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut whole = Self::default();
        for change in changes {
            whole.removed.extend(&change.removed);
            whole.added.extend(&change.added);
        }
        whole
    }

    /// The ways to make what is good in this change, in the order in which to try them.
    ///
    /// A change often holds several exchanges that share no city, and a bad one should not spoil a
    /// good one. But only the tour can tell which leave one round trip. So the good ones are
    /// offered together, then one by one, and last comes the whole change if it is good on balance.
    pub(super) fn worth_trying(self, gain: impl Fn(&Self) -> f64) -> Vec<Self> {
        let mut good = self.exchanges();
        good.retain(|exchange| gain(exchange) >= 0.0);
        if good.len() > 1 {
            good.insert(0, Self::joined(&good));
        }
        if gain(&self) >= 0.0 {
            good.push(self);
        }
        good
    }

    /// The exchanges that share no city, or none if there is only one.
    pub(super) fn exchanges(&self) -> Vec<Self> {
        let count = self.removed.len();
        if count < TWO_EXCHANGES {
            return Vec::new();
        }
        // Each end of a removed edge, with that edge's index.
        let ends_of = |(index, edge): (usize, &[u32; 2])| edge.map(|city| (city, index));
        let mut ends: Vec<(u32, usize)> =
            self.removed.iter().enumerate().flat_map(ends_of).collect();
        ends.sort_unstable_by_key(|&(city, _)| city);
        let removed_at = |city: u32| ends[ends.partition_point(|&(other, _)| other < city)].1;

        let mut groups = Groups::new(count);
        for &[(city, edge), (next_city, next_edge)] in ends.array_windows() {
            if city == next_city {
                groups.unite(edge, next_edge);
            }
        }
        for &[from, to] in &self.added {
            groups.unite(removed_at(from), removed_at(to));
        }
        if groups.count == 1 {
            return Vec::new();
        }
        let mut exchanges = vec![Self::default(); count];
        for (index, &edge) in self.removed.iter().enumerate() {
            exchanges[groups.leader(index)].removed.push(edge);
        }
        for &edge in &self.added {
            exchanges[groups.leader(removed_at(edge[0]))].added.push(edge);
        }
        exchanges.retain(|exchange| !exchange.removed.is_empty());
        exchanges
    }
}

/// Disjoint sets of indices.
struct Groups {
    parents: Vec<usize>,
    count: usize,
}

impl Groups {
    fn new(count: usize) -> Self {
        Self { parents: (0..count).collect(), count }
    }

    fn leader(&mut self, mut index: usize) -> usize {
        while self.parents[index] != index {
            self.parents[index] = self.parents[self.parents[index]];
            index = self.parents[index];
        }
        index
    }

    fn unite(&mut self, a: usize, b: usize) {
        let a = self.leader(a);
        let b = self.leader(b);
        self.parents[a.max(b)] = a.min(b);
        self.count -= usize::from(a != b);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_good_exchange_is_offered_without_the_bad_one_beside_it() {
        let good = Change { removed: vec![[0, 1], [4, 5]], added: vec![[0, 4], [1, 5]] };
        let whole = Change {
            removed: vec![[0, 1], [6, 7], [4, 5], [8, 9]],
            added: vec![[6, 8], [0, 4], [7, 9], [1, 5]],
        };
        let gain = |loss: f64| {
            move |change: &Change| if change.added.contains(&[6, 8]) { 1.0 - loss } else { 1.0 }
        };
        assert_eq!(whole.clone().worth_trying(gain(5.0)), std::slice::from_ref(&good));
        let offers = whole.clone().worth_trying(gain(0.0));
        assert_eq!((offers.len(), &offers[1], &offers[3]), (4, &good, &whole));
    }
}
