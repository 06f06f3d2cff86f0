//! Running each case on both sides, and comparing their times and answers.

use anyhow::Result;
use hop_io::{Reader, read_matrix};
use ndarray::Array2;
use serde::Serialize;
use serde_json::json;

use super::cases::{CASES, Case, Kind, Work};
use super::processes;
use super::runs::{COMPARED_ROWS, SWEEPS, Subject, TEMPERATURE, THETA};
use crate::bench::context::{Bench, number};

/// Real answers agree within this. The peers' own floats have 32 bits.
const TOLERANCE: f64 = 1e-4;

pub(in crate::bench) fn run(bench: &mut Bench<'_>) -> Result<()> {
    for case in CASES {
        compare(bench, case)?;
    }
    if bench.wants("processes") { processes::run(bench) } else { Ok(()) }
}

fn name(value: impl Serialize) -> String {
    json!(value).as_str().expect("kinds and works are serialised as names").into()
}

fn compare(bench: &mut Bench<'_>, case: &Case) -> Result<()> {
    let is_wanted =
        |&(work, _): &(Work, f64)| bench.wants(&format!("{} {}", name(case.kind), name(work)));
    let targets: Vec<(Work, f64)> = case.targets.iter().copied().filter(is_wanted).collect();
    if targets.is_empty() {
        return Ok(());
    }
    let subject = Subject::new(case, &bench.folder)?;
    let job = json!({
        "folder": bench.folder,
        "kind": case.kind,
        "works": targets.iter().map(|(work, _)| work).collect::<Vec<_>>(),
        "temperature": TEMPERATURE,
        "sweeps": SWEEPS,
        "theta": THETA,
        "beta": case.beta(),
        "compared_rows": COMPARED_ROWS,
    });
    let peers = bench.peer("memory.py", &[&job.to_string()])?;
    for (work, target) in targets {
        let own = subject.time(work)?;
        let peer = &peers[name(work)];
        let expected =
            read_matrix(&bench.folder.join(format!("{}.npy", name(work))), &Reader::default())?;
        let speed_up = number(peer, "seconds") / own.seconds;
        let mut first_process = json!("");
        let mut process = json!("");
        if let Some(words) = command(case.kind, work) {
            // A virtual machine may have to fetch memory from its host for the first run.
            first_process = json!(1e3 * bench.hop.run(&bench.folder, &words, &[])?.seconds);
            process = json!(1e3 * bench.quickest_run(&words)?.seconds);
        }
        bench.record(json!({
            "rule": case.kind,
            "work": work,
            "N": case.neurons,
            "P": case.patterns,
            "cues": if matches!(work, Work::Store | Work::Matrix) { json!("") } else { json!(case.cues) },
            "hop ms": 1e3 * own.seconds,
            "process ms": process,
            "first process ms": first_process,
            "peer": peer["peer"],
            "peer ms": 1e3 * number(peer, "seconds"),
            "speed-up": speed_up,
            "target": format!("{target}{}", if speed_up < target { ", missed" } else { "" }),
            "answers": agreement(case, work, &own.answer, &expected),
        }));
    }
    Ok(())
}

/// The command line that does the same recall from files.
fn command(kind: Kind, work: Work) -> Option<String> {
    let heat = format!("--temperature {TEMPERATURE} --sweeps {SWEEPS}");
    let recall = "recall model.hop cues.npy -o ends.npy";
    Some(match work {
        Work::Store | Work::Matrix | Work::One => return None,
        Work::Sync => format!("{recall} --update sync"),
        Work::Async => format!("{recall} --order cyclic"),
        Work::HotSync => format!("{recall} --update sync {heat}"),
        Work::HotAsync => format!("{recall} --order cyclic {heat}"),
        Work::Ode => format!("{recall} --update ode"),
        Work::Recall if kind.similarity().is_some() => recall.into(),
        // Its output would hold every step.
        Work::Recall if kind.is_sequence() => {
            format!("recall model.hop cues.npy --sweeps {SWEEPS}")
        }
        Work::Recall => "bam recall model.hop --x cues.npy -o ends.npy".into(),
    })
}

fn agreement(case: &Case, work: Work, own: &Array2<f64>, peer: &Array2<f64>) -> String {
    if own.dim() != peer.dim() {
        return "of other shapes".into();
    }
    let cosine = (own * peer).sum() / ((own * own).sum() * (peer * peer).sum()).sqrt();
    // Hot runs draw other random numbers, and two optimisers stop at other points.
    if matches!(work, Work::HotSync | Work::HotAsync)
        || (case.kind, work) == (Kind::Margin, Work::Store)
    {
        return format!("cosine {cosine:.3}");
    }
    let gaps = own - peer;
    let equal =
        gaps.outer_iter().filter(|row| row.iter().all(|gap| gap.abs() <= TOLERANCE)).count();
    if equal == own.nrows() { "equal".into() } else { format!("{equal} of {} equal", own.nrows()) }
}
