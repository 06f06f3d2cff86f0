//! The neurons of one run, with their fields, and the best state that they have been in.

use super::capacity::{Gauges, Response};
use super::counting::Counters;
use super::groups::Held;
use super::wiring::Wiring;
use crate::local::pace::Score;

/// A change of one neuron's value.
#[derive(Debug, Clone, Copy)]
pub(in crate::constrained) struct Move {
    pub(in crate::constrained) neuron: usize,
    pub(in crate::constrained) step: f64,
}

#[derive(Debug, Clone, Copy)]
pub(in crate::constrained) enum BrokenRow {
    Counting(usize),
    Capacity(usize),
}

/// The energy is the cost, plus each kind of row's weighted violation times its common factor.
pub(in crate::constrained) struct Network<'a> {
    pub(in crate::constrained) wiring: &'a Wiring,
    pub(in crate::constrained) counters: Counters<'a>,
    pub(in crate::constrained) gauges: Gauges<'a>,
    pub(in crate::constrained) counting_factor: f64,
    pub(in crate::constrained) capacity_factor: f64,
    /// The proposals and updates so far.
    pub(in crate::constrained) work: u64,
    /// The fewest broken rows since this was last reset.
    pub(in crate::constrained) fewest_broken: usize,
    values: Vec<f64>,
    /// The slope of the cost along each neuron.
    fields: Vec<f64>,
    cost: f64,
    best_score: Score,
    best_values: Vec<f64>,
    /// The neurons that have moved since the best state, so that noting a new one costs no full copy.
    moved: Vec<u32>,
    has_moved: Vec<bool>,
}

impl<'a> Network<'a> {
    /// The values must keep the rows that are held, and so must every move.
    pub(in crate::constrained) fn new(
        wiring: &'a Wiring,
        values: Vec<f64>,
        held: Held,
        response: Response,
    ) -> Self {
        let objective = &wiring.objective;
        let mut fields = objective.biases.clone();
        let mut cost = objective.constant;
        let mut work = wiring.row_terms();
        for (neuron, &value) in values.iter().enumerate().filter(|(_, value)| **value != 0.0) {
            cost += value * (fields[neuron] + value * objective.squares[neuron]);
            work += objective.spread(neuron, value, &mut fields);
        }
        let is_high = values.iter().map(|&value| value != 0.0).collect();
        let is_held = |row| wiring.structure(held).is_held[row];
        let mut network = Self {
            wiring,
            counters: Counters::new(&wiring.counting, is_high, is_held),
            gauges: Gauges::new(&wiring.capacity, response, &values),
            counting_factor: 1.0,
            capacity_factor: 1.0,
            work: work as u64,
            fewest_broken: usize::MAX,
            fields,
            cost,
            best_score: Score::feasible(cost),
            best_values: values.clone(),
            moved: Vec::new(),
            has_moved: vec![false; values.len()],
            values,
        };
        network.best_score = network.score();
        network
    }

    #[inline]
    pub(in crate::constrained) fn value(&self, neuron: usize) -> f64 {
        self.values[neuron]
    }

    #[inline]
    pub(in crate::constrained) fn broken(&self) -> usize {
        self.counters.broken().len() + self.gauges.broken().len()
    }

    #[inline]
    pub(in crate::constrained) fn score(&self) -> Score {
        match self.broken() {
            0 => Score::feasible(self.cost),
            broken => {
                let violation = self.counters.violation() + self.gauges.violation();
                Score { broken, violation, cost: self.cost }
            }
        }
    }

    pub(in crate::constrained) fn best_score(&self) -> Score {
        self.best_score
    }

    pub(in crate::constrained) fn best_values(&self) -> &[f64] {
        &self.best_values
    }

    /// The mean size of a step's change of cost, of the neurons that have any. A neuron's own
    /// weights count too, since its field may vanish in a sparse state.
    pub(in crate::constrained) fn typical_field(&self) -> Option<f64> {
        let size =
            |neuron: usize| self.fields[neuron].abs() + self.wiring.objective.weight_norm(neuron);
        let sizes: Vec<f64> = (0..self.fields.len()).map(size).filter(|&size| size > 0.0).collect();
        (!sizes.is_empty()).then(|| sizes.iter().sum::<f64>() / sizes.len() as f64)
    }

    /// The move of a two-valued neuron.
    #[inline]
    pub(in crate::constrained) fn flip_of(&self, neuron: usize) -> Move {
        Move { neuron, step: 1.0 - 2.0 * self.values[neuron] }
    }

    #[inline]
    pub(in crate::constrained) fn cost_of_flip(&self, neuron: usize) -> f64 {
        self.flip_of(neuron).step * self.fields[neuron]
    }

    /// The change of energy from a flip, without the capacity rows.
    #[inline]
    pub(in crate::constrained) fn quick_change(&self, neuron: usize) -> f64 {
        self.cost_of_flip(neuron) + self.counting_factor * self.counters.inhibition(neuron)
    }

    /// The change of energy from any move.
    #[inline]
    pub(in crate::constrained) fn change(&self, Move { neuron, step }: Move) -> f64 {
        let cost = step * (self.fields[neuron] + step * self.wiring.objective.squares[neuron]);
        let counting = self.counting_factor * self.counters.inhibition(neuron);
        cost + counting + self.capacity_factor * self.gauges.change(neuron, step)
    }

