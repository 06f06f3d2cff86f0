//! Spin glasses on a strip of the square lattice, solved exactly by a transfer matrix.

use hop_core::{Coding, Random, State};

use crate::quadratic::Model;

/// Sites are numbered row by row. Each is coupled to the one before it in its row, and the one above.
pub(super) struct Strip {
    width: usize,
    to_previous: Vec<f64>,
    to_above: Vec<f64>,
}

impl Strip {
    pub(super) fn new(width: usize, rows: usize, mut coupling: impl FnMut() -> f64) -> Self {
        let mut strip = Self { width, to_previous: Vec::new(), to_above: Vec::new() };
        for site in 0..width * rows {
            strip.to_previous.push(if site % width > 0 { coupling() } else { 0.0 });
            strip.to_above.push(if site >= width { coupling() } else { 0.0 });
        }
        strip
    }

    pub(super) fn terms(&self) -> Vec<(usize, usize, f64)> {
        let mut terms = Vec::new();
        for site in 1..self.to_above.len() {
            terms.push((site - 1, site, self.to_previous[site]));
            if site >= self.width {
                terms.push((site - self.width, site, self.to_above[site]));
            }
        }
        terms
    }

    /// Adds one site at a time, and keeps the best spins so far for each setting of the frontier.
    /// The frontier is the last `width` sites, with the newest in bit 0.
    pub(super) fn ground_state(&self) -> State {
        let spin = |bit: usize| if bit == 1 { 1.0 } else { -1.0 };
        let frontiers = 1 << self.width;
        let mut best = vec![(0.0, Vec::new()); frontiers];
        for (to_previous, to_above) in self.to_previous.iter().zip(&self.to_above) {
            let extend = |frontier: usize, above: usize| {
                let before = frontier >> 1 | above << (self.width - 1);
                let (energy, spins): &(f64, Vec<bool>) = &best[before];
                let field = to_previous * spin(before & 1) + to_above * spin(above);
                let spins = [spins.as_slice(), &[frontier & 1 == 1]].concat();
                (energy + spin(frontier & 1) * field, spins)
            };
            let extend_best =
                |frontier| std::cmp::min_by(extend(frontier, 0), extend(frontier, 1), by_energy);
            best = (0..frontiers).map(extend_best).collect();
        }
        let (_, spins) = best.into_iter().min_by(by_energy).unwrap();
        spins.into_iter().collect()
    }
}

fn by_energy((a, _): &(f64, Vec<bool>), (b, _): &(f64, Vec<bool>)) -> std::cmp::Ordering {
    a.total_cmp(b)
}

#[test]
fn the_transfer_matrix_agrees_with_brute_force() {
    for seed in 0..20 {
        let mut random = Random::new(seed);
        let strip = Strip::new(3, 4, || random.normal());
        let model = Model::new(12, Coding::Bipolar, strip.terms()).unwrap();
        let values =
            (0..1 << 12).map(|bits| model.value(&State::from_words(vec![bits], 12)).unwrap());
        assert_eq!(model.value(&strip.ground_state()).unwrap(), values.fold(f64::MAX, f64::min));
    }
}
