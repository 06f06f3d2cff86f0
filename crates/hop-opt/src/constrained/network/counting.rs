//! Rows that count two-valued neurons, such as covers and conflicts, and their constraint neurons.
//!
//! Breaking such a row costs its weight for each neuron too many or too few. Every neuron keeps the
//! inhibition that it gets from all its rows, so that a flip is judged in one look.

use crate::constrained::lists::{Lists, Roll};

/// An index with a sign. In a row it is a neuron, which counts when it is high, or when it is low
/// if it is negated. In a neuron's column it is a row.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::constrained) struct Literal(u32);

impl Literal {
    pub(super) fn new(index: usize, is_negated: bool) -> Self {
        Self((index as u32) << 1 | u32::from(is_negated))
    }

    #[inline]
    pub(in crate::constrained) fn index(self) -> usize {
        (self.0 >> 1) as usize
    }

    #[inline]
    pub(super) fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    /// Whether the neuron of this row's literal counts.
    #[inline]
    fn counts(self, is_high: &[bool]) -> bool {
        is_high[self.index()] != self.is_negated()
    }
}

/// The counts at which a row holds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Limits {
    pub(super) least: i32,
    pub(super) most: i32,
}

pub(in crate::constrained) struct CountingRows {
    pub(super) limits: Vec<Limits>,
    pub(super) members: Lists<Literal>,
    pub(super) columns: Lists<Literal>,
}

impl CountingRows {
    pub(super) fn new(neurons: usize, limits: Vec<Limits>, members: Lists<Literal>) -> Self {
        let by_neuron = members
            .iter()
            .map(|(row, literal)| (literal.index(), Literal::new(row, literal.is_negated())));
        let columns = Lists::gather(neurons, by_neuron);
        Self { limits, members, columns }
    }
}

/// The constraint neuron of one row.
#[derive(Debug, Clone, Copy)]
struct Counter {
    limits: Limits,
    count: i32,
    /// The exclusive or of the neurons that count. If only one does, this names it.
    counted: u32,
    /// The cost of each neuron too few.
    shortage_weight: f64,
    /// The cost of each neuron too many.
    surplus_weight: f64,
}

impl Counter {
    #[inline]
    fn violation(&self) -> i32 {
        (self.limits.least - self.count).max(self.count - self.limits.most).max(0)
    }

    /// The change of cost from this count to the next.
    #[inline]
    fn slope(&self, count: i32) -> f64 {
        if count >= self.limits.most {
            self.surplus_weight
        } else if count < self.limits.least {
            -self.shortage_weight
        } else {
            0.0
        }
    }

    /// The cost of flipping a neuron that does not count, and of flipping one that does.
    #[inline]
    fn flip_costs(&self) -> [f64; 2] {
        [self.slope(self.count), -self.slope(self.count - 1)]
    }
}

pub(in crate::constrained) struct Counters<'a> {
    rows: &'a CountingRows,
    counters: Vec<Counter>,
    is_high: Vec<bool>,
    /// For each neuron, the change in the rows' weighted cost if it flipped.
    inhibition: Vec<f64>,
    broken: Roll,
    violation: i64,
}

impl<'a> Counters<'a> {
    /// Rows that `is_held` get no weight, since the moves keep them. The others start with 1.
    pub(super) fn new(
        rows: &'a CountingRows,
        is_high: Vec<bool>,
        is_held: impl Fn(usize) -> bool,
    ) -> Self {
        let mut all = Self {
            rows,
            counters: Vec::with_capacity(rows.limits.len()),
            inhibition: vec![0.0; is_high.len()],
            is_high,
            broken: Roll::new(rows.limits.len()),
            violation: 0,
        };
        for (row, &limits) in rows.limits.iter().enumerate() {
            let size = rows.members.get(row).len() as i32;
            let weight = |can_break: bool| if can_break && !is_held(row) { 1.0 } else { 0.0 };
            let mut counter = Counter {
                limits,
                count: 0,
                counted: 0,
                shortage_weight: weight(limits.least > 0),
                surplus_weight: weight(limits.most < size),
            };
            for literal in
                rows.members.get(row).iter().filter(|literal| literal.counts(&all.is_high))
            {
                counter.count += 1;
                counter.counted ^= literal.index() as u32;
            }
            if counter.violation() > 0 {
                all.broken.insert(row);
                all.violation += i64::from(counter.violation());
            }
            all.counters.push(counter);
            all.inhibit(row, counter.flip_costs());
        }
        all
    }

    #[inline]
    pub(super) fn inhibition(&self, neuron: usize) -> f64 {
        self.inhibition[neuron]
    }

    #[inline]
    pub(in crate::constrained) fn broken(&self) -> &[u32] {
        self.broken.members()
    }

    pub(super) fn violation(&self) -> f64 {
        self.violation as f64
    }

    /// The neurons whose flip would take a broken row towards holding.
    pub(super) fn menders(&self, row: usize) -> impl Iterator<Item = usize> {
        let counter = &self.counters[row];
        let has_surplus = counter.count > counter.limits.most;
        let members = self.rows.members.get(row).iter();
        members
            .filter(move |literal| literal.counts(&self.is_high) == has_surplus)
            .map(|literal| literal.index())
    }

