//! Store, synchronous recall, asynchronous recall and energy, at several sizes.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion};
use hop_core::{Cue, Hebb, Network, Patterns, Random, Result};
use hop_dynamics::{Order, Settings, Update, recall};

fn main() -> Result<()> {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    for (neurons, count) in [(256, 12), (2048, 100), (8192, 400), (100_003, 50)] {
        let random = &mut Random::new(0);
        let patterns = Patterns::random(count, neurons, random)?;
        let hebb = Hebb::new(patterns.clone());
        let cue = Cue::from(patterns.iter().next().expect("count is above 0"))
            .with_noise(0.15, random)?;
        let mut time = |name: &str, work: &dyn Fn()| {
            criterion.benchmark_group(name).bench_function(
                BenchmarkId::from_parameter(format!("{neurons}x{count}")),
                |timer| timer.iter(work),
            );
        };
        time("store", &|| drop(black_box(Hebb::new(patterns.clone()))));
        if neurons <= 8192 {
            time("matrix", &|| drop(black_box(hebb.weights::<i16>())));
        }
        for (name, update, order) in [
            ("sync", Update::Sync, Order::Cyclic),
            ("async-cyclic", Update::Async, Order::Cyclic),
            ("async-random", Update::Async, Order::Random),
        ] {
            time(name, &|| {
                drop(black_box(recall(
                    &hebb,
                    &cue,
                    &Settings { update, order, ..Settings::default() },
                )))
            });
        }
        time("energy", &|| drop(black_box(hebb.energy_of(cue.spins().state()))));
    }
    criterion.final_summary();
    Ok(())
}
