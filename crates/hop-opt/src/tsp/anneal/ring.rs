//! The tour as an array, and the rearranging of its pieces.

use super::part::Change;

/// A change that would move more cities than this is dropped, which keeps huge instances linear in time.
const LONGEST_MOVE: usize = 50_000;

pub(super) struct Ring {
    order: Vec<u32>,
    places: Vec<u32>,
    scratch: Vec<u32>,
}

impl Ring {
    pub(super) fn new(order: Vec<u32>) -> Self {
        let mut places = vec![0; order.len()];
        (0..).zip(&order).for_each(|(place, &city)| places[city as usize] = place);
        Self { order, places, scratch: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.order.len()
    }

    pub(super) fn order(&self) -> &[u32] {
        &self.order
    }

    pub(super) fn place(&self, city: u32) -> usize {
        self.places[city as usize] as usize
    }

    pub(super) fn next(&self, city: u32) -> u32 {
        self.order[self.wrap(self.place(city) + 1)]
    }

    pub(super) fn previous(&self, city: u32) -> u32 {
        self.order[self.wrap(self.place(city) + self.len() - 1)]
    }

    fn wrap(&self, place: usize) -> usize {
        if place >= self.len() { place - self.len() } else { place }
    }

    /// Makes a change that was proposed for an earlier tour, if its edges are still there and it
    /// still leaves one round trip.
    pub(super) fn apply(&mut self, change: &Change, symmetric: bool) -> bool {
        let Some(route) = self.route(change, symmetric) else { return false };
        if self.len() - route[0].length > LONGEST_MOVE {
            return false;
        }
        self.scratch.clear();
        for piece in &route[1..] {
            let before = self.scratch.len();
            let unwrapped = piece.length.min(self.len() - piece.start);
            self.scratch.extend(&self.order[piece.start..][..unwrapped]);
            self.scratch.extend(&self.order[..piece.length - unwrapped]);
            if piece.reversed {
                self.scratch[before..].reverse();
            }
        }
        let start = self.wrap(route[0].start + route[0].length);
        let (to_end, wrapped) =
            self.scratch.split_at(self.scratch.len().min(self.order.len() - start));
        for (start, cities) in [(start, to_end), (0, wrapped)] {
            self.order[start..][..cities.len()].copy_from_slice(cities);
            (start as u32..)
                .zip(cities)
                .for_each(|(place, &city)| self.places[city as usize] = place);
        }
        true
    }

    /// The pieces in their new order, from the longest, which stays where it is.
    fn route(&self, change: &Change, symmetric: bool) -> Option<Vec<Piece>> {
        // Each cut, as the place before it and the ends on its two sides.
        let mut cuts = Vec::with_capacity(change.partners.len() / 2);
        for (end, &[a, b]) in (0..).step_by(2).zip(change.ends.as_chunks().0) {
            cuts.push(match (self.next(a) == b, symmetric && self.next(b) == a) {
                (true, _) => (self.place(a), end, end + 1),
                (_, true) => (self.place(b), end + 1, end),
                _ => return None,
            });
        }
        cuts.sort_unstable();
        let pieces: Vec<(Piece, usize, usize)> = (cuts.iter().zip(cuts.iter().cycle().skip(1)))
            .map(|(&(before, _, head), &(last, tail, _))| {
                let start = self.wrap(before + 1);
                (
                    Piece {
                        start,
                        length: self.wrap(last + self.len() - start) + 1,
                        reversed: false,
                    },
                    head,
                    tail,
                )
            })
            .collect();
        let &(longest, home, mut exit) = pieces.iter().max_by_key(|(piece, ..)| piece.length)?;
        let mut route = vec![longest];
        while change.partners[exit] != home {
            let entry = change.partners[exit];
            let &(piece, head, tail) =
                pieces.iter().find(|&&(_, head, tail)| entry == head || entry == tail)?;
            route.push(Piece { reversed: entry == tail, ..piece });
            exit = if entry == tail { head } else { tail };
        }
        (route.len() == pieces.len()).then_some(route)
    }
}

#[derive(Clone, Copy)]
struct Piece {
    start: usize,
    length: usize,
    reversed: bool,
}
