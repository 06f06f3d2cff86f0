//! A tour as a circular array, and the rearranging of its pieces.

use super::change::Change;

/// The most cities that one change may move. Dropping larger changes keeps the time for a huge
/// instance in proportion to its size.
const LONGEST_MOVE: usize = 50_000;

/// A round trip, in which a city's place and its neighbours are found in constant time.
pub(super) struct Ring {
    /// The city at each place.
    order: Vec<u32>,
    /// The place of each city.
    places: Vec<u32>,
    /// Room for the cities that a change moves.
    moved: Vec<u32>,
}

/// A cut edge as it lies in the ring now. Its ends are numbered as in the [`Change`].
struct Cut {
    /// The place of the city before the cut.
    place: usize,
    end_before: usize,
    end_after: usize,
}

/// The cities from one cut to the next.
#[derive(Clone, Copy)]
struct Piece {
    /// The place of its first city.
    start: usize,
    length: usize,
    first_end: usize,
    last_end: usize,
    /// Whether the new tour runs through it backwards.
    reversed: bool,
}

impl Ring {
    pub(super) fn new(order: Vec<u32>) -> Self {
        let mut places = vec![0; order.len()];
        for (place, &city) in (0..).zip(&order) {
            places[city as usize] = place;
        }
        Self { order, places, moved: Vec::new() }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.order.len()
    }

    #[inline]
    pub(super) fn order(&self) -> &[u32] {
        &self.order
    }

    #[inline]
    pub(super) fn place(&self, city: u32) -> usize {
        self.places[city as usize] as usize
    }

    #[inline]
    pub(super) fn next(&self, city: u32) -> u32 {
        self.order[self.wrap(self.place(city) + 1)]
    }

    #[inline]
    pub(super) fn previous(&self, city: u32) -> u32 {
        self.order[self.wrap(self.place(city) + self.len() - 1)]
    }

    /// Brings a place below twice the length into the array, without a division.
    #[inline]
    fn wrap(&self, place: usize) -> usize {
        if place >= self.len() { place - self.len() } else { place }
    }

    /// Makes a change that was proposed for an earlier tour, if its edges are still there and it
    /// still leaves one round trip. Returns whether it was made.
    pub(super) fn apply(&mut self, change: &Change, symmetric: bool) -> bool {
        let Some(cuts) = self.find_cuts(change, symmetric) else { return false };
        let Some(route) = reconnect(&self.pieces_between(&cuts), change) else { return false };
        let (longest, others) = route.split_first().expect("a route has a piece");
        if self.len() - longest.length > LONGEST_MOVE {
            return false;
        }
        self.lay_out(others, self.wrap(longest.start + longest.length));
        true
    }

    /// The change's edges in tour order, or none if one of them is gone.
    fn find_cuts(&self, change: &Change, symmetric: bool) -> Option<Vec<Cut>> {
        let mut cuts = Vec::with_capacity(change.ends.len() / 2);
        for end in (0..change.ends.len()).step_by(2) {
            let from = change.ends[end];
            let to = change.ends[end + 1];
            if self.next(from) == to {
                cuts.push(Cut { place: self.place(from), end_before: end, end_after: end + 1 });
            } else if symmetric && self.next(to) == from {
                // An earlier change has turned this edge round.
                cuts.push(Cut { place: self.place(to), end_before: end + 1, end_after: end });
            } else {
                return None;
            }
        }
        cuts.sort_unstable_by_key(|cut| cut.place);
        Some(cuts)
    }

    fn pieces_between(&self, cuts: &[Cut]) -> Vec<Piece> {
        let piece = |(cut, next_cut): (&Cut, &Cut)| {
            let start = self.wrap(cut.place + 1);
            Piece {
                start,
                length: self.wrap(next_cut.place + self.len() - start) + 1,
                first_end: cut.end_after,
                last_end: next_cut.end_before,
                reversed: false,
            }
        };
        cuts.iter().zip(cuts.iter().cycle().skip(1)).map(piece).collect()
    }

    /// Writes these pieces one after another, from the place `start`.
    fn lay_out(&mut self, pieces: &[Piece], start: usize) {
        self.moved.clear();
        for piece in pieces {
            let offset = self.moved.len();
            let before_wrap = piece.length.min(self.len() - piece.start);
            self.moved.extend(&self.order[piece.start..][..before_wrap]);
            self.moved.extend(&self.order[..piece.length - before_wrap]);
            if piece.reversed {
                self.moved[offset..].reverse();
            }
        }
        let before_wrap = self.moved.len().min(self.len() - start);
        let (head, tail) = self.moved.split_at(before_wrap);
        for (start, cities) in [(start, head), (0, tail)] {
            self.order[start..][..cities.len()].copy_from_slice(cities);
            for (place, &city) in (start as u32..).zip(cities) {
                self.places[city as usize] = place;
            }
        }
    }
}

/// The pieces in their new order, or none if they would form several loops. The longest comes
/// first, so that it can stay where it is.
fn reconnect(pieces: &[Piece], change: &Change) -> Option<Vec<Piece>> {
    let longest = *pieces.iter().max_by_key(|piece| piece.length).expect("a change cuts an edge");
    let mut route = Vec::with_capacity(pieces.len());
    route.push(longest);
    let mut entry = change.partners[longest.last_end];
    while entry != longest.first_end {
        let piece = pieces
            .iter()
            .find(|piece| entry == piece.first_end || entry == piece.last_end)
            .expect("each end belongs to a piece");
        let reversed = entry == piece.last_end;
        route.push(Piece { reversed, ..*piece });
        let exit = if reversed { piece.first_end } else { piece.last_end };
        entry = change.partners[exit];
    }
    (route.len() == pieces.len()).then_some(route)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Replaces the edges a-b and c-d by a-c and b-d.
    fn exchange(ends: [u32; 4]) -> Change {
        Change { ends: ends.to_vec(), partners: vec![2, 3, 0, 1], lengthening: 0.0 }
    }

    #[test]
    fn the_shorter_side_is_turned_even_across_the_end_of_the_array() {
        let mut ring = Ring::new((0..8).collect());
        assert!(ring.apply(&exchange([1, 2, 6, 7]), true));
        assert_eq!(ring.order(), [0, 7, 2, 3, 4, 5, 6, 1]);
        for (place, &city) in ring.order().iter().enumerate() {
            assert_eq!(ring.place(city), place);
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
