//! Samples against the exact Boltzmann distribution.

use std::ops::ControlFlow;
use std::time::Duration;

use hop_core::Random;
use hop_opt::quadratic::{Method, Model, Sample, SampleSettings, Sampler, Sense, Temperature};
use hop_opt::{Budget, Coding, Network, State, Stop, unobserved};

use crate::common::{Terms, by_definition, with_threads};

/// The variables whose distribution is checked.
const VARIABLES: usize = 5;

/// A frustrated ring. Its fields are often 0, where Metropolis's rule in a fixed order goes wrong.
fn ring() -> Terms {
    (0..VARIABLES).map(|variable| (variable, (variable + 1) % VARIABLES, 1.0)).collect()
}

/// Every coupling and linear term, of about this size.
fn complete(size: f64, is_whole: bool) -> Terms {
    let mut random = Random::new(1);
    let mut terms = Terms::new();
    for a in 0..VARIABLES {
        for b in a..VARIABLES {
            let coefficient = size * random.normal();
            terms.push((a, b, if is_whole { coefficient.round() } else { coefficient }));
        }
    }
    terms
}

fn ising(terms: &Terms) -> Model {
    Model::new(VARIABLES, Coding::Bipolar, terms.clone()).unwrap()
}

/// The ring, beside a separate complete graph so large that the whole is annealed on full rows.
fn ring_in_a_dense_model() -> Model {
    const SIZE: usize = 360;
    let mut random = Random::new(2);
    let mut terms = ring();
    for a in VARIABLES..SIZE {
        for b in VARIABLES..a {
            terms.push((a, b, [-1.0, 1.0][random.below(2)]));
        }
    }
    Model::new(SIZE, Coding::Bipolar, terms).unwrap()
}

fn settings(count: usize, temperature: Temperature, sweeps: u64) -> SampleSettings {
    SampleSettings { count, temperature, budget: Budget::Steps(sweeps), ..Default::default() }
}

fn draw(model: &Model, settings: &SampleSettings) -> Vec<Sample> {
    let drawn = Sampler::new(model).unwrap().sample(settings, &unobserved).unwrap();
    assert_eq!(drawn.samples.len(), settings.count);
    assert_eq!(drawn.stop, Stop::Limit);
    drawn.samples
}

/// The probability of each state, by its bits.
fn boltzmann(terms: &Terms, coding: Coding, temperature: f64) -> Vec<f64> {
    let weight = |bits| (-by_definition(terms, coding, bits) / temperature).exp();
    let total: f64 = (0..1 << VARIABLES).map(weight).sum();
    (0..1 << VARIABLES).map(|bits| weight(bits) / total).collect()
}

fn bits(sample: &Sample) -> usize {
    sample.state.words()[0] as usize % (1 << VARIABLES)
}

/// Pearson's χ² test, at a significance of about 1e-4. Cells that expect few counts are pooled.
fn fits(cells: impl Iterator<Item = usize>, probabilities: &[f64]) -> bool {
    let mut counts = vec![0.0; probabilities.len()];
    for cell in cells {
        counts[cell] += 1.0;
    }
    let total: f64 = counts.iter().sum();
    let mut chi_square = 0.0;
    let mut freedom = -1.0_f64;
    let mut observed = 0.0;
    let mut expected = 0.0;
    for (count, probability) in counts.iter().zip(probabilities) {
        observed += count;
        expected += total * probability;
        if expected >= 10.0 {
            chi_square += (observed - expected).powi(2) / expected;
            freedom += 1.0;
            observed = 0.0;
            expected = 0.0;
        }
    }
    // Wilson and Hilferty: the cube root of χ² over its degrees of freedom is nearly normal.
    let variance = 2.0 / (9.0 * freedom);
    (chi_square / freedom).cbrt() < 1.0 - variance + 3.7 * variance.sqrt()
}

/// The sizes call for lanes of i8, i8, i16, f32 and f64 in turn.
#[test]
fn a_fixed_temperature_gives_boltzmann_statistics() {
    let cases = [
        (ring(), 1.5),
        (complete(2.0, true), 5.0),
        (complete(200.0, true), 500.0),
        (complete(1e5, true), 2.5e5),
        (complete(1e-9, false), 2.5e-9),
    ];
    for (terms, temperature) in cases {
        for coding in [Coding::Binary, Coding::Bipolar] {
            let model = Model::new(VARIABLES, coding, terms.clone()).unwrap();
            let samples = draw(&model, &settings(50_000, Temperature::Fixed(temperature), 60));
            let fits_at = |at| fits(samples.iter().map(bits), &boltzmann(&terms, coding, at));
            assert!(fits_at(temperature), "{coding:?} at {temperature}");
            assert!(!fits_at(1.15 * temperature), "the test cannot tell temperatures apart");
        }
    }
}

