//! The readers, and the documented results, against public files.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use hop_core::{Budget, Coding, Memory, Rule, Similarity, SoftmaxMemory, unobserved};
use hop_dynamics::analysis::basins;
use hop_dynamics::{Settings, softmax, store_auto};
use hop_io::patterns::{Options, Size, files, read_patterns, read_real_patterns};
use hop_io::quadratic::{QuboOptions, read_qubo};
use hop_io::tsp::{Cities, read_tour};
use hop_io::{Reader, Remedy, extension};
use hop_opt::quadratic::{self, Method, Model};
use hop_opt::tsp::{Instance, Tour};
use ndarray::{Array2, Axis, Slice};

use crate::data::{KnownTour, KnownValue};

/// The sweeps of a short solve, which takes under a second on the largest graph.
const SWEEPS: u64 = 600;

/// The share by which a short solve may miss the best known cut. Annealing misses by up to 0.83%,
/// and plain descent by at least 1.5%.
const CUT_GAP: f64 = 0.01;

/// The same for a QUBO. Annealing misses by up to 0.003%, and plain descent typically by 0.3%.
const QUBO_GAP: f64 = 0.0001;

/// For 1000 MNIST digits whose lower half is set to 0, the share that is most like its own digit.
const HALF_DIGIT_SHARES: [(Similarity, f64); 4] = [
    (Similarity::Euclidean, 0.32),
    (Similarity::Dot, 0.36),
    (Similarity::Manhattan, 0.60),
    (Similarity::Cosine, 0.95),
];

/// By how much those shares vary from one thousand of digits to another.
const HALF_DIGIT_SPREAD: f64 = 0.06;

/// Checks one folder, and returns how many files or figures it checked.
type Check = fn(&Path) -> Result<usize>;

const CHECKS: [(&str, Check); 7] = [
    ("tsplib", tsplib),
    ("gset", gset),
    ("qubo", qubo),
    ("pngsuite", png_suite),
    ("letters", letters),
    ("photos", photos),
    ("mnist", mnist),
];

pub fn run(folder: &Path) -> Result<()> {
    let data = if folder.join("data").is_dir() { &folder.join("data") } else { folder };
    let has_data = CHECKS.iter().any(|(name, _)| data.join(name).is_dir());
    ensure!(has_data, "{} holds none of the known data sets", data.display());
    for (name, check) in CHECKS {
        let folder = data.join(name);
        if folder.is_dir() {
            println!("{name}: {} checks hold", check(&folder)?);
        } else {
            println!("{name}: absent");
        }
    }
    Ok(())
}

/// The tour in the file's order has its published length, and so has the optimal one.
fn tsplib(folder: &Path) -> Result<usize> {
    let mut checks = 0;
    for known in KnownTour::read_all(folder)? {
        let instance = known.instance(folder)?;
        let in_file_order = Tour::new((0..instance.cities()).collect())?;
        check_length(&known.name, &instance, &in_file_order, known.length_in_file_order)?;
        checks += 1;

        let path = folder.join(format!("{}.opt.tour", known.name));
        if path.exists() {
            let optimal =
                read_tour(&path, &Cities::new("", "", instance.clone()), &Reader::default())?;
            check_length(&known.name, &instance, &optimal, known.optimum)?;
            checks += 1;
        }
    }
    Ok(checks)
}

fn check_length(name: &str, instance: &Instance, tour: &Tour, expected: f64) -> Result<()> {
    let length = instance.length(tour)?;
    ensure!(length == expected, "{name}: a tour scores {length}, not {expected}");
    Ok(())
}

/// Each graph is cut nearly as well as is known, which plain descent does not achieve.
fn gset(folder: &Path) -> Result<usize> {
    let graphs = KnownValue::read_all(folder)?;
    for known in &graphs {
        let model = known.graph(folder)?;
        check_near_best(known, &model, CUT_GAP)?;
        let baseline = short_solve(&model, Some(Method::Descent))?;
        ensure!(known.gap(baseline) > CUT_GAP, "{}: even plain descent passes", known.name);
    }
    Ok(graphs.len())
}

/// Each QUBO with a known value is solved nearly as well, and the files of other formats load.
fn qubo(folder: &Path) -> Result<usize> {
    let mut checks = 0;
    for known in KnownValue::read_all(folder)? {
        check_near_best(&known, &known.qubo(folder)?, QUBO_GAP)?;
        checks += 1;
    }
    for path in files(&[folder.into()])? {
        if matches!(extension(&path).as_str(), "qubo" | "coo") {
            let read = |vartype| {
                read_qubo(
                    &path,
                    QuboOptions { vartype, ..QuboOptions::default() },
                    &Reader::default(),
                )
            };
            // A file that does not say what its variables are is read once that is answered.
            match read(None) {
                Err(error) if error.remedy == Some(Remedy::Vartype) => read(Some(Coding::Binary))?,
                result => result?,
            };
            checks += 1;
        }
    }
    Ok(checks)
}

