//! Memory beside NumPy, Numba, SciPy and hopfieldkit.

use anyhow::{Result, ensure};
use hop_bam::{Bam, Side};
use hop_core::{
    Coding, Cue, Dense, Hebb, Interaction, Memory, Patterns, Projection, Random, Rule, State,
};
use hop_dynamics::continuous::{Activation, Circuit, Integration, Start};
use hop_dynamics::{Order, Settings, Update, recall, recall_batch};
use hop_io::Reader;
use hop_io::patterns::{Catalog, write_states};
use ndarray::{Array2, array};
use serde_json::json;

use super::context::{Bench, number};
use super::timing::best_of_five;

/// The share of bits flipped in each cue, which every case repairs.
const NOISE: f64 = 0.15;

/// The recalls that are timed together, since one is too short to time alone.
const REPEATS: usize = 100;

/// hop's answer and its time.
type Timed = Result<(Array2<f64>, f64)>;

struct Case {
    name: &'static str,
    work: &'static str,
    neurons: usize,
    patterns: usize,
    cues: usize,
    /// The speed-up over the peer to reach.
    target: u32,
    /// The most that an entry of the two answers may differ by.
    tolerance: f64,
    run: fn(&Bench<'_>, Patterns, &[Cue]) -> Timed,
}

const CASES: [Case; 8] = [
    Case {
        name: "matrix",
        work: "Hebb matrix",
        neurons: 8192,
        patterns: 400,
        cues: 1,
        target: 4,
        tolerance: 0.0,
        run: matrix,
    },
    Case {
        name: "sync",
        work: "synchronous recall",
        neurons: 8192,
        patterns: 400,
        cues: 1000,
        target: 5,
        tolerance: 0.0,
        run: |_, patterns, cues| batch(&Hebb::new(patterns), cues, Update::Sync),
    },
    Case {
        name: "async",
        work: "asynchronous recall, cyclic",
        neurons: 8192,
        patterns: 400,
        cues: 1000,
        target: 4,
        tolerance: 0.0,
        run: |_, patterns, cues| batch(&Hebb::new(patterns), cues, Update::Async),
    },
    Case {
        name: "one",
        work: "one cue",
        neurons: 2048,
        patterns: 100,
        cues: 1,
        target: 200,
        tolerance: 0.0,
        run: one,
    },
    Case {
        name: "bam",
        work: "BAM, equal layers",
        neurons: 4096,
        patterns: 200,
        cues: 1000,
        target: 4,
        tolerance: 0.0,
        run: bam,
    },
    Case {
        name: "dense",
        work: "dense memory",
        neurons: 784,
        patterns: 10_000,
        cues: 1000,
        target: 4,
        tolerance: 0.0,
        run: |_, patterns, cues| {
            batch(&Dense::new(patterns, Interaction::DEFAULT)?, cues, Update::Async)
        },
    },
    Case {
        name: "ode",
        work: "ODE recall to rest",
        neurons: 2048,
        patterns: 100,
        cues: 100,
        target: 4,
        tolerance: 1e-4,
        run: ode,
    },
    Case {
        name: "projection",
        work: "projection matrix",
        neurons: 4096,
        patterns: 400,
        cues: 1,
        target: 1,
        tolerance: 1e-5,
        run: projection,
    },
];

pub(super) fn run(bench: &mut Bench<'_>) -> Result<()> {
    for case in &CASES {
        if bench.wants(case.name) {
            compare(bench, case)?;
        }
    }
    if bench.wants("million") { million_neurons(bench) } else { Ok(()) }
}

fn compare(bench: &mut Bench<'_>, case: &Case) -> Result<()> {
    let mut random = Random::new(1);
    let patterns = Patterns::random(case.patterns, case.neurons, &mut random)?;
    let mut cues = Vec::new();
    for cue in 0..case.cues {
        let original = patterns.get(cue % case.patterns).expect("the index is below the count");
        cues.push(Cue::from(original).with_noise(NOISE, &mut random)?);
    }
    save(bench, "patterns.npy", patterns.iter())?;
    save(bench, "cues.npy", cues.iter().map(|cue| cue.spins().state().clone()))?;

    let (answer, seconds) = (case.run)(bench, patterns, &cues)?;
    let peer = bench.peer("memory.py", &[case.name, &bench.folder.to_string_lossy()])?;
    let expected = hop_io::read_matrix(&bench.folder.join("answer.npy"), &Reader::default())?;
    ensure!(answer.dim() == expected.dim(), "{}: the answers have different shapes", case.name);
    let gap = (answer - expected).fold(0.0, |largest: f64, gap| largest.max(gap.abs()));
    ensure!(gap <= case.tolerance, "{}: the answers differ by {gap}", case.name);
    let peer_seconds = number(&peer, "seconds");
    bench.record(json!({
        "work": case.work,
        "neurons": case.neurons,
        "patterns": case.patterns,
        "cues": case.cues,
        "hop ms": 1e3 * seconds,
        "peer": peer["peer"],
        "peer ms": 1e3 * peer_seconds,
        "speed-up": peer_seconds / seconds,
        "target": case.target,
        "largest difference": gap,
    }));
    Ok(())
}

pub(super) fn save(
    bench: &Bench<'_>,
    name: &str,
    states: impl Iterator<Item = State>,
) -> Result<()> {
    let states: Vec<State> = states.collect();
    Ok(write_states(
        &bench.folder.join(name),
        &vec![String::new(); states.len()],
        &states,
        &Catalog::default(),
    )?)
}

fn rows(states: impl IntoIterator<Item = State>) -> Result<Array2<f64>> {
    Ok(Patterns::new(states)?.to_array(Coding::Bipolar))
}

fn matrix(_: &Bench<'_>, patterns: Patterns, _: &[Cue]) -> Timed {
    let (weights, seconds) = best_of_five(|| Ok(Hebb::new(patterns.clone()).weights::<i16>()?))?;
    Ok((weights.mapv(f64::from), seconds))
}

fn projection(_: &Bench<'_>, patterns: Patterns, _: &[Cue]) -> Timed {
    let (weights, seconds) = best_of_five(|| Ok(Projection::new(&patterns)?.weights::<f32>()?))?;
    Ok((weights.mapv(f64::from), seconds))
}

fn batch(network: &impl hop_core::Network, cues: &[Cue], update: Update) -> Timed {
    let (ends, seconds) = best_of_five(|| {
        Ok(recall_batch(
            network,
            cues,
            &Settings { update, order: Order::Cyclic, ..Settings::default() },
        )?)
    })?;
    Ok((rows(ends.into_iter().map(|end| end.state))?, seconds))
}

fn one(_: &Bench<'_>, patterns: Patterns, cues: &[Cue]) -> Timed {
    let hebb = Hebb::new(patterns);
    // Each recall gets a fresh order, so that the processor cannot learn its branches.
    let mut seeds = 0..;
    let once = |seed| Ok(recall(&hebb, &cues[0], &Settings { seed, ..Settings::default() })?.state);
    let (ends, seconds) =
        best_of_five(|| seeds.by_ref().take(REPEATS).map(once).collect::<Result<Vec<_>>>())?;
    ensure!(ends.iter().all(|end| *end == ends[0]), "the end state depends on the order");
    Ok((rows(ends.into_iter().take(1))?, seconds / REPEATS as f64))
}

fn bam(bench: &Bench<'_>, patterns: Patterns, cues: &[Cue]) -> Timed {
    let partners = Patterns::random(patterns.count(), patterns.neurons(), &mut Random::new(2))?;
    save(bench, "partners.npy", partners.iter())?;
    let bam = Bam::store(patterns, partners, Rule::Hebb, Coding::Bipolar)?;
    let (ends, seconds) = best_of_five(|| {
        Ok(bam.recall_batch(Side::X, cues, &Settings::default(), &hop_core::unobserved)?)
    })?;
    Ok((rows(ends.iter().map(|end| end.x.join(&end.y)))?, seconds))
}

fn ode(bench: &Bench<'_>, patterns: Patterns, cues: &[Cue]) -> Timed {
    let memory = Memory::store(patterns, Rule::Hebb)?;
    let circuit = Circuit::for_memory(&memory, Activation::Tanh)?;
    hop_io::write_matrix(&bench.folder.join("gain.npy"), array![[circuit.gain_at(0.0)]].view())?;
    let starts: Vec<Start> =
        cues.iter().map(|cue| Start::from_cue(cue, Activation::Tanh)).collect();
    let (ends, seconds) =
        best_of_five(|| Ok(circuit.settle_batch(&starts, &Integration::default())?))?;
    Ok((
        Array2::from_shape_fn((ends.len(), circuit.neurons()), |(cue, neuron)| {
            ends[cue].outputs[neuron]
        }),
        seconds,
    ))
}

/// Two whole processes, files included.
fn million_neurons(bench: &mut Bench<'_>) -> Result<()> {
    let patterns = Patterns::random(100, 1024 * 1024, &mut Random::new(1))?;
    save(bench, "patterns.npy", patterns.iter())?;
    save(bench, "cues.npy", patterns.iter().take(1))?;
    for rule in ["hebb", "auto"] {
        let store = bench.hop.run(
            &bench.folder,
            &format!("store patterns.npy --size 1024x1024 --rule {rule} -o million.hop"),
            &[],
        )?;
        let recall = bench.hop.run(
            &bench.folder,
            &format!("recall million.hop cues.npy --noise {NOISE} -o recalled.png"),
            &[],
        )?;
        ensure!(
            recall.json["results"][0]["overlap"] == 1.0,
            "the million-neuron cue did not come back"
        );
        bench.record(json!({
            "work": format!("100 patterns of 1024 × 1024, --rule {rule}"),
            "store s": store.seconds,
            "recall s": recall.seconds,
            "peak MB": store.megabytes.max(recall.megabytes),
            "target": "2 s, 300 MB",
        }));
    }
    Ok(())
}
