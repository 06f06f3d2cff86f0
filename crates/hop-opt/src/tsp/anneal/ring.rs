//! The order of a tour, and the rearranging of its pieces.
//!
//! The cities stay where they are in an array, which is divided into blocks. A change splits a few
//! blocks, and moves or turns whole ones, so it takes about √n steps however long its pieces are.

use std::ops::Range;

use super::change::Change;

/// The most blocks, as a multiple of √n. Then the array is written afresh as one block. This
/// balances the cost of that against the cost of moving blocks.
const BLOCKS_A_ROOT: usize = 3;

/// A round trip, in which a city's place is found in constant time.
pub(super) struct Ring {
    /// The city in each slot.
    cities: Vec<u32>,
    /// The slot of each city.
    slots: Vec<u32>,
    /// The block of each slot.
    owners: Vec<u16>,
    blocks: Vec<Block>,
    /// The blocks in the order of the tour.
    sequence: Vec<u16>,
}

/// Consecutive slots whose cities are consecutive in the tour.
#[derive(Clone)]
struct Block {
    slots: Range<u32>,
    /// The first place in the tour that it takes.
    place: u32,
    /// Whether the tour runs through its slots backwards.
    reversed: bool,
}

/// An edge as it lies in the ring.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Cut {
    pub(super) before: u32,
    pub(super) after: u32,
    /// The place of the city before it.
    pub(super) place: u32,
}

/// A piece between two cuts, and the way in which the new tour runs through it.
struct Visit {
    /// The index of the cut that it follows.
    cut: usize,
    reversed: bool,
}

impl Ring {
    pub(super) fn new(order: Vec<u32>) -> Self {
        let count = order.len();
        let mut slots = vec![0; count];
        for (slot, &city) in (0..).zip(&order) {
            slots[city as usize] = slot;
        }
        let whole = Block { slots: 0..count as u32, place: 0, reversed: false };
        Self {
            cities: order,
            slots,
            owners: vec![0; count],
            blocks: vec![whole],
            sequence: vec![0],
        }
    }

    pub(super) fn order(&self) -> Vec<u32> {
        let mut order = Vec::with_capacity(self.cities.len());
        for &index in &self.sequence {
            let block = &self.blocks[usize::from(index)];
            order.extend(&self.cities[block.slots.start as usize..block.slots.end as usize]);
            if block.reversed {
                order[block.place as usize..].reverse();
            }
        }
        order
    }

    #[inline]
    fn place(&self, city: u32) -> u32 {
        let slot = self.slots[city as usize];
        let block = &self.blocks[usize::from(self.owners[slot as usize])];
        let offset =
            if block.reversed { block.slots.end - 1 - slot } else { slot - block.slots.start };
        block.place + offset
    }

    /// An edge, if the tour has it. Its direction matters unless distances are symmetric.
    #[inline]
    pub(super) fn find(&self, [a, b]: [u32; 2], symmetric: bool) -> Option<Cut> {
        let next = |place: u32| if place as usize + 1 == self.cities.len() { 0 } else { place + 1 };
        let place_a = self.place(a);
        let place_b = self.place(b);
        let is_forwards = next(place_a) == place_b;
        let cut = if is_forwards {
            Cut { before: a, after: b, place: place_a }
        } else {
            Cut { before: b, after: a, place: place_b }
        };
        (is_forwards || (symmetric && next(place_b) == place_a)).then_some(cut)
    }

    /// Makes a change that was proposed for an earlier tour, if its edges are still there and it
    /// still leaves one round trip. Returns whether it was made.
    pub(super) fn apply(&mut self, change: &Change, symmetric: bool) -> bool {
        let cuts: Option<Vec<Cut>> =
            change.removed.iter().map(|&edge| self.find(edge, symmetric)).collect();
        let Some(mut cuts) = cuts else { return false };
        cuts.sort_unstable_by_key(|cut| cut.place);
        let Some(route) = reconnect(&cuts, &change.added, symmetric) else { return false };
        self.rearrange(&cuts, &route);
        if self.blocks.len() > BLOCKS_A_ROOT * self.cities.len().isqrt() {
            *self = Self::new(self.order());
        }
        true
    }

