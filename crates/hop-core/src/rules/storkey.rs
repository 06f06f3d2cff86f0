//! Storkey's rule.
//!
//! With the fields `h = W ξ`, a pattern turns `W` into `g W + ξ aᵀ + a ξᵀ` and clears the diagonal,
//! where `g = 1 + 2/N` and `a = (ξ/2 - h) / N`. These updates of rank two are delayed, and applied a
//! block at a time, so that nearly all the work is in matrix products.

use std::ops::Range;

use ndarray::{Array1, Array2, Axis, Slice, Zip};

use crate::bank::PatternBank;
use crate::coding::Coding;
use crate::control::{Observer, Status, checkpoint};
use crate::error::{Error, Result};
use crate::limits::check_matrix_size;
use crate::linalg;
use crate::networks::Matrix;
use crate::patterns::Patterns;

/// Far past capacity the weights grow without bound. A field of this size stops the fit, well
/// before anything overflows.
const DIVERGED_FIELD: f64 = 1e100;

/// A block has up to one pattern for each this many neurons. Past that, a field is cheaper from the
/// matrix than from the delayed updates.
const NEURONS_PER_PATTERN: usize = 3;

/// The most patterns in a block. The products within it then take a fraction of a second.
const LARGEST_BLOCK: usize = 768;

/// The most patterns whose effects on one another are added one by one, as products would be slower.
const SMALLEST_PART: usize = 4;

pub(super) fn fit(patterns: &Patterns, observer: Observer<'_>) -> Result<Matrix> {
    let neurons = patterns.neurons();
    check_matrix_size(neurons)?;
    let count = patterns.count();
    let blocks = count.div_ceil(neurons.div_ceil(NEURONS_PER_PATTERN).min(LARGEST_BLOCK));
    let mut weights = Array2::zeros((neurons, neurons));
    let mut remaining = patterns.iter();
    for index in 0..blocks {
        // Each block has three stages, of about the same length.
        let stage = |stage: usize| {
            move |status: Status<'_>| {
                let stages_done = (3 * index + stage) as f64 + status.fraction;
                observer(Status::new(stages_done / (3 * blocks) as f64))
            }
        };
        let size = remaining.len().div_ceil(blocks - index);
        let mut block = Block::new(Patterns::new(remaining.by_ref().take(size))?)?;
        if index > 0 {
            block.start_from(&weights, &stage(0))?;
        }
        block.learn(0..size, &stage(1))?;
        block.apply_to(&mut weights, &stage(2))?;
    }
    Matrix::from_array(weights, Coding::Bipolar)
}

/// Patterns whose updates are delayed. Growth is left out until they are applied, so the weights
/// before pattern `k` are `gᵏ` times those that the fields here come from.
struct Block {
    bank: PatternBank,
    spins: Array2<f64>,
    gram: Array2<f64>,
    /// A row for each pattern: its fields so far, which its vector `a` replaces once it is learnt.
    rows: Array2<f64>,
    /// The diagonal that the learnt updates would add.
    diagonal: Array1<f64>,
    growth: f64,
}

impl Block {
    fn new(patterns: Patterns) -> Result<Self> {
        let spins = patterns.to_array(Coding::Bipolar);
        Ok(Self {
            gram: patterns.gram()?.mapv(f64::from),
            rows: Array2::zeros(spins.dim()),
            diagonal: Array1::zeros(patterns.neurons()),
            growth: 1.0 + 2.0 / patterns.neurons() as f64,
            bank: PatternBank::new(patterns),
            spins,
        })
    }

    /// Gives each pattern its fields from the weights of earlier blocks.
    fn start_from(&mut self, weights: &Array2<f64>, observer: Observer<'_>) -> Result<()> {
        let patterns = self.bank.patterns();
        let signs = |pattern, index| patterns.row(pattern)[index];
        linalg::add_signed_product(signs, weights.view(), self.rows.view_mut(), observer)
    }

    /// Learns a range of patterns, whose fields already hold the effects of all before it.
    fn learn(&mut self, range: Range<usize>, observer: Observer<'_>) -> Result<()> {
        if range.len() <= SMALLEST_PART {
            for pattern in range.clone() {
                self.learn_one(pattern, range.end)?;
            }
            return checkpoint(observer, range.end as f64 / self.rows.nrows() as f64);
        }
        let middle = range.start + (range.len() / 2).next_multiple_of(SMALLEST_PART);
        self.learn(range.start..middle, observer)?;
        self.add_effects(range.start..middle, middle..range.end);
        self.learn(middle..range.end, observer)
    }

    /// Turns a pattern's fields into its vector `a`, and adds its effect on those up to `end`.
    fn learn_one(&mut self, pattern: usize, end: usize) -> Result<()> {
        let xi = self.spins.row(pattern);
        let mut rows = self.rows.outer_iter_mut().take(end).skip(pattern);
        let mut own = rows.next().expect("the pattern is in the block");
        // The diagonal would have added its own share to each field.
        Zip::from(&mut own)
            .and(xi)
            .and(&self.diagonal)
            .for_each(|field, xi, diagonal| *field -= diagonal * xi);
        if !own.iter().all(|field| field.abs() < DIVERGED_FIELD) {
            return Err(Error::Diverged);
        }
        let hebbian_share = 0.5 / self.growth.powi(pattern as i32);
        let rate = 1.0 / (self.growth * xi.len() as f64);
        Zip::from(&mut own).and(xi).and(&mut self.diagonal).for_each(|entry, xi, diagonal| {
            *entry = rate * (hebbian_share * xi - *entry);
            *diagonal += 2.0 * xi * *entry;
        });
        for (other, fields) in (pattern + 1..).zip(rows) {
            let along_xi = own.dot(&self.spins.row(other));
            let along_own = self.gram[[pattern, other]];
            Zip::from(fields)
                .and(xi)
                .and(&own)
                .for_each(|field, xi, own| *field += along_xi * xi + along_own * own);
        }
        Ok(())
    }

    /// Adds what the updates of some learnt patterns do to the fields of those that follow them.
    fn add_effects(&mut self, learnt: Range<usize>, later: Range<usize>) {
        let both = Slice::from(learnt.start..later.end);
        let (vectors, mut fields) =
            self.rows.slice_axis_mut(Axis(0), both).split_at(Axis(0), learnt.len());
        let (learnt_spins, later_spins) =
            self.spins.slice_axis(Axis(0), both).split_at(Axis(0), learnt.len());
        let along_spins = linalg::product(later_spins, vectors.t());
        let along_vectors =
            self.gram.slice_axis(Axis(0), later.into()).slice_axis_move(Axis(1), learnt.into());
        linalg::add_product(along_spins.view(), learnt_spins, fields.view_mut());
        linalg::add_product(along_vectors, vectors.view(), fields);
    }

    fn apply_to(mut self, weights: &mut Array2<f64>, observer: Observer<'_>) -> Result<()> {
        // The mean of `W + 2 ξ aᵀ` and its transpose is `W + ξ aᵀ + a ξᵀ`.
        self.rows *= 2.0;
        let signs = |neuron, index| self.bank.column_word(neuron, index);
        linalg::add_signed_product(signs, self.rows.view(), weights.view_mut(), observer)?;
        let factor = self.growth.powi(self.rows.nrows() as i32) / 2.0;
        linalg::symmetrise(weights.view_mut(), &|lower, upper| factor * (lower + upper));
        Ok(())
    }
}
