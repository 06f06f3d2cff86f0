//! Batches on matrices, which round their weights and share their work, against plain updates.

use hop_dynamics::continuous::{Activation, Circuit, Integration, Integrator, Start};
use hop_dynamics::{
    Budget, Coding, Cue, Matrix, Memory, Network, Order, Patterns, Projection, Random, Recall,
    Rule, Settings, State, Update, recall_batch, replay, unobserved,
};
use ndarray::{Array1, Array2};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::seeded;

/// Enough cues for every thread of a small machine to use tables of sums.
const CUES: usize = 100;

/// A smaller field than this is a tie. No weights here give a true field so small.
const TIE: f64 = 1e-9;

/// Weights and biases, updated with no care for speed.
struct Plain {
    weights: Array2<f64>,
    biases: Array1<f64>,
    coding: Coding,
}

impl Plain {
    fn levels(&self, spins: &[i8]) -> Array1<f64> {
        let level = |&spin: &i8| if spin == 0 { 0 } else { self.coding.value(spin > 0) };
        spins.iter().map(level).map(f64::from).collect()
    }

    fn sweep(&self, spins: &mut [i8], update: Update) {
        let before = spins.to_vec();
        let mut levels = self.levels(spins);
        for neuron in 0..spins.len() {
            let field = self.weights.row(neuron).dot(&levels) + self.biases[neuron];
            if field.abs() > TIE {
                spins[neuron] = field.signum() as i8;
                if update == Update::Async {
                    levels[neuron] = self.coding.value(field > 0.0).into();
                }
            }
        }
        if spins == before {
            for spin in spins.iter_mut().filter(|spin| **spin == 0) {
                *spin = -1;
            }
        }
    }

    fn assert_ends_like(&self, cue: &Cue, update: Update, end: &Recall) {
        let mut spins: Vec<i8> = cue.spins().iter().collect();
        for _ in 0..end.sweeps {
            self.sweep(&mut spins, update);
        }
        assert_eq!(end.state, State::from_slice(&spins, |spin| spin > 0));
        let levels = end.state.to_array(self.coding).mapv(f64::from);
        let energy = -levels.dot(&(self.weights.dot(&levels) / 2.0 + &self.biases));
        assert!((end.energy - energy).abs() < 1e-9 * (1.0 + energy.abs()), "{end:?} {energy}");
    }
}

/// Noisy patterns, of which every third is also half unknown.
fn cues_from(patterns: &Patterns, random: &mut Random) -> Vec<Cue> {
    let cue = |index: usize| {
        let cue = Cue::from(patterns.get(index % patterns.count()).unwrap());
        let noisy = cue.with_noise(0.1 * (index % 5) as f64, random).unwrap();
        let mask = State::random(patterns.neurons(), random);
        if index.is_multiple_of(3) { noisy.with_unknown(&mask).unwrap() } else { noisy }
    };
    (0..CUES).map(cue).collect()
}

/// Checks a sample of the runs against plain updates, and against the same runs alone.
fn assert_batches_are_exact(network: &impl Network, plain: &Plain, cues: &[Cue]) {
    for update in [Update::Sync, Update::Async] {
        for (order, temperature) in
            [(Order::Cyclic, 0.0), (Order::Random, 0.0), (Order::Cyclic, 0.4)]
        {
            let budget = Budget::Steps(4);
            let settings = Settings { update, order, temperature, budget, ..Settings::default() };
            let ends = recall_batch(network, cues, &settings).unwrap();
            for index in (0..cues.len()).step_by(13) {
                assert_eq!(
                    ends[index],
                    replay(network, cues, index, &settings, &unobserved).unwrap()
                );
                if order == Order::Cyclic && temperature == 0.0 {
                    plain.assert_ends_like(&cues[index], update, &ends[index]);
                }
            }
        }
    }
}

fn assert_projects_exactly(patterns: &Patterns, random: &mut Random) {
    let projection = Projection::new(patterns).unwrap();
    let mut weights = Array2::<f64>::zeros((patterns.neurons(), patterns.neurons()));
    for pattern in patterns.to_array::<f64>(Coding::Bipolar).rows() {
        let residual = (&pattern - &weights.dot(&pattern)).insert_axis(ndarray::Axis(1));
        let squared_length = residual.pow2().sum();
        if squared_length > TIE {
            weights += &(residual.dot(&residual.t()) / squared_length);
        }
    }
    weights.diag_mut().fill(0.0);
    let plain =
        Plain { weights, biases: Array1::zeros(patterns.neurons()), coding: Coding::Bipolar };
    assert_batches_are_exact(&projection, &plain, &cues_from(patterns, random));
}