#[test]
fn a_dense_model_gives_boltzmann_statistics_too() {
    let samples = draw(&ring_in_a_dense_model(), &settings(3000, Temperature::Fixed(1.5), 30));
    assert!(fits(samples.iter().map(bits), &boltzmann(&ring(), Coding::Bipolar, 1.5)));
    assert!(!fits(samples.iter().map(bits), &boltzmann(&ring(), Coding::Bipolar, 2.0)));
}

#[test]
fn a_maximised_model_favours_high_values() {
    let terms = complete(2.0, true);
    let model = ising(&terms).with_offset(7.0).unwrap().with_sense(Sense::Maximize);
    let settings = settings(20_000, Temperature::Fixed(5.0), 60);
    let drawn = Sampler::new(&model).unwrap().sample(&settings, &unobserved).unwrap();
    assert!(fits(drawn.samples.iter().map(bits), &boltzmann(&terms, Coding::Bipolar, -5.0)));
    assert!(drawn.best_first().is_sorted_by(|a, b| a.value >= b.value));
    for sample in &drawn.samples {
        assert_eq!(sample.value, 7.0 + by_definition(&terms, Coding::Bipolar, bits(sample) as u64));
    }
}

/// Samples 1 or 16 apart share a batch, and those 64 apart have the same lane in two batches.
#[test]
fn samples_from_one_start_are_independent() {
    let starts = vec![State::low(VARIABLES)];
    let settings = SampleSettings { starts, ..settings(128_000, Temperature::Fixed(3.0), 20) };
    let samples = draw(&ising(&ring()), &settings);
    let single = boltzmann(&ring(), Coding::Bipolar, 3.0);
    let joint: Vec<f64> = single.iter().flat_map(|p| single.iter().map(move |q| p * q)).collect();
    for distance in [1, 16, 64] {
        let pairs = samples.chunks(2 * distance).flat_map(|run| run.iter().zip(&run[distance..]));
        assert!(fits(pairs.map(|(a, b)| bits(a) << VARIABLES | bits(b)), &joint), "{distance}");
    }
}

/// The ring has ten ground states. Which one a lane ends in says nothing of another lane.
#[test]
fn annealed_samples_are_independent_too() {
    let samples = draw(&ising(&ring()), &settings(128_000, Temperature::Auto, 30));
    let mut single = vec![0.0; 1 << VARIABLES];
    for sample in &samples {
        single[bits(sample)] += 1.0 / samples.len() as f64;
    }
    let joint: Vec<f64> = single.iter().flat_map(|p| single.iter().map(move |q| p * q)).collect();
    for distance in [1, 16, 64] {
        let pairs = samples.chunks(2 * distance).flat_map(|run| run.iter().zip(&run[distance..]));
        assert!(fits(pairs.map(|(a, b)| bits(a) << VARIABLES | bits(b)), &joint), "{distance}");
    }
}

#[test]
fn annealed_samples_are_no_worse_than_their_start() {
    let model = ring_in_a_dense_model();
    let start = draw(&model, &settings(1, Temperature::Auto, 2000)).remove(0);
    let settings =
        SampleSettings { starts: vec![start.state], ..settings(20, Temperature::Auto, 5) };
    assert!(draw(&model, &settings).iter().all(|sample| sample.value <= start.value));
}

#[test]
fn each_sample_can_have_its_own_temperature() {
    let ladder = [1.0, 2.0, 8.0];
    let temperature = Temperature::PerSample(ladder.repeat(10_000));
    let samples = draw(&ising(&ring()), &settings(30_000, temperature, 100));
    for (rung, temperature) in ladder.into_iter().enumerate() {
        let own = samples[rung..].iter().step_by(ladder.len());
        assert!(fits(own.map(bits), &boltzmann(&ring(), Coding::Bipolar, temperature)));
    }
}

/// The start is frozen at the last temperature, so only a hot stage before it frees the samples.
#[test]
fn a_schedule_visits_its_temperatures_in_order() {
    let magnet = ising(&ring().into_iter().map(|(a, b, _)| (a, b, -1.0)).collect());
    let states = |stages: &[f64]| {
        let schedule = settings(4000, Temperature::Schedule(stages.to_vec()), 400);
        let starts = vec![State::low(VARIABLES)];
        let samples = draw(&magnet, &SampleSettings { starts, ..schedule });
        samples.iter().map(bits).collect::<Vec<_>>()
    };
    let mut both_ground_states = [0.0; 1 << VARIABLES];
    both_ground_states[0] = 0.5;
    both_ground_states[(1 << VARIABLES) - 1] = 0.5;
    assert!(states(&[0.0, 0.0]).iter().all(|&bits| bits == 0));
    assert!(fits(states(&[1e9, 0.0]).into_iter(), &both_ground_states));
    assert!(states(&[1e9, 0.0]).iter().all(|&bits| both_ground_states[bits] > 0.0));
    assert!(fits(states(&[0.0, 1e9]).into_iter(), &[1.0 / 32.0; 32]));
}

