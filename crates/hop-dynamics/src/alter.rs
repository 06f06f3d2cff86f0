//! Changing a memory's weights while it keeps its patterns.

use hop_core::{
    Alterations, AnyNetwork, Budget, Coding, Memory, Network, Observer, Random, Result, Rule,
    Spins, State, check, checkpoint, unobserved,
};
use ndarray::{Array1, Array2};

use crate::relaxation::{Relaxation, values_of};
use crate::run::run;
use crate::settings::Settings;

/// The default `ε` of a dream. Twenty dreams of one state then undo one stored pattern.
pub const UNLEARN_RATE: f64 = 0.05;

// The random streams of dreams and of cuts. Those of runs count up from 0, and never reach them.
const DREAM_STREAM: usize = u32::MAX as usize - 1;
const CUT_STREAM: usize = u32::MAX as usize - 2;

/// Gives a memory a full matrix with these alterations. With none, it is returned as it is.
///
/// The covariance rule's weights that survive dilution are divided by their share, so that its
/// threshold still fits. Those of the other rules keep their values.
///
/// ```
/// use hop_dynamics::{Alterations, Memory, Patterns, Random, Rule, alter, unobserved};
///
/// let memory = Memory::store(Patterns::random(3, 300, &mut Random::new(0))?, Rule::Hebb)?;
/// let halved = Alterations { dilute: Some(0.5), ..Alterations::default() };
/// assert_eq!(alter(memory, halved, 0, &unobserved)?.stable(), [true; 3]);
/// # Ok::<(), hop_dynamics::Error>(())
/// ```
///
/// # Errors
/// If the memory has no matrix or too large a one, a number is out of range, or its rule does not
/// allow an alteration. [`Error::Interrupted`](hop_core::Error::Interrupted) if the observer breaks.
pub fn alter(
    memory: Memory,
    alterations: Alterations,
    seed: u64,
    observer: Observer<'_>,
) -> Result<Memory> {
    if !alterations.any() {
        return Ok(memory);
    }
    let rate = alterations.unlearn_rate.unwrap_or(UNLEARN_RATE);
    check::positive("the rate of unlearning", rate)?;
    check::fraction("the share that is cut", alterations.dilute.unwrap_or(0.0))?;
    let network = memory.network();
    let mut weights = network.weights()?;
    if alterations.keep_diagonal {
        let own_weights = own_weights(&memory, &weights)?;
        weights.diag_mut().assign(&own_weights);
    }
    if let Some(dreams) = alterations.unlearn {
        let is_symmetric = network.guarantee().sync_two_cycle;
        let can_dream = is_symmetric && network.coding() == Coding::Bipolar;
        check::that(can_dream, "unlearning needs symmetric weights between neurons of ±1")?;
        let biases = Array1::from_shape_fn(weights.nrows(), |neuron| match network {
            AnyNetwork::Matrix(matrix) => matrix.input()[neuron] - matrix.thresholds()[neuron],
            _ => 0.0,
        });
        let rate = rate * network.scale() / weights.nrows() as f64;
        let mut dreamer = Dreamer { weights, biases };
        let mut random = Random::new(seed).task(DREAM_STREAM);
        for dream in 0..dreams {
            checkpoint(observer, f64::from(dream) / f64::from(dreams))?;
            dreamer.dream(rate, &mut random)?;
        }
        weights = dreamer.weights;
    }
    if let Some(share) = alterations.dilute {
        cut(&mut weights, share, alterations.asymmetric, &mut Random::new(seed).task(CUT_STREAM));
        if matches!(memory.rule(), Rule::Covariance { .. }) && share < 1.0 {
            weights /= 1.0 - share;
        }
    }
    let matrix = network.with_weights(weights)?;
    let altered = Memory::from_matrix(memory.patterns().clone(), memory.rule(), matrix)?;
    Ok(altered.marked(memory.is_sequence(), alterations))
}

/// The diagonal that the rule left out of these weights.
fn own_weights(memory: &Memory, weights: &Array2<f64>) -> Result<Array1<f64>> {
    let patterns = memory.patterns();
    let neurons = patterns.neurons();
    match memory.network() {
        AnyNetwork::Hebb(_) => Ok(Array1::from_elem(neurons, patterns.count() as f64)),
        AnyNetwork::Covariance(network) => {
            Ok(Array1::from_shape_fn(neurons, |neuron| network.own_weight(neuron)))
        }
        // With its diagonal, the projection leaves every pattern as it is.
        AnyNetwork::Projection(_) => {
            let first = patterns.get(0).expect("a memory has a pattern");
            let spins = first.to_array(Coding::Bipolar).mapv(f64::from);
            Ok(1.0 - weights.dot(&spins) * spins)
        }
        _ => Err(hop_core::Error::Invalid(
            "only the hebb, projection and covariance rules have a diagonal to keep".into(),
        )),
    }
}

/// Sets each weight between two neurons to 0 with this chance.
fn cut(weights: &mut Array2<f64>, share: f64, is_asymmetric: bool, random: &mut Random) {
    for row in 0..weights.nrows() {
        for column in 0..row {
            let cuts_inward = random.unit() < share;
            let cuts_outward = if is_asymmetric { random.unit() < share } else { cuts_inward };
            if cuts_inward {
                weights[[row, column]] = 0.0;
            }
            if cuts_outward {
                weights[[column, row]] = 0.0;
            }
        }
    }
}

/// Symmetric weights that change after every run, so that no preparation of them would pay.
struct Dreamer {
    weights: Array2<f64>,
    biases: Array1<f64>,
}

impl Dreamer {
    /// Relaxes from a random state, and weakens the state that it ends in. The diagonal stays.
    fn dream(&mut self, rate: f64, random: &mut Random) -> Result<()> {
        let start = State::random(self.neurons(), random).into();
        let settings = Settings { seed: random.bits(), ..Settings::default() };
        let mut relaxation = Relaxation::new(self, &start, &settings, 0)?;
        run(&mut relaxation, Budget::Auto, &unobserved);
        let spins = values_of(relaxation.spins());
        for (neuron, mut row) in self.weights.outer_iter_mut().enumerate() {
            let own = row[neuron];
            row.scaled_add(-rate * spins[neuron], &spins);
            row[neuron] = own;
        }
        Ok(())
    }
}

impl Network for Dreamer {
    /// Every field.
    type Cache = Array1<f64>;

    fn neurons(&self) -> usize {
        self.biases.len()
    }

    fn cache(&self, spins: &Spins) -> Array1<f64> {
        self.weights.dot(&values_of(spins)) + &self.biases
    }

    fn field(&self, fields: &Array1<f64>, _: &Spins, neuron: usize) -> f64 {
        fields[neuron]
    }

    fn shift(&self, fields: &mut Array1<f64>, spins: &Spins, neuron: usize, old: i8) {
        fields.scaled_add(f64::from(spins.get(neuron) - old), &self.weights.row(neuron));
    }

    fn energy(&self, fields: &Array1<f64>, spins: &Spins) -> f64 {
        -(fields + &self.biases).dot(&values_of(spins)) / 2.0
    }
}
