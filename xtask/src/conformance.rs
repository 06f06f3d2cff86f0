//! The readers, and the documented results, against public files.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use hop_core::{Memory, Rule, SoftmaxMemory};
use hop_dynamics::analysis::{Probe, basins};
use hop_dynamics::{Limits, Settings, softmax, store_auto};
use hop_io::patterns::{Options, files, read_patterns, read_real_patterns};
use hop_io::quadratic::{read_graph, read_qubo};
use hop_io::tsp::{read_cities, read_tour};
use hop_io::{MemoryLimit, extension, read_records};
use hop_opt::quadratic::{self, Model};
use hop_opt::tsp::Tour;
use serde::Deserialize;

/// A row of `tsplib/optima.csv`.
#[derive(Deserialize)]
pub struct Optimum {
    pub name: String,
    pub set: String,
    pub optimum: f64,
    length_in_file_order: f64,
}

impl Optimum {
    pub fn path(&self, folder: &Path) -> PathBuf {
        folder.join(&self.name).with_extension(if self.set == "asymmetric" {
            "atsp"
        } else {
            "tsp"
        })
    }
}

pub fn optima(folder: &Path) -> Result<Vec<Optimum>> {
    Ok(read_records(&folder.join("optima.csv"), MemoryLimit::default())?)
}

/// A row of a `best.csv`.
#[derive(Deserialize)]
pub struct Best {
    pub name: String,
    pub best: f64,
}

/// Checks one folder, and returns how many files or figures it checked.
type Check = fn(&Path) -> Result<usize>;

pub fn run(folder: &Path) -> Result<()> {
    let data = if folder.join("data").is_dir() { &folder.join("data") } else { folder };
    let checks: [(&str, Check); 6] = [
        ("tsplib", tsplib),
        ("gset", gset),
        ("qubo", qubo),
        ("pngsuite", png_suite),
        ("letters", letters),
        ("photos", photos),
    ];
    ensure!(
        checks.iter().any(|(name, _)| data.join(name).is_dir()),
        "{} holds none of the known data sets",
        data.display()
    );
    for (name, check) in checks {
        let folder = data.join(name);
        println!(
            "{name}: {}",
            if folder.is_dir() {
                format!("{} checks hold", check(&folder)?)
            } else {
                "absent".into()
            }
        );
    }
    Ok(())
}

fn tsplib(folder: &Path) -> Result<usize> {
    let mut checks = 0;
    for known in optima(folder)? {
        let instance = read_cities(&known.path(folder), MemoryLimit::default())?.instance;
        let mut tours =
            vec![(Tour::new((0..instance.cities()).collect())?, known.length_in_file_order)];
        let optimal = folder.join(format!("{}.opt.tour", known.name));
        if optimal.exists() {
            tours.push((
                read_tour(&optimal, instance.cities(), MemoryLimit::default())?,
                known.optimum,
            ));
        }
        for (tour, expected) in tours {
            let length = instance.length(&tour)?;
            ensure!(length == expected, "{}: a tour scores {length}, not {expected}", known.name);
            checks += 1;
        }
    }
    Ok(checks)
}

/// A misread file would have another optimum, so a short solve must end just short of the best known.
fn near_best(folder: &Path, read: impl Fn(&str) -> Result<Model>) -> Result<usize> {
    let known: Vec<Best> = read_records(&folder.join("best.csv"), MemoryLimit::default())?;
    for Best { name, best } in &known {
        let settings =
            quadratic::Settings { budget: hop_opt::Budget::Steps(600), ..Default::default() };
        let value = quadratic::solve(&read(name)?, &settings, &hop_opt::unobserved)?.value;
        ensure!(
            (0.98..=1.0).contains(&(value / best)),
            "{name}: found {value}, where the best known is {best}"
        );
    }
    Ok(known.len())
}

fn gset(folder: &Path) -> Result<usize> {
    near_best(folder, |name| Ok(read_graph(&folder.join(name), None, MemoryLimit::default())?.0))
}

fn qubo(folder: &Path) -> Result<usize> {
    let others: Vec<_> = files(&[folder.into()])?
        .into_iter()
        .filter(|path| ["qubo", "coo"].contains(&extension(path).as_str()))
        .collect();
    others.iter().try_for_each(|path| read_qubo(path, None, MemoryLimit::default()).map(drop))?;
    Ok(others.len()
        + near_best(folder, |name| {
            Ok(read_qubo(&folder.join(format!("{name}.sparse")), None, MemoryLimit::default())?.0)
        })?)
}

/// Every file loads, and an interlaced one equals its plain twin.
fn png_suite(folder: &Path) -> Result<usize> {
    let read =
        |path: PathBuf| read_real_patterns(&[path], &Options::default()).map(|(pixels, _)| pixels);
    let paths = files(&[folder.into()])?;
    for path in &paths {
        let twin = folder
            .join(path.file_name().unwrap_or_default().to_string_lossy().replace("basi", "basn"));
        ensure!(read(path.clone())? == read(twin)?, "{} differs from its twin", path.display());
    }
    Ok(paths.len())
}

fn letters(folder: &Path) -> Result<usize> {
    let (patterns, _) = read_patterns(&[folder.into()], &Options::default())?;
    let memories = [
        (store_auto(patterns.clone(), 0)?.0, 0.995),
        (Memory::store(patterns, Rule::Margin)?, 0.98),
    ];
    for (memory, least) in &memories {
        let exact = basins(memory, &[0.1], 500, &Settings::default())?
            .iter()
            .map(|scores| scores[0].exact)
            .sum::<f64>()
            / memory.count() as f64;
        ensure!(
            exact >= *least && !memory.stable().contains(&false),
            "{} recalls {exact} of the letters",
            memory.rule()
        );
    }
    Ok(memories.len())
}

fn photos(folder: &Path) -> Result<usize> {
    let (photos, catalog) = read_real_patterns(
        &[folder.into()],
        &Options { size: "128x128".parse().ok(), ..Options::default() },
    )?;
    let memory = SoftmaxMemory::new(photos)?;
    for (photo, name) in memory.patterns().outer_iter().zip(&catalog.labels) {
        let top_half: ndarray::Array1<f32> = photo
            .indexed_iter()
            .map(|(pixel, &grey)| if 2 * pixel < photo.len() { grey } else { f32::NAN })
            .collect();
        let end =
            softmax::retrieve(&memory, top_half.view(), false, Limits::steps(10), |_, _, _| ())?;
        ensure!(end.state == photo, "{name} does not come back from its top half");
    }
    Ok(catalog.labels.len())
}