#[test]
fn more_patterns_than_neurons_project_onto_their_span() {
    let random = &mut Random::new(0);
    let doubled = |half: State| half.join(&half.inverse()).join(&State::low(3));
    let patterns = Patterns::new(Patterns::random(150, 35, random).unwrap().iter().map(doubled));
    assert_projects_exactly(&patterns.unwrap(), random);
}

#[test]
fn a_projection_of_many_neurons_repairs_more_flips_than_sixteen_bits_count() {
    let random = &mut Random::new(0);
    let patterns = Patterns::random(3, 70_001, random).unwrap();
    let pattern = patterns.get(1).unwrap();
    let cues = [Cue::from(pattern.clone()).with_noise(0.3, random).unwrap()];
    for update in [Update::Sync, Update::Async] {
        let settings = Settings { update, ..Settings::default() };
        let ends = recall_batch(&Projection::new(&patterns).unwrap(), &cues, &settings).unwrap();
        assert_eq!((&ends[0].state, ends[0].flips), (&pattern, 21_000));
    }
}

#[test]
fn a_circuit_ends_the_same_alone_and_in_a_batch() {
    let random = &mut Random::new(0);
    let patterns = Patterns::random(9, 261, random).unwrap();
    let cues = cues_from(&patterns, random);
    let starts: Vec<_> =
        cues[..30].iter().map(|cue| Start::from_cue(cue, Activation::Tanh)).collect();
    let integration = Integration { budget: Budget::Steps(40), ..Integration::default() };
    for rule in [Rule::Hebb, Rule::Storkey, Rule::Projection] {
        let memory = Memory::store(patterns.clone(), rule).unwrap();
        let circuit = Circuit::for_memory(&memory, Activation::Tanh).unwrap();
        let ends = circuit.settle_batch(&starts, &integration).unwrap();
        for (start, end) in starts.iter().zip(ends).step_by(3) {
            assert_eq!(circuit.settle(start, &integration).unwrap(), end, "{rule}");
        }
    }
}

#[test]
fn a_large_circuit_keeps_to_its_tolerance_alone_and_in_a_batch() {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for (rule, neurons) in [(Rule::Hebb, 1100), (Rule::Storkey, 270)] {
        let random = &mut Random::new(0);
        let patterns = Patterns::random(70, neurons, random).unwrap();
        let cues = cues_from(&patterns, random);
        let starts: Vec<Start> =
            cues[..11].iter().map(|cue| Start::from_cue(cue, Activation::Tanh)).collect();
        let memory = Memory::store(patterns, rule).unwrap();
        let circuit = Circuit::for_memory(&memory, Activation::Tanh).unwrap();
        for time in [0.5, 5.0] {
            let usual = Integration { time: Some(time), ..Integration::default() };
            let tight =
                Integration { integrator: Integrator::Adaptive { tolerance: 1e-10 }, ..usual };
            let outputs = |integration| circuit.settle(&starts[1], integration).unwrap().outputs;
            assert!((outputs(&usual) - outputs(&tight)).iter().all(|gap| gap.abs() < 1e-5));
            // On one thread, the runs share a pass in few lanes, or in many.
            for runs in [7, 11] {
                let ends = one_thread.install(|| circuit.settle_batch(&starts[..runs], &usual));
                assert_eq!(ends.unwrap()[1].outputs, outputs(&usual));
            }
        }
    }
}

/// Weights that round well, exactly, onto ties, and so badly that every field is in doubt.
const WEIGHTS: [fn(&mut Random) -> f64; 4] = [
    |random| random.normal(),
    |random| random.below(5) as f64 - 2.0,
    |random| 0.1 * (random.below(5) as f64 - 2.0),
    |random| if random.below(50) == 0 { 1e6 } else { random.below(7) as f64 - 3.0 },
];

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_matrix_follows_its_true_weights(
        seed: u64,
        neurons in prop_oneof![40..200_usize, 257..330_usize],
        is_symmetric: bool,
        coding in select(&[Coding::Bipolar, Coding::Binary]),
    ) {
        let random = &mut Random::new(seed);
        for draw in WEIGHTS {
            let mut weights = Array2::from_shape_simple_fn((neurons, neurons), || draw(random));
            if is_symmetric {
                weights = &weights + &weights.t();
            }
            let biases = Array1::from_shape_simple_fn(neurons, || draw(random));
            let matrix = Matrix::new(weights.view(), coding)?.with_input(biases.view())?;
            let cues = cues_from(&Patterns::random(20, neurons, random)?, random);
            assert_batches_are_exact(&matrix, &Plain { weights, biases, coding }, &cues);
        }
    }

    #[test]
    fn a_projection_follows_its_true_weights(seed: u64, neurons in 90..200_usize, count in 1..70_usize) {
        let random = &mut Random::new(seed);
        assert_projects_exactly(&Patterns::random(count, neurons, random)?, random);
    }
}