    /// The change of energy if some two-valued neurons all flipped. Unless they are entangled, no
    /// two of them share a counting row that has a weight.
    #[inline]
    pub(in crate::constrained) fn joint_change<const COUNT: usize>(
        &mut self,
        neurons: [usize; COUNT],
        are_entangled: bool,
    ) -> f64 {
        let mut change = 0.0;
        let mut inhibition = 0.0;
        for (place, &neuron) in neurons.iter().enumerate() {
            let mut field = self.fields[neuron];
            for &earlier in &neurons[..place] {
                field +=
                    self.flip_of(earlier).step * self.wiring.objective.between(earlier, neuron);
            }
            change += self.flip_of(neuron).step * field;
            inhibition += self.counters.inhibition(neuron);
        }
        if are_entangled {
            inhibition = self.counters.joint_change(&neurons);
            self.work += (3 * COUNT * self.wiring.counting.columns.get(neurons[0]).len()) as u64;
        }
        if self.wiring.capacity_rows() > 0 {
            change += self.capacity_factor * self.gauges.joint_change(&neurons, &self.values);
            self.work += (3 * COUNT * self.wiring.capacity.columns.get(neurons[0]).len()) as u64;
        }
        self.work += COUNT as u64;
        change + self.counting_factor * inhibition
    }

    /// About the last row to have broken. `prefers_capacity` chooses, if rows of both kinds are broken.
    pub(in crate::constrained) fn latest_broken_row(
        &self,
        prefers_capacity: bool,
    ) -> Option<BrokenRow> {
        let counting = self.counters.broken().last().map(|&row| BrokenRow::Counting(row as usize));
        let capacity = self.gauges.broken().last().map(|&row| BrokenRow::Capacity(row as usize));
        if prefers_capacity { capacity.or(counting) } else { counting.or(capacity) }
    }

    /// Calls `visit` with each move that takes a broken row towards holding. Returns the work.
    #[inline]
    pub(in crate::constrained) fn repairs(
        &self,
        row: BrokenRow,
        mut visit: impl FnMut(Move),
    ) -> usize {
        let row = match row {
            BrokenRow::Capacity(row) => row,
            BrokenRow::Counting(row) => {
                self.counters.menders(row).for_each(|neuron| visit(self.flip_of(neuron)));
                return self.wiring.counting.members.get(row).len();
            }
        };
        let excess = self.gauges.excess(row);
        let members = self.wiring.capacity.members.get(row);
        for link in members {
            let neuron = link.to as usize;
            let value = self.values[neuron];
            let room = if link.weight > 0.0 { value } else { self.wiring.ranges[neuron] - value };
            if room > 0.0 {
                let needed = if room == 1.0 { room } else { (excess / link.weight.abs()).ceil() };
                visit(Move { neuron, step: needed.min(room).copysign(-link.weight) });
            }
        }
        members.len()
    }

    pub(in crate::constrained) fn apply(&mut self, Move { neuron, step }: Move) {
        let objective = &self.wiring.objective;
        self.cost += step * (self.fields[neuron] + step * objective.squares[neuron]);
        self.values[neuron] += step;
        let mut work = 8 + objective.spread(neuron, step, &mut self.fields);
        work += self.counters.flip(neuron);
        work += self.gauges.step(neuron, step);
        self.work += work as u64;
        if !std::mem::replace(&mut self.has_moved[neuron], true) {
            self.moved.push(neuron as u32);
        }
    }

    pub(in crate::constrained) fn flip(&mut self, neuron: usize) {
        self.apply(self.flip_of(neuron));
    }

    /// Keeps the present state if it is the best so far.
    #[inline]
    pub(in crate::constrained) fn note_state(&mut self) {
        let score = self.score();
        self.fewest_broken = self.fewest_broken.min(score.broken);
        if score < self.best_score {
            self.best_score = score;
            for neuron in self.moved.drain(..) {
                self.best_values[neuron as usize] = self.values[neuron as usize];
                self.has_moved[neuron as usize] = false;
            }
        }
    }

    /// Whether every capacity row would hold if these two-valued neurons flipped.
    #[inline]
    pub(in crate::constrained) fn would_fit(&self, neurons: &[usize]) -> bool {
        self.gauges.would_hold(neurons, &self.values)
    }

    /// Moves the Lagrange multiplier of each broken equality among the counting rows by about `rate`
    /// for each neuron too many. Their terms join the cost, and vanish where the rows hold.
    pub(in crate::constrained) fn reprice(&mut self, rate: f64) {
        // Steps that are powers of two keep whole costs exact.
        let rate = libm::scalbn(1.0, libm::ilogb(rate));
        for &row in self.counters.broken() {
            let Some(miss) = self.counters.miss_of_equality(row as usize) else { continue };
            let step = rate.copysign(miss);
            let members = self.wiring.counting.members.get(row as usize);
            for literal in members {
                self.fields[literal.index()] += if literal.is_negated() { -step } else { step };
            }
            self.cost += step * miss;
            self.work += members.len() as u64;
        }
    }

    /// Sums the capacity rows anew, so that rounding cannot build up.
    pub(in crate::constrained) fn measure(&mut self) {
        self.gauges.measure(&self.values);
    }
}
