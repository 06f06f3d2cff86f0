//! Rows with unequal coefficients or wide integers, such as capacities, and their constraint neurons.
//!
//! Each is one-sided: a sum may not exceed a limit.

use fearless_simd::{Level, Simd, dispatch, f64x4, prelude::*};

use crate::constrained::lists::{Link, Lists, Roll};

/// The rows that are judged at once. It is the same on every CPU, and so is the order of their sum.
const LANES: usize = 4;

pub(in crate::constrained) struct CapacityRows {
    pub(super) limits: Vec<f64>,
    /// The reciprocal of each row's typical coefficient.
    pub(super) scales: Vec<f64>,
    pub(super) members: Lists<Link>,
    pub(super) columns: Lists<Link>,
    /// About the work of judging one neuron's move.
    pub(super) proposal_work: u64,
    /// The columns in full, padded to whole lanes, if most of their entries are there anyway.
    matrix: Vec<f64>,
    level: Level,
}

impl CapacityRows {
    pub(super) fn new(
        neurons: usize,
        limits: Vec<f64>,
        scales: Vec<f64>,
        members: Lists<Link>,
    ) -> Self {
        let by_neuron =
            members.iter().map(|(row, link)| (link.to as usize, Link { to: row as u32, ..link }));
        let columns = Lists::gather(neurons, by_neuron);
        let height = limits.len().next_multiple_of(LANES);
        let mut proposal_work = members.entries().div_ceil(neurons.max(1));
        let mut matrix = Vec::new();
        if height > LANES && 2 * members.entries() > neurons * height {
            proposal_work = 2 + height / LANES;
            matrix = vec![0.0; neurons * height];
            for (neuron, link) in columns.iter() {
                matrix[neuron * height + link.to as usize] = link.weight;
            }
        }
        Self {
            limits,
            scales,
            members,
            columns,
            proposal_work: proposal_work as u64,
            matrix,
            level: Level::new(),
        }
    }
}

/// How a row's cost grows with its excess.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::constrained) enum Response {
    /// In proportion, from the limit on.
    Linear,
    /// With the square, from some way below the limit: an augmented Lagrangian.
    Quadratic,
}

/// The constraint neurons. Each list is padded to whole lanes, with rows of no weight.
pub(in crate::constrained) struct Gauges<'a> {
    rows: &'a CapacityRows,
    pub(in crate::constrained) response: Response,
    /// Each row's sum less its limit.
    excesses: Vec<f64>,
    /// How far below its limit each row's cost begins. That stands for its Lagrange multiplier.
    margins: Vec<f64>,
    weights: Vec<f64>,
    broken: Roll,
    violation: f64,
}

impl<'a> Gauges<'a> {
    /// An excess of one typical coefficient starts with a cost of 1.
    pub(super) fn new(rows: &'a CapacityRows, response: Response, values: &[f64]) -> Self {
        let height = rows.limits.len().next_multiple_of(LANES);
        let weight =
            |scale: &f64| if response == Response::Linear { *scale } else { scale * scale };
        let mut weights: Vec<f64> = rows.scales.iter().map(weight).collect();
        weights.resize(height, 0.0);
        let mut gauges = Self {
            rows,
            response,
            excesses: vec![0.0; height],
            margins: vec![0.0; height],
            weights,
            broken: Roll::new(0),
            violation: 0.0,
        };
        gauges.measure(values);
        gauges
    }

    /// Sums every row anew, so that rounding cannot build up.
    pub(super) fn measure(&mut self, values: &[f64]) {
        self.broken = Roll::new(self.excesses.len());
        self.violation = 0.0;
        for (row, limit) in self.rows.limits.iter().enumerate() {
            let terms = self
                .rows
                .members
                .get(row)
                .iter()
                .map(|link| link.weight * values[link.to as usize]);
            self.excesses[row] = terms.sum::<f64>() - limit;
            if self.excesses[row] > 0.0 {
                self.broken.insert(row);
                self.violation += self.excesses[row] * self.rows.scales[row];
            }
        }
    }

    #[inline]
    pub(in crate::constrained) fn broken(&self) -> &[u32] {
        self.broken.members()
    }

    pub(super) fn violation(&self) -> f64 {
        self.violation
    }

    pub(in crate::constrained) fn excess(&self, row: usize) -> f64 {
        self.excesses[row]
    }

    /// The row that is most broken, or nearest to breaking. There must be one.
    pub(in crate::constrained) fn tightest(&self) -> usize {
        let tightness = |&row: &usize| self.excesses[row] * self.rows.scales[row];
        let rows = 0..self.rows.limits.len();
        rows.max_by(|a, b| tightness(a).total_cmp(&tightness(b))).expect("there is a capacity row")
    }

    #[inline]
    pub(in crate::constrained) fn coefficient(&self, row: usize, neuron: usize) -> f64 {
        if !self.rows.matrix.is_empty() {
            return self.rows.matrix[neuron * self.excesses.len() + row];
        }
        let column = self.rows.columns.get(neuron);
        let place = column.binary_search_by_key(&row, |link| link.to as usize);
        place.map_or(0.0, |place| column[place].weight)
    }

