//! The neurons of a quadratic assignment, with the field of each facility at each location.

use fearless_simd::Level;
use ndarray::{Array2, ArrayView2};

use super::instance::Instance;
use crate::local::pace::Score;
use crate::local::swaps::Swaps;
use crate::local::tournament::Entry;
use crate::local::vector::add_outer;

/// The cells of an update that cost about as much as one proposal.
const CELLS_FOR_A_UNIT_OF_WORK: u64 = 8;

/// One term of the fields: facility j at location l adds `flow[j][i] · distance[l][k]` to the field
/// of facility i at location k.
struct Factors {
    flow: Vec<f64>,
    distance: Vec<f64>,
}

/// The weights, as one product of two matrices, or as two if neither matrix is symmetric.
pub(super) struct Weights {
    size: usize,
    products: Vec<Factors>,
    /// The parts of a swap's change that the fields miss, since both facilities move at once.
    interaction: Factors,
    level: Level,
}

impl Weights {
    pub(super) fn new(instance: &Instance) -> Self {
        let flow = instance.flow();
        let distance = instance.distance();
        let factors = |flow: ArrayView2<'_, f64>, distance: ArrayView2<'_, f64>| Factors {
            flow: flow.iter().copied().collect(),
            distance: distance.iter().copied().collect(),
        };
        let products = if flow == flow.t() {
            vec![factors(flow, (&distance + &distance.t()).view())]
        } else if distance == distance.t() {
            vec![factors((&flow + &flow.t()).view(), distance)]
        } else {
            vec![factors(flow, distance), factors(flow.t(), distance.t())]
        };
        let interaction = factors(contrasts(flow).view(), contrasts(distance).view());
        Self { size: instance.size(), products, interaction, level: Level::new() }
    }

    fn row<'a>(&self, matrix: &'a [f64], index: usize) -> &'a [f64] {
        &matrix[index * self.size..][..self.size]
    }

    pub(super) fn update_work(&self) -> u64 {
        (self.products.len() * self.size * self.size) as u64 / CELLS_FOR_A_UNIT_OF_WORK
    }
}

/// For each pair, the quadratic form of the difference of their unit vectors.
fn contrasts(matrix: ArrayView2<'_, f64>) -> Array2<f64> {
    Array2::from_shape_fn(matrix.dim(), |(a, b)| {
        matrix[[a, a]] + matrix[[b, b]] - matrix[[a, b]] - matrix[[b, a]]
    })
}

pub(super) struct Network<'a> {
    weights: &'a Weights,
    pub(super) locations: Vec<usize>,
    pub(super) cost: f64,
    pub(super) best: Entry<Vec<usize>>,
    pub(super) work: u64,
    /// A row for each facility, and a column for each location.
    fields: Vec<f64>,
    /// Each facility's field where it is.
    own_fields: Vec<f64>,
    /// Space for the two vectors of an update.
    differences: Factors,
}

impl<'a> Network<'a> {
    /// Gives up, with `None`, as soon as `goes_on` says so, since a large network takes long to build.
    pub(super) fn new(
        weights: &'a Weights,
        start: &Entry<Vec<usize>>,
        mut goes_on: impl FnMut(u64) -> bool,
    ) -> Option<Self> {
        let size = weights.size;
        let mut network = Self {
            weights,
            locations: start.state.clone(),
            cost: start.score.cost,
            best: start.clone(),
            work: 0,
            fields: vec![0.0; size * size],
            own_fields: vec![0.0; size],
            differences: Factors { flow: vec![0.0; size], distance: vec![0.0; size] },
        };
        for (facility, &location) in start.state.iter().enumerate() {
            for product in &weights.products {
                let flows = weights.row(&product.flow, facility);
                let distances = weights.row(&product.distance, location);
                add_outer(weights.level, &mut network.fields, flows, distances);
            }
            network.work += weights.update_work();
            if !goes_on(network.work) {
                return None;
            }
        }
        network.gather_own_fields();
        Some(network)
    }

    /// The mean size of a swap's change, or 1 if no swap changes anything.
    pub(super) fn typical_change(&mut self) -> f64 {
        let size = self.items();
        let mut sum = 0.0;
        for first in 0..size {
            for second in 0..first {
                sum += self.change(first, second).abs();
            }
        }
        if sum > 0.0 { sum / (size * (size - 1) / 2) as f64 } else { 1.0 }
    }

    fn gather_own_fields(&mut self) {
        for (facility, &location) in self.locations.iter().enumerate() {
            self.own_fields[facility] = self.fields[facility * self.weights.size + location];
        }
    }
}

impl Swaps for Network<'_> {
    fn items(&self) -> usize {
        self.weights.size
    }

    #[inline(always)]
    fn change(&mut self, first: usize, second: usize) -> f64 {
        let Weights { size, ref interaction, .. } = *self.weights;
        let here = self.locations[first];
        let there = self.locations[second];
        let gained = self.fields[first * size + there] + self.fields[second * size + here];
        let lost = self.own_fields[first] + self.own_fields[second];
        let mutual =
            interaction.flow[first * size + second] * interaction.distance[here * size + there];
        gained - lost + mutual
    }

    fn swap(&mut self, first: usize, second: usize) {
        self.cost += self.change(first, second);
        let weights = self.weights;
        let here = self.locations[first];
        let there = self.locations[second];
        for Factors { flow, distance } in &weights.products {
            let Factors { flow: flows, distance: distances } = &mut self.differences;
            subtract(flows, weights.row(flow, first), weights.row(flow, second));
            subtract(distances, weights.row(distance, there), weights.row(distance, here));
            add_outer(weights.level, &mut self.fields, flows, distances);
        }
        self.locations.swap(first, second);
        self.gather_own_fields();
        self.work += weights.update_work() + weights.size as u64;
        if self.cost < self.best.score.cost {
            self.best.score = Score::feasible(self.cost);
            self.best.state.copy_from_slice(&self.locations);
        }
    }
}

fn subtract(differences: &mut [f64], from: &[f64], less: &[f64]) {
    for ((difference, from), less) in differences.iter_mut().zip(from).zip(less) {
        *difference = from - less;
    }
}

#[cfg(test)]
mod tests {
    use hop_core::Random;

    use super::*;

    #[test]
    fn swaps_keep_the_true_cost_whichever_matrix_is_symmetric() {
        let mut random = Random::new(1);
        for symmetric in [[false, false], [true, false], [false, true], [true, true]] {
            let [flow, distance] = symmetric.map(|is_symmetric| {
                let matrix = Array2::from_shape_fn((11, 11), |_| random.below(19) as f64 - 5.0);
                if is_symmetric { &matrix + &matrix.t() } else { matrix }
            });
            let instance = Instance::new(flow.view(), distance.view()).unwrap();
            let weights = Weights::new(&instance);
            let state: Vec<usize> = (0..11).collect();
            let start = Entry { score: Score::feasible(instance.cost(&state).unwrap()), state };
            let mut network = Network::new(&weights, &start, |_| true).unwrap();
            for _ in 0..50 {
                network.swap(random.below(5), 5 + random.below(6));
                assert_eq!(network.cost, instance.cost(&network.locations).unwrap());
            }
        }
    }
}
