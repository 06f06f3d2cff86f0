//! Sparse patterns, sequences and altered weights, against their definitions.

use hop_dynamics::analysis::{Gauge, Outcome, Part};
use hop_dynamics::{
    Alterations, Budget, Coding, Cue, Interaction, Matrix, Memory, Order, Patterns, Random, Rule,
    Settings, State, Stop, Update, alter, recall, recall_batch, unobserved,
};
use ndarray::{Array1, Array2, Axis};

use crate::support::{partial_cue, patterns};

fn assert_close(found: &Array2<f64>, expected: &Array2<f64>) {
    assert!((found - expected).iter().all(|gap| gap.abs() < 1e-9), "{found} is not {expected}");
}

/// The covariance rule's weights, with their diagonal.
fn covariances(patterns: &Patterns) -> Array2<f64> {
    let rows = patterns.to_array::<f64>(Coding::Binary);
    let activity = rows.mean().unwrap();
    let centred = rows - activity;
    centred.t().dot(&centred) / (activity * (1.0 - activity) * patterns.neurons() as f64)
}

fn altered(memory: &Memory, alterations: Alterations) -> Array2<f64> {
    alter(memory.clone(), alterations, 3, &unobserved).unwrap().network().weights().unwrap()
}

#[test]
fn the_covariance_rule_runs_as_its_matrix_does() {
    let random = &mut Random::new(1);
    for case in 0..24 {
        let neurons = [37, 150, 400][case % 3];
        let activity = [0.03, 0.1, 0.5, 0.8][case % 4];
        let stored = Patterns::random_sparse(3 + 5 * case, neurons, activity, random).unwrap();
        let mut weights = covariances(&stored);
        weights.diag_mut().fill(0.0);
        let thresholds = Array1::from_elem(neurons, 0.3);
        let matrix = Matrix::new(weights.view(), Coding::Binary).unwrap();
        let matrix = matrix.with_thresholds(thresholds.view()).unwrap();
        let memory = Memory::store(stored.clone(), Rule::Covariance { theta: Some(0.3) }).unwrap();
        assert_close(&memory.network().weights().unwrap(), &weights);

        let noisy = Cue::from(stored.get(0).unwrap()).with_moves(0.3, random).unwrap();
        // A larger batch counts the pairs of neurons, where the patterns are sparse enough.
        let mut cues = vec![noisy];
        cues.extend((0..[1, 25][case / 12]).map(|_| partial_cue(neurons, random)));
        for (update, order) in [
            (Update::Sync, Order::Random),
            (Update::Async, Order::Random),
            (Update::Async, Order::Cyclic),
        ] {
            for temperature in [0.0, 0.1] {
                let budget = Budget::Steps(6);
                let settings =
                    Settings { update, order, temperature, budget, ..Settings::default() };
                let found = recall_batch(memory.network(), &cues, &settings).unwrap();
                for (found, expected) in
                    found.iter().zip(recall_batch(&matrix, &cues, &settings).unwrap())
                {
                    assert_eq!(
                        (&found.state, found.sweeps),
                        (&expected.state, expected.sweeps),
                        "{case}"
                    );
                    assert!(
                        (found.energy - expected.energy).abs() < 1e-8 * (1.0 + found.energy.abs())
                    );
                }
            }
        }
    }
}

#[test]
fn the_chosen_threshold_holds_as_many_patterns_as_any_other() {
    let stored = Patterns::random_sparse(110, 300, 0.06, &mut Random::new(2)).unwrap();
    let held = |theta| {
        let memory = Memory::store(stored.clone(), Rule::Covariance { theta }).unwrap();
        memory.stable().into_iter().filter(|&is_stable| is_stable).count()
    };
    let best = (0..100).map(|step| held(Some(f64::from(step) / 100.0))).max().unwrap();
    assert!(best > 55 && held(None) >= best, "{} against {best}", held(None));
}

#[test]
fn sparse_noise_keeps_the_activity_and_sparse_overlaps_follow_their_formula() {
    let random = &mut Random::new(3);
    let stored = Patterns::random_sparse(5, 200, 0.1, random).unwrap();
    let memory = Memory::store(stored.clone(), Rule::Covariance { theta: None }).unwrap();
    let gauge = Gauge::of(&memory);
    let first = stored.get(0).unwrap();
    let cue = gauge.add_noise(first.clone().into(), 0.25, random).unwrap();
    let state = cue.spins().state();
    assert_eq!((state.count_ones(), state.distance(&first).unwrap()), (20, 10));

    let centred = stored.to_array::<f64>(Coding::Binary) - 0.1;
    let expected = centred.dot(&state.to_array(Coding::Binary).mapv(f64::from)) / 18.0;
    for (index, overlap) in gauge.overlaps(cue.spins()).unwrap().into_iter().enumerate() {
        assert!((overlap - expected[index]).abs() < 1e-12);
        assert_eq!(overlap, gauge.overlap(index, cue.spins()));
    }

    // The union has an overlap near 0.9 with both, and is near neither.
    let union = first.zip_with(&stored.get(3).unwrap(), |a, b| a | b);
    let lenient = gauge.with_near(0.8).unwrap();
    assert_eq!(lenient.classify(&union).unwrap().outcome, Outcome::Mixture);
    assert!(gauge.parts(&union).unwrap().iter().map(|part| part.pattern).eq([0, 3]));
}

