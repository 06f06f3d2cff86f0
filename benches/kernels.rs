//! Store, synchronous recall, asynchronous recall and energy, at several sizes.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion};
use hop_core::{Budget, Cue, Hebb, Network, Patterns, Random, Result};
use hop_dynamics::{Order, Settings, Update, recall};

/// The most neurons for which the weight matrix is timed. It then takes 128 MiB.
const MAX_MATRIX_NEURONS: usize = 8192;

/// The share of a cue's bits that are flipped. Every size repairs it, in a few sweeps.
const NOISE: f64 = 0.15;

/// Near where these loads melt, so that many neurons flip.
const TEMPERATURE: f64 = 0.5;

fn main() -> Result<()> {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    for (neurons, count) in [(256, 12), (2048, 100), (8192, 400), (100_003, 50)] {
        time_one_size(&mut criterion, neurons, count)?;
    }
    criterion.final_summary();
    Ok(())
}

fn time_one_size(criterion: &mut Criterion, neurons: usize, count: usize) -> Result<()> {
    let random = &mut Random::new(0);
    let patterns = Patterns::random(count, neurons, random)?;
    let hebb = Hebb::new(patterns.clone());
    let first = patterns.get(0).expect("there is at least one pattern");
    let cue = Cue::from(first).with_noise(NOISE, random)?;
    let mut time = |name: &str, work: &dyn Fn()| {
        let size = BenchmarkId::from_parameter(format!("{neurons}x{count}"));
        criterion.benchmark_group(name).bench_function(size, |timer| timer.iter(work));
    };

    time("store", &|| drop(black_box(Hebb::new(patterns.clone()))));
    if neurons <= MAX_MATRIX_NEURONS {
        time("matrix", &|| drop(black_box(hebb.weights::<i16>())));
    }
    for (name, update, order) in [
        ("sync", Update::Sync, Order::Cyclic),
        ("async-cyclic", Update::Async, Order::Cyclic),
        ("async-random", Update::Async, Order::Random),
    ] {
        let settings = Settings { update, order, ..Settings::default() };
        time(name, &|| drop(black_box(recall(&hebb, &cue, &settings))));
    }
    for (name, update) in [("sync-heat", Update::Sync), ("async-heat", Update::Async)] {
        let settings = Settings {
            update,
            temperature: TEMPERATURE,
            budget: Budget::Steps(10),
            ..Settings::default()
        };
        time(name, &|| drop(black_box(recall(&hebb, &cue, &settings))));
    }
    time("energy", &|| drop(black_box(hebb.energy_of(cue.spins().state()))));
    Ok(())
}