    pub(in crate::constrained) fn is_broken(&self, row: usize) -> bool {
        self.counters[row].violation() > 0
    }

    /// Those of a neuron's rows that have no weight, since the moves are to keep them.
    pub(in crate::constrained) fn held_rows(&self, neuron: usize) -> impl Iterator<Item = usize> {
        let rows = self.rows.columns.get(neuron).iter().map(|row| row.index());
        rows.filter(|&row| {
            self.counters[row].shortage_weight + self.counters[row].surplus_weight == 0.0
        })
    }

    /// By how much a row's count is over the one that it must equal, if it has just one.
    pub(super) fn miss_of_equality(&self, row: usize) -> Option<f64> {
        let Counter { limits, count, .. } = self.counters[row];
        (limits.least == limits.most).then(|| f64::from(count - limits.most))
    }

    /// The change of cost if all these neurons flipped, even where they share rows.
    pub(super) fn joint_change(&mut self, neurons: &[usize]) -> f64 {
        let mut change = 0.0;
        for direction in [1, -1] {
            for &neuron in neurons {
                for row in self.rows.columns.get(neuron) {
                    let counter = &mut self.counters[row.index()];
                    let counts = self.is_high[neuron] != row.is_negated();
                    if direction == 1 {
                        change += counter.flip_costs()[usize::from(counts)];
                    }
                    counter.count += if counts { -direction } else { direction };
                }
            }
        }
        change
    }

    /// Flips a neuron, and returns the work that it took.
    pub(super) fn flip(&mut self, neuron: usize) -> usize {
        let own_inhibition = self.inhibition[neuron];
        self.is_high[neuron] = !self.is_high[neuron];
        let column = self.rows.columns.get(neuron);
        let mut work = 4 * column.len();
        for entry in column {
            let row = entry.index();
            let counter = &mut self.counters[row];
            let before = *counter;
            let counts = self.is_high[neuron] != entry.is_negated();
            counter.count += if counts { 1 } else { -1 };
            counter.counted ^= neuron as u32;
            let after = *counter;

            self.violation += i64::from(after.violation() - before.violation());
            match (before.violation(), after.violation()) {
                (0, 1) => self.broken.insert(row),
                (1, 0) => self.broken.remove(row),
                _ => {}
            }
            let [idle, counted] = difference(after.flip_costs(), before.flip_costs());
            let others = if counts { &before } else { &after };
            if idle != 0.0 || (counted != 0.0 && others.count > 1) {
                work += self.inhibit(row, [idle, counted]);
            } else if others.count == 1 {
                self.inhibition[others.counted as usize] += counted;
            }
        }
        self.inhibition[neuron] = -own_inhibition;
        work
    }

    /// Multiplies the weight of each broken row, on the side where it is broken. Returns the work.
    pub(in crate::constrained) fn strengthen_broken(&mut self, factor: f64) -> usize {
        let mut work = 0;
        for place in 0..self.broken().len() {
            let row = self.broken()[place] as usize;
            let counter = &mut self.counters[row];
            let before = counter.flip_costs();
            if counter.count > counter.limits.most {
                counter.surplus_weight *= factor;
            } else {
                counter.shortage_weight *= factor;
            }
            let changes = difference(counter.flip_costs(), before);
            work += 4 + self.inhibit(row, changes);
        }
        work
    }

    /// Moves each weight this share of the way to the mean, and then divides all by that mean, which
    /// it returns. The inhibition is summed anew, so rounding cannot build up.
    pub(in crate::constrained) fn level_weights(&mut self, share: f64) -> f64 {
        let weights = self.counters.iter().flat_map(|it| [it.shortage_weight, it.surplus_weight]);
        let in_use = weights.filter(|&weight| weight > 0.0);
        let count = in_use.clone().count();
        if count == 0 {
            return 1.0;
        }
        let mean = in_use.sum::<f64>() / count as f64;
        self.inhibition.fill(0.0);
        for row in 0..self.counters.len() {
            let counter = &mut self.counters[row];
            for weight in [&mut counter.shortage_weight, &mut counter.surplus_weight] {
                if *weight > 0.0 {
                    *weight = share + (1.0 - share) * *weight / mean;
                }
            }
            let costs = counter.flip_costs();
            self.inhibit(row, costs);
        }
        mean
    }

    /// Adds to the inhibition of a row's neurons: of those that do not count, and of those that do.
    #[inline]
    fn inhibit(&mut self, row: usize, amounts: [f64; 2]) -> usize {
        let members = self.rows.members.get(row);
        for literal in members {
            self.inhibition[literal.index()] += amounts[usize::from(literal.counts(&self.is_high))];
        }
        members.len()
    }
}

#[inline]
fn difference(after: [f64; 2], before: [f64; 2]) -> [f64; 2] {
    [after[0] - before[0], after[1] - before[1]]
}