/// One step of a sequence by its definition. A tie keeps its neuron.
fn plain_step(frames: &Patterns, rule: Rule, state: &State) -> State {
    let rows = frames.to_array::<f64>(Coding::Bipolar);
    let overlaps = rows.dot(&state.to_array(Coding::Bipolar).mapv(f64::from));
    let best = overlaps.fold(f64::MIN, |best, &overlap| best.max(overlap));
    let pulls = overlaps.mapv(|overlap| match rule {
        Rule::Dense(Interaction::Exponential { beta }) => (beta * (overlap - best)).exp(),
        Rule::Dense(Interaction::Power { degree }) => overlap.max(0.0).powi(degree.into()),
        _ => overlap,
    });
    let next: Vec<usize> = (1..frames.count()).chain([0]).collect();
    let fields = pulls.dot(&rows.select(Axis(0), &next));
    let tie = 1e-12 * pulls.mapv(f64::abs).sum();
    fields
        .iter()
        .zip(state.iter())
        .map(|(&field, old)| field > tie || (field >= -tie && old))
        .collect()
}

#[test]
fn sequences_step_as_they_are_defined_alone_and_in_a_batch() {
    let random = &mut Random::new(4);
    let rules = [
        Rule::Hebb,
        Rule::DENSE,
        Rule::Dense(Interaction::Exponential { beta: 0.05 }),
        Rule::Dense(Interaction::Power { degree: 2 }),
    ];
    let budget = Budget::Steps(4);
    let settings =
        Settings { update: Update::Sync, budget, runs_to_limit: true, ..Settings::default() };
    for [count, neurons] in [[1, 9], [2, 70], [30, 130], [600, 200]] {
        let frames = Patterns::random(count, neurons, random).unwrap();
        let noisy = |cue: usize| {
            let frame = Cue::from(frames.get(cue % count).unwrap());
            frame.with_noise([0.0, 0.2, 0.5][cue % 3], random).unwrap()
        };
        let cues: Vec<Cue> = (0..9).map(noisy).collect();
        for rule in rules {
            let memory = Memory::store_sequence(frames.clone(), rule).unwrap();
            for (cue, end) in
                cues.iter().zip(recall_batch(memory.network(), &cues, &settings).unwrap())
            {
                let start = cue.spins().state().clone();
                let expected = (0..4).fold(start, |state, _| plain_step(&frames, rule, &state));
                assert_eq!((&end.state, end.sweeps), (&expected, 4), "{rule:?} on {count}");
                assert_eq!(end, recall(memory.network(), cue, &settings).unwrap());
            }
            let leads_on =
                |(frame, next): (State, State)| plain_step(&frames, rule, &frame) == next;
            let expected: Vec<bool> =
                frames.iter().zip(frames.successors().iter()).map(leads_on).collect();
            assert_eq!(memory.stable(), expected);
        }
    }
}

#[test]
fn a_sequence_plays_to_its_limit_and_reports_its_cycle() {
    let frames = Patterns::random(3, 100, &mut Random::new(5)).unwrap();
    let memory = Memory::store_sequence(frames.clone(), Rule::Hebb).unwrap();
    let budget = Budget::Steps(11);
    let settings =
        Settings { update: Update::Sync, budget, runs_to_limit: true, ..Settings::default() };
    let end = recall(memory.network(), &frames.get(0).unwrap().into(), &settings).unwrap();
    assert_eq!((end.stop, end.period, end.state), (Stop::Cycle, Some(3), frames.get(2).unwrap()));
}

#[test]
fn a_kept_diagonal_is_that_of_the_rule() {
    let stored = Patterns::random_sparse(6, 30, 0.3, &mut Random::new(6)).unwrap();
    let rows = stored.to_array::<f64>(Coding::Bipolar);
    let kept = |rule| {
        let memory = Memory::store(stored.clone(), rule).unwrap();
        altered(&memory, Alterations { keep_diagonal: true, ..Alterations::default() })
    };
    assert_close(&kept(Rule::Hebb), &rows.t().dot(&rows));
    assert_close(&kept(Rule::Covariance { theta: None }), &covariances(&stored));
    let projection = kept(Rule::Projection);
    assert_close(&projection.dot(&projection), &projection);
    assert_close(&rows.dot(&projection), &rows);
}

#[test]
fn dilution_cuts_its_share_and_leaves_the_rest() {
    // With an odd number of patterns, no Hebbian sum is 0.
    let memory =
        Memory::store(Patterns::random(5, 200, &mut Random::new(7)).unwrap(), Rule::Hebb).unwrap();
    let whole = memory.network().weights().unwrap();
    for asymmetric in [false, true] {
        let cut = altered(
            &memory,
            Alterations { dilute: Some(0.3), asymmetric, ..Alterations::default() },
        );
        let share = (cut.iter().filter(|&&weight| weight == 0.0).count() - 200) as f64 / 39_800.0;
        assert!((share - 0.3).abs() < 0.015, "{share}");
        assert!(cut.iter().zip(&whole).all(|(&cut, &whole)| cut == 0.0 || cut == whole));
        assert_eq!(cut != cut.t(), asymmetric);
    }
}

#[test]
fn each_dream_weakens_the_attractor_that_it_finds() {
    let memory = Memory::store(patterns(&["1101001"]), Rule::Hebb).unwrap();
    let dreamt =
        Alterations { unlearn: Some(4), unlearn_rate: Some(0.1), ..Alterations::default() };
    assert_close(&altered(&memory, dreamt), &(memory.network().weights().unwrap() * 0.6));
}

#[test]
fn a_mixture_names_its_parts_with_their_signs() {
    let stored = Patterns::random(8, 300, &mut Random::new(8)).unwrap();
    let rows = stored.to_array::<f64>(Coding::Bipolar);
    let sum = &rows.row(1) - &rows.row(4) + rows.row(6);
    let parts = Gauge::new(&stored).parts(&sum.iter().map(|&field| field > 0.0).collect()).unwrap();
    let expected =
        [(1, 1.0), (4, -1.0), (6, 1.0)].map(|(pattern, weight)| Part { pattern, weight });
    assert_eq!(parts, expected);
}