/// Separate pairs that each like to agree, and some of the many strict minima that this makes.
fn pairs_and_minima(background: f64) -> (Model, Vec<State>) {
    const PAIRS: usize = 180;
    let mut terms: Terms = (0..PAIRS).map(|pair| (2 * pair, 2 * pair + 1, -1000.0)).collect();
    for a in 0..2 * PAIRS {
        terms.extend((0..a).map(|b| (a, b, background)));
    }
    let minimum = |seed| {
        let sides = State::random(PAIRS, &mut Random::new(seed));
        sides.iter().flat_map(|high| [high, high]).collect()
    };
    (Model::new(2 * PAIRS, Coding::Bipolar, terms).unwrap(), (0..7).map(minimum).collect())
}

#[test]
fn each_sample_begins_at_its_start_sparse_or_dense() {
    for background in [0.0, 1.0] {
        let (model, starts) = pairs_and_minima(background);
        for (method, temperature, sweeps) in [
            (Method::Anneal, Temperature::Fixed(0.0), 5),
            (Method::Descent, Temperature::Auto, 5),
            (Method::Bifurcation, Temperature::Auto, 1),
        ] {
            let settings =
                SampleSettings { starts: starts.clone(), ..settings(70, temperature, sweeps) };
            let sampler = Sampler::with_method(&model, Some(method)).unwrap();
            let samples = sampler.sample(&settings, &unobserved).unwrap().samples;
            let states = samples.iter().map(|sample| &sample.state);
            assert!(states.eq(starts.iter().cycle().take(70)), "{method} {background}");
        }
    }
}

#[test]
fn every_method_gives_distinct_local_minima_alike_at_any_thread_count() {
    for model in [pairs_and_minima(0.0).0, ring_in_a_dense_model()] {
        let (network, _) = model.to_network().unwrap();
        for method in
            [Method::Anneal, Method::Tabu, Method::Hopping, Method::Bifurcation, Method::Descent]
        {
            let sampler = Sampler::with_method(&model, Some(method)).unwrap();
            let samples = |threads, seed| {
                let settings = SampleSettings { seed, ..settings(70, Temperature::Auto, 20) };
                with_threads(threads, || sampler.sample(&settings, &unobserved)).unwrap().samples
            };
            let one = samples(1, 0);
            assert_eq!(one, samples(3, 0));
            assert_ne!(one, samples(1, 1));
            for (index, sample) in one.iter().enumerate() {
                assert!(network.is_stable(&sample.state).unwrap());
                assert!(one[..index].iter().all(|earlier| earlier.state != sample.state));
            }
        }
    }
}

#[test]
fn the_worst_annealed_sample_beats_the_best_of_descent() {
    let model = ring_in_a_dense_model();
    let values = |method| {
        let sampler = Sampler::with_method(&model, Some(method)).unwrap();
        let drawn = sampler.sample(&settings(10, Temperature::Auto, 1000), &unobserved).unwrap();
        drawn.best_first().iter().map(|sample| sample.value).collect::<Vec<_>>()
    };
    assert!(values(Method::Anneal)[9] < values(Method::Descent)[0]);
}

#[test]
fn an_interrupted_call_returns_the_samples_that_had_begun() {
    let model = ising(&ring());
    let endless = settings(1_000_000, Temperature::Auto, u64::MAX);
    let sampler = Sampler::new(&model).unwrap();
    let drawn = with_threads(1, || sampler.sample(&endless, &|_| ControlFlow::Break(()))).unwrap();
    assert_eq!(drawn.stop, Stop::Interrupted);
    assert_eq!(drawn.samples.len(), 64);
}

#[test]
fn even_no_time_gives_every_sample() {
    let settings = SampleSettings { budget: Budget::Time(Duration::ZERO), ..Default::default() };
    assert!(draw(&ising(&ring()), &settings).iter().all(|sample| sample.sweeps == 0));
}

#[test]
fn meaningless_settings_are_refused() {
    let model = ising(&ring());
    let with_starts = |starts| SampleSettings { starts, ..settings(2, Temperature::Auto, 1) };
    for refused in [
        settings(0, Temperature::Auto, 1),
        settings(usize::MAX, Temperature::Auto, 1),
        settings(2, Temperature::Auto, 0),
        settings(2, Temperature::Fixed(-1.0), 1),
        settings(2, Temperature::Schedule(vec![]), 1),
        settings(2, Temperature::Schedule(vec![1.0, f64::NAN]), 1),
        settings(2, Temperature::PerSample(vec![1.0]), 1),
        with_starts(vec![State::low(VARIABLES + 1)]),
        with_starts(vec![State::low(VARIABLES); 3]),
    ] {
        assert!(
            Sampler::new(&model).unwrap().sample(&refused, &unobserved).is_err(),
            "{refused:?}"
        );
    }
    let bifurcation = Sampler::with_method(&model, Some(Method::Bifurcation)).unwrap();
    let error = bifurcation.sample(&settings(2, Temperature::Fixed(1.0), 1), &unobserved);
    assert_eq!(error.unwrap_err().to_string(), "the bifurcation method has no temperature");
}
