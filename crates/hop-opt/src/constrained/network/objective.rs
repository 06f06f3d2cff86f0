//! The objective as biases and weights between neurons.

use fearless_simd::Level;

use crate::constrained::lists::{Link, Lists};
use crate::local::vector::add_multiple;

/// A matrix of up to this many cells is kept whatever its density, for quick look-ups. It takes 8 MB.
const SMALL_MATRIX: usize = 1 << 20;

/// The cells of a full row that are updated in the time of one listed weight.
const CELLS_FOR_A_LINK: usize = 5;

/// The cost `constant + Σ bias·x + Σ square·x² + Σ weight·x·y`.
pub(in crate::constrained) struct Objective {
    pub(super) constant: f64,
    pub(super) biases: Vec<f64>,
    /// It is 0 for a two-valued neuron, whose square is in its bias.
    pub(super) squares: Vec<f64>,
    /// Each neuron's weights, in the order of the other neuron.
    links: Lists<Link>,
    /// The same weights, if they are few or dense enough. It is otherwise empty.
    matrix: Vec<f64>,
    level: Level,
}

impl Objective {
    /// `products` may repeat, and may name one neuron twice. Each neuron runs from 0 to its range.
    pub(super) fn new(
        constant: f64,
        mut biases: Vec<f64>,
        products: &[(usize, usize, f64)],
        ranges: &[f64],
    ) -> Self {
        let neurons = biases.len();
        let mut squares = vec![0.0; neurons];
        for &(neuron, _, weight) in products.iter().filter(|(first, second, _)| first == second) {
            let coefficients = if ranges[neuron] == 1.0 { &mut biases } else { &mut squares };
            coefficients[neuron] += weight;
        }
        let links = symmetric_links(neurons, products);
        let cells = neurons.saturating_mul(neurons);
        let mut matrix = Vec::new();
        if links.entries() > 0 && cells <= SMALL_MATRIX.max(CELLS_FOR_A_LINK * links.entries()) {
            matrix = vec![0.0; cells];
            for (neuron, link) in links.iter() {
                matrix[neuron * neurons + link.to as usize] = link.weight;
            }
        }
        Self { constant, biases, squares, links, matrix, level: Level::new() }
    }

    pub(super) fn entries(&self) -> usize {
        self.links.entries()
    }

    /// The weight between two different neurons.
    #[inline]
    pub(super) fn between(&self, first: usize, second: usize) -> f64 {
        if !self.matrix.is_empty() {
            return self.matrix[first * self.biases.len() + second];
        }
        let links = self.links.get(first);
        let place = links.binary_search_by_key(&second, |link| link.to as usize);
        place.map_or(0.0, |place| links[place].weight)
    }

    /// Updates the fields for a step of one neuron, and returns the work that it took.
    #[inline]
    pub(super) fn spread(&self, neuron: usize, step: f64, fields: &mut [f64]) -> usize {
        fields[neuron] += 2.0 * step * self.squares[neuron];
        let links = self.links.get(neuron);
        let neurons = fields.len();
        if !self.matrix.is_empty() && CELLS_FOR_A_LINK * links.len() > neurons {
            add_multiple(self.level, fields, step, &self.matrix[neuron * neurons..][..neurons]);
            return neurons / CELLS_FOR_A_LINK / 2;
        }
        for link in links {
            fields[link.to as usize] += step * link.weight;
        }
        links.len() / 2
    }

    /// The length of the vector of a neuron's weights, with its square.
    pub(super) fn weight_norm(&self, neuron: usize) -> f64 {
        let squares = self.links.get(neuron).iter().map(|link| link.weight * link.weight);
        (squares.sum::<f64>() + self.squares[neuron].powi(2)).sqrt()
    }

    /// A cost that no state is below: that of every term at its least.
    pub(super) fn floor(&self, ranges: &[f64]) -> f64 {
        let mut floor = self.constant;
        for (neuron, range) in ranges.iter().enumerate() {
            floor += self.biases[neuron].min(0.0) * range;
            floor += self.squares[neuron].min(0.0) * range * range;
            for link in self.links.get(neuron) {
                floor += link.weight.min(0.0) * range * ranges[link.to as usize] / 2.0;
            }
        }
        floor
    }
}

/// Each product under both of its neurons, with repeats added up.
fn symmetric_links(neurons: usize, products: &[(usize, usize, f64)]) -> Lists<Link> {
    let link = |to: usize, weight| Link { to: to as u32, weight };
    let pairs = products.iter().filter(|(first, second, _)| first != second);
    let both_ways = pairs.flat_map(|&(first, second, weight)| {
        [(first, link(second, weight)), (second, link(first, weight))]
    });
    let unordered = Lists::gather(neurons, both_ways);
    // A transpose lists each row in order, and the matrix is its own transpose.
    let turned = unordered.iter().map(|(from, old)| (old.to as usize, link(from, old.weight)));
    let ordered = Lists::gather(neurons, turned);
    drop(unordered);
    let mut links = Lists::new();
    for neuron in 0..neurons {
        let repeats = ordered.get(neuron).chunk_by(|a, b| a.to == b.to);
        links.push(repeats.map(|same| Link {
            to: same[0].to,
            weight: same.iter().map(|link| link.weight).sum(),
        }));
    }
    links
}