/// A misread file would have another optimum, so a value above the best known fails too.
fn check_near_best(known: &KnownValue, model: &Model, largest_gap: f64) -> Result<()> {
    let KnownValue { name, best } = known;
    let value = short_solve(model, None)?;
    let is_near = (0.0..=largest_gap).contains(&known.gap(value));
    ensure!(is_near, "{name}: found {value}, where the best known is {best}");
    Ok(())
}

fn short_solve(model: &Model, method: Option<Method>) -> Result<f64> {
    let budget = Budget::Steps(SWEEPS);
    let settings = quadratic::Settings { method, budget, ..Default::default() };
    Ok(quadratic::solve(model, &settings, &unobserved)?.value)
}

/// Every file loads, and an interlaced one equals its plain twin.
fn png_suite(folder: &Path) -> Result<usize> {
    let paths = files(&[folder.into()])?;
    for path in &paths {
        let name = path.file_name().context("a file has no name")?.to_string_lossy();
        let twin = folder.join(name.replace("basi", "basn"));
        ensure!(pixels(path)? == pixels(&twin)?, "{name} differs from its twin");
    }
    Ok(paths.len())
}

fn pixels(path: &Path) -> Result<Array2<f32>> {
    let (pixels, _) = read_real_patterns(&[path.into()], &Options::default())?;
    Ok(pixels)
}

fn letters(folder: &Path) -> Result<usize> {
    let (patterns, _) = read_patterns(&[folder.into()], &Options::default())?;
    let (by_default, _) = store_auto(patterns.clone(), 0)?;
    check_recall(&by_default, 0.995)?;
    check_recall(&Memory::store(patterns, Rule::Margin)?, 0.98)?;
    Ok(2)
}

/// Every pattern is stable, and at least this share of cues with 10% noise comes back exactly.
fn check_recall(memory: &Memory, least_share: f64) -> Result<()> {
    let rule = memory.rule();
    ensure!(!memory.stable().contains(&false), "{rule} leaves a letter unstable");
    let trials = 500;
    let by_pattern = basins(memory, &[0.1], trials, &Settings::default(), &unobserved)?;
    let total: f64 = by_pattern.iter().map(|by_noise| by_noise[0].exact).sum();
    let share = total / by_pattern.len() as f64;
    ensure!(share >= least_share, "{rule} recalls {share} of the letters");
    Ok(())
}

/// Each photo comes back from its top half.
fn photos(folder: &Path) -> Result<usize> {
    let options = Options { size: Some(Size { width: 128, height: 128 }), ..Options::default() };
    let (photos, catalog) = read_real_patterns(&[folder.into()], &options)?;
    let memory = SoftmaxMemory::new(photos)?;
    for (photo, name) in memory.patterns().outer_iter().zip(&catalog.labels) {
        let mut cue = photo.to_owned();
        cue.slice_axis_mut(Axis(0), Slice::from(photo.len() / 2..)).fill(f32::NAN);
        let end = softmax::retrieve(&memory, cue.view(), false, Budget::Steps(10), &unobserved)?;
        ensure!(end.state == photo, "{name} does not come back from its top half");
    }
    Ok(catalog.labels.len())
}

/// The folder holds 1000 digits, as an array or a table with white on black.
fn mnist(folder: &Path) -> Result<usize> {
    let (digits, _) = read_real_patterns(&[folder.into()], &Options::default())?;
    let mut halves = digits.clone();
    halves.slice_axis_mut(Axis(1), Slice::from(digits.ncols() / 2..)).fill(0.0);
    let cues: Vec<_> = halves.outer_iter().collect();
    let memory = SoftmaxMemory::new(digits)?;
    for (similarity, expected) in HALF_DIGIT_SHARES {
        let scored = memory.clone().with_similarity(similarity);
        let rankings = softmax::rank_batch(&scored, &cues, 1, &unobserved)?;
        let right = rankings.iter().enumerate().filter(|(digit, top)| top[0].pattern == *digit);
        let share = right.count() as f64 / cues.len() as f64;
        ensure!(
            (share - expected).abs() <= HALF_DIGIT_SPREAD,
            "{similarity} finds {share} of the digits"
        );
    }
    Ok(HALF_DIGIT_SHARES.len())
}