    /// Puts the pieces between the first cut and the last in a new order.
    fn rearrange(&mut self, cuts: &[Cut], route: &[Visit]) {
        // The cuts are in order, so no split shifts the blocks before an earlier one.
        let borders: Vec<usize> = cuts.iter().map(|cut| self.split_after(cut.place)).collect();
        let span = borders[0]..borders[borders.len() - 1];
        let mut moved = Vec::with_capacity(span.len());
        let mut place = cuts[0].place + 1;
        for visit in route {
            let first = moved.len();
            moved.extend_from_slice(&self.sequence[borders[visit.cut]..borders[visit.cut + 1]]);
            if visit.reversed {
                moved[first..].reverse();
            }
            for &index in &moved[first..] {
                let block = &mut self.blocks[usize::from(index)];
                block.reversed ^= visit.reversed;
                block.place = place;
                place += block.slots.len() as u32;
            }
        }
        self.sequence[span].copy_from_slice(&moved);
    }

    /// Makes a block end at this place, and returns the number of blocks up to there.
    fn split_after(&mut self, place: u32) -> usize {
        let border =
            self.sequence.partition_point(|&index| self.blocks[usize::from(index)].place <= place);
        let old_index = self.sequence[border - 1];
        let old = self.blocks[usize::from(old_index)].clone();
        let head_length = place + 1 - old.place;
        if head_length as usize == old.slots.len() {
            return border;
        }
        let Range { start, end } = old.slots;
        let (head, tail) = if old.reversed {
            (end - head_length..end, start..end - head_length)
        } else {
            (start..start + head_length, start + head_length..end)
        };
        let head = Block { slots: head, ..old };
        let tail = Block { slots: tail, place: place + 1, ..old };

        // The shorter part becomes the new block, so that few slots change their owner.
        let (kept, new, position) = if head.slots.len() < tail.slots.len() {
            (tail, head, border - 1)
        } else {
            (head, tail, border)
        };
        let new_index = self.blocks.len() as u16;
        self.owners[new.slots.start as usize..new.slots.end as usize].fill(new_index);
        self.blocks[usize::from(old_index)] = kept;
        self.blocks.push(new);
        self.sequence.insert(position, new_index);
        border
    }
}

/// The pieces between the first cut and the last in the order that the new edges give them, or none
/// if they would form several loops.
fn reconnect(cuts: &[Cut], added: &[[u32; 2]], symmetric: bool) -> Option<Vec<Visit>> {
    let mut unused = added.to_vec();
    let mut route = Vec::with_capacity(cuts.len() - 1);
    let mut exit = cuts[0].before;
    while route.len() < cuts.len() - 1 {
        let edge =
            unused.iter().position(|&[from, to]| from == exit || (symmetric && to == exit))?;
        let [from, to] = unused.swap_remove(edge);
        let entry = if from == exit { to } else { from };
        // There is no such piece if the walk has come home too soon.
        let cut = cuts
            .array_windows()
            .position(|[cut, next]| entry == cut.after || entry == next.before)?;
        let reversed = entry != cuts[cut].after;
        exit = if reversed { cuts[cut].after } else { cuts[cut + 1].before };
        route.push(Visit { cut, reversed });
    }
    Some(route)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use hop_core::Random;

    use super::*;
    use crate::tsp::anneal::problem::edges_of;

    /// Replaces the edges a-b and c-d by a-c and b-d.
    fn exchange([a, b, c, d]: [u32; 4]) -> Change {
        Change { removed: vec![[a, b], [c, d]], added: vec![[a, c], [b, d]] }
    }

    fn edge_set(order: &[u32]) -> BTreeSet<[u32; 2]> {
        edges_of(order).map(|[a, b]| [a.min(b), a.max(b)]).collect()
    }

    #[test]
    fn many_changes_leave_the_tour_that_a_plain_array_would_have() {
        let mut random = Random::new(0);
        let mut plain: Vec<u32> = (0..40).collect();
        let mut ring = Ring::new(plain.clone());
        for _ in 0..500 {
            plain.rotate_left(random.below(40));
            let last = 2 + random.below(37);
            assert!(
                ring.apply(&exchange([plain[0], plain[1], plain[last], plain[last + 1]]), true)
            );
            plain[1..=last].reverse();
            assert_eq!(edge_set(&ring.order()), edge_set(&plain));
            assert!((0..).zip(ring.order()).all(|(place, city)| ring.place(city) == place));
        }
    }

    #[test]
    fn a_change_that_an_earlier_one_has_outdated_is_refused() {
        let mut ring = Ring::new((0..10).collect());
        assert!(ring.apply(&exchange([0, 1, 4, 5]), true));
        let order = [0, 4, 3, 2, 1, 5, 6, 7, 8, 9];
        assert_eq!(ring.order(), order);

        let edge_is_gone = exchange([0, 1, 7, 8]);
        assert!(!ring.apply(&edge_is_gone, true));
        let would_make_two_loops = exchange([2, 3, 7, 8]);
        assert!(!ring.apply(&would_make_two_loops, true));
        assert_eq!(ring.order(), order);
    }
}