    /// Whether every row would hold if these two-valued neurons flipped.
    #[inline]
    pub(super) fn would_hold(&self, neurons: &[usize], values: &[f64]) -> bool {
        let holds = |row: u32| {
            let rise = |&neuron: &usize| {
                (1.0 - 2.0 * values[neuron]) * self.coefficient(row as usize, neuron)
            };
            self.excesses[row as usize] + neurons.iter().map(rise).sum::<f64>() <= 0.0
        };
        let mut touched = neurons.iter().flat_map(|&neuron| self.rows.columns.get(neuron));
        self.broken().iter().all(|&row| holds(row)) && touched.all(|link| holds(link.to))
    }

    /// The change of cost if a neuron took a step.
    #[inline]
    pub(super) fn change(&self, neuron: usize, step: f64) -> f64 {
        if !self.rows.matrix.is_empty() {
            return dispatch!(self.rows.level, simd => self.change_in_lanes(simd, neuron, step));
        }
        let mut change = 0.0;
        for link in self.rows.columns.get(neuron) {
            change += self.change_of_row(link.to as usize, step * link.weight);
        }
        change
    }

    #[inline(always)]
    fn change_in_lanes<S: Simd>(&self, simd: S, neuron: usize, step: f64) -> f64 {
        let height = self.excesses.len();
        let lanes = |values| in_lanes(simd, values);
        let column = lanes(&self.rows.matrix[neuron * height..][..height]);
        let levels = lanes(&self.excesses).zip(lanes(&self.margins));
        let zero = f64x4::splat(simd, 0.0);
        let mut sums = zero;
        for ((coefficient, weight), (excess, margin)) in
            column.zip(lanes(&self.weights)).zip(levels)
        {
            let level = excess + margin;
            let before = level.max(zero);
            let after = (level + coefficient * step).max(zero);
            let linear = weight * (after - before);
            sums +=
                if self.response == Response::Linear { linear } else { linear * (after + before) };
        }
        (sums[0] + sums[2]) + (sums[1] + sums[3])
    }

    /// The change of cost if all these two-valued neurons flipped.
    pub(super) fn joint_change(&mut self, neurons: &[usize], values: &[f64]) -> f64 {
        let mut change = 0.0;
        for direction in [1.0, -1.0] {
            for &neuron in neurons {
                for link in self.rows.columns.get(neuron) {
                    let rise = (1.0 - 2.0 * values[neuron]) * link.weight;
                    if direction > 0.0 {
                        change += self.change_of_row(link.to as usize, rise);
                    }
                    // The margin takes the trial, so that its rounding cannot touch the true sum.
                    self.margins[link.to as usize] += direction * rise;
                }
            }
        }
        change
    }

    #[inline]
    fn change_of_row(&self, row: usize, rise: f64) -> f64 {
        let level = self.excesses[row] + self.margins[row];
        let before = positive_part(level);
        let after = positive_part(level + rise);
        let slope = if self.response == Response::Linear { 1.0 } else { after + before };
        self.weights[row] * (after - before) * slope
    }

    /// Follows a neuron's step, and returns the work that it took.
    #[inline]
    pub(super) fn step(&mut self, neuron: usize, step: f64) -> usize {
        let column = self.rows.columns.get(neuron);
        for link in column {
            let row = link.to as usize;
            let before = self.excesses[row];
            let after = before + step * link.weight;
            self.excesses[row] = after;
            self.violation +=
                (positive_part(after) - positive_part(before)) * self.rows.scales[row];
            match (before > 0.0, after > 0.0) {
                (false, true) => self.broken.insert(row),
                (true, false) => self.broken.remove(row),
                _ => {}
            }
        }
        3 * column.len()
    }

    /// Multiplies the weight of each broken row.
    pub(in crate::constrained) fn strengthen_broken(&mut self, factor: f64) {
        for &row in self.broken.members() {
            self.weights[row as usize] *= factor;
        }
    }

    /// Moves each linear weight this share of the way to the mean, and then divides all by that
    /// mean, which it returns.
    pub(in crate::constrained) fn level_weights(&mut self, share: f64) -> f64 {
        let scales = &self.rows.scales;
        if scales.is_empty() {
            return 1.0;
        }
        let relative = self.weights.iter().zip(scales).map(|(weight, scale)| weight / scale);
        let mean = relative.sum::<f64>() / scales.len() as f64;
        for (weight, scale) in self.weights.iter_mut().zip(scales) {
            *weight = share * scale + (1.0 - share) * *weight / mean;
        }
        mean
    }

    /// One step of the multipliers towards holding each sum `clearance` typical coefficients below
    /// its limit. `rescale` keeps them the same while the common factor of the cost changes.
    pub(in crate::constrained) fn steer(&mut self, rate: f64, clearance: f64, rescale: f64) {
        for (row, scale) in self.rows.scales.iter().enumerate() {
            let error = self.excesses[row] + clearance / scale;
            self.margins[row] = positive_part(rescale * self.margins[row] + rate * error);
        }
    }
}

#[inline(always)]
fn in_lanes<S: Simd>(simd: S, values: &[f64]) -> impl Iterator<Item = f64x4<S>> {
    values.as_chunks::<LANES>().0.iter().map(move |lanes| f64x4::from_slice(simd, lanes))
}

/// Unlike `max`, this is one instruction, since it need not care about NaN.
#[inline]
fn positive_part(value: f64) -> f64 {
    if value > 0.0 { value } else { 0.0 }
}
