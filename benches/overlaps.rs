//! The updates and the stability test of dense memory, and the passes of a BAM.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion};
use hop_bam::{Bam, Side};
use hop_core::{Coding, Cue, Dense, Interaction, Patterns, Random, Result, Rule, unobserved};
use hop_dynamics::{Settings, Update, recall_batch};

/// The cues in a batch: enough for every thread to scan for eight at once.
const CUES: usize = 64;

/// The share of a cue's bits that are flipped. Every size repairs it, in a few sweeps.
const NOISE: f64 = 0.15;

fn main() -> Result<()> {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let quartic = Interaction::Power { degree: 4 };
    for (neurons, count) in [(100, 2000), (1024, 2000)] {
        time_dense(&mut criterion, "quartic", quartic, neurons, count)?;
    }
    for (neurons, count) in [(32, 20_000), (1024, 50_000), (16_384, 1000)] {
        time_dense(&mut criterion, "dense", Interaction::DEFAULT, neurons, count)?;
    }
    for (neurons, count) in [(256, 12), (4096, 200)] {
        time_bam(&mut criterion, neurons, count)?;
    }
    criterion.final_summary();
    Ok(())
}

fn noisy_cues(patterns: &Patterns, random: &mut Random) -> Result<Vec<Cue>> {
    patterns.iter().take(CUES).map(|pattern| Cue::from(pattern).with_noise(NOISE, random)).collect()
}

fn time(criterion: &mut Criterion, name: &str, patterns: &Patterns, work: &dyn Fn()) {
    let size = BenchmarkId::from_parameter(format!("{}x{}", patterns.neurons(), patterns.count()));
    criterion.benchmark_group(name).bench_function(size, |timer| timer.iter(work));
}

fn time_dense(
    criterion: &mut Criterion,
    kind: &str,
    interaction: Interaction,
    neurons: usize,
    count: usize,
) -> Result<()> {
    let random = &mut Random::new(0);
    let patterns = Patterns::random(count, neurons, random)?;
    let cues = noisy_cues(&patterns, random)?;
    let dense = Dense::new(patterns.clone(), interaction)?;
    for (name, update) in [("sync", Update::Sync), ("async", Update::Async)] {
        let settings = Settings { update, ..Settings::default() };
        let work = || drop(black_box(recall_batch(&dense, &cues, &settings)));
        time(criterion, &format!("{kind}-{name}"), &patterns, &work);
    }
    let work = || drop(black_box(dense.stable(&unobserved)));
    time(criterion, &format!("{kind}-stable"), &patterns, &work);
    Ok(())
}

fn time_bam(criterion: &mut Criterion, neurons: usize, count: usize) -> Result<()> {
    let random = &mut Random::new(0);
    let x = Patterns::random(count, neurons, random)?;
    let y = Patterns::random(count, neurons, random)?;
    let cues = noisy_cues(&x, random)?;
    let bam = Bam::store(x.clone(), y, Rule::Hebb, Coding::Bipolar)?;
    let settings = Settings::default();
    let work = || drop(black_box(bam.recall_batch(Side::X, &cues, &settings, &unobserved)));
    time(criterion, "bam", &x, &work);
    Ok(())
}
