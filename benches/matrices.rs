//! The fits, updates and circuit of full matrices and projections, for one cue and for a batch.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion};
use hop_core::{Budget, Cue, Memory, Patterns, Random, Result, Rule};
use hop_dynamics::continuous::{Activation, Circuit, Integration, Start};
use hop_dynamics::{Order, Settings, Update, recall, recall_batch};

/// The share of a cue's bits that are flipped. Every size repairs it, in a few sweeps.
const NOISE: f64 = 0.15;

/// The cues in a batch: enough for a few threads to share tables of sums.
const CUES: usize = 256;

/// A temperature at which a few percent of the neurons flip in each sweep.
const TEMPERATURE: f64 = 0.5;

/// The sweeps or steps of a run that would otherwise be long.
const STEPS: Budget = Budget::Steps(10);

/// A projection uses its low-rank form at the low loads, and a rounded matrix at the high one.
const CASES: [(Rule, usize, usize); 6] = [
    (Rule::Storkey, 256, 25),
    (Rule::Storkey, 2048, 200),
    (Rule::Margin, 256, 25),
    (Rule::Projection, 256, 25),
    (Rule::Projection, 2048, 600),
    (Rule::Projection, 8192, 200),
];

fn main() -> Result<()> {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for (rule, neurons, count) in CASES {
        time_one_case(&mut criterion, rule, neurons, count)?;
    }
    criterion.final_summary();
    Ok(())
}

fn time_one_case(
    criterion: &mut Criterion,
    rule: Rule,
    neurons: usize,
    count: usize,
) -> Result<()> {
    let random = &mut Random::new(0);
    let patterns = Patterns::random(count, neurons, random)?;
    let memory = Memory::store(patterns.clone(), rule)?;
    let network = memory.network();
    let mut cues = Vec::new();
    for index in 0..CUES {
        let pattern = patterns.get(index % count).expect("the index is below the count");
        cues.push(Cue::from(pattern).with_noise(NOISE, random)?);
    }
    let mut time = |name: &str, work: &dyn Fn()| {
        let size = BenchmarkId::from_parameter(format!("{neurons}x{count}"));
        let mut group = criterion.benchmark_group(format!("{rule}-{name}"));
        group.bench_function(size, |timer| timer.iter(work));
    };

    time("store", &|| drop(black_box(Memory::store(patterns.clone(), rule))));
    for (name, update, order, temperature) in [
        ("sync", Update::Sync, Order::Cyclic, 0.0),
        ("async-cyclic", Update::Async, Order::Cyclic, 0.0),
        ("async-random", Update::Async, Order::Random, 0.0),
        ("sync-hot", Update::Sync, Order::Cyclic, TEMPERATURE),
        ("async-hot", Update::Async, Order::Random, TEMPERATURE),
    ] {
        let settings =
            Settings { update, order, temperature, budget: STEPS, ..Settings::default() };
        time(name, &|| drop(black_box(recall(network, &cues[0], &settings))));
        let batch_name = format!("{name}-batch");
        time(&batch_name, &|| drop(black_box(recall_batch(network, &cues, &settings))));
    }
    time("energy", &|| drop(black_box(network.energy_of(cues[0].spins().state()))));

    let circuit = Circuit::for_memory(&memory, Activation::Tanh)?;
    let starts: Vec<_> =
        cues.iter().take(16).map(|cue| Start::from_cue(cue, Activation::Tanh)).collect();
    let integration = Integration { budget: STEPS, ..Integration::default() };
    time("circuit", &|| drop(black_box(circuit.settle_batch(&starts, &integration))));
    Ok(())
}
