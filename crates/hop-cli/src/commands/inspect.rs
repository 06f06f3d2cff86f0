//! `hop inspect`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use hop_bam::Side;
use hop_core::{Guarantee, Network, Patterns, Rule};
use hop_dynamics::softmax;
use hop_io::Model;
use hop_io::patterns::{Catalog, Form};
use ndarray::Array2;
use serde_json::{Map, Value, json};

use crate::args::Plot;
use crate::picture::Picture;
use crate::plot::{Chart, Figure, Gallery, Scale};
use crate::session::{Exit, Session, check_outputs};
use crate::text::{facts, number, some_of};

/// The most neurons and patterns that the plot's matrices show; larger models show an even sample.
const PLOTTED_NEURONS: usize = 2048;
const PLOTTED_PATTERNS: usize = 256;
const GALLERY: usize = 13;

/// Describe a model: what it holds, and what is guaranteed to converge
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop inspect letters.hop --plot weights.png")]
pub struct Args {
    /// The model file
    model: PathBuf,
    /// Write the weight matrix, as .npy or .csv
    #[arg(long, value_name = "OUT")]
    weights: Option<PathBuf>,
    #[command(flatten)]
    plot: Plot,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    check_outputs([&args.model], args.weights.iter().chain(&args.plot.path))?;
    let model = Model::load(&args.model, session.memory_limit())?;
    if let Some(path) = &args.weights {
        session.memory_limit().allow("the weight matrix", 8 * weight_count(&model) as u64)?;
        hop_io::write_matrix(
            path,
            weights(&model).with_context(|| args.model.display().to_string())?.view(),
        )?;
    }
    show(&model, &args.plot, session)
}

pub fn show(model: &Model, plot: &Plot, session: &Session) -> Result<Exit> {
    if let Some(path) = &plot.path {
        figure(model)?.save(path)?;
    }
    let Description { rows, json } = describe(model);
    session.report(&(facts(&rows), Value::Object(json)))
}

fn weight_count(model: &Model) -> usize {
    match model {
        Model::Memory(memory, _) if !matches!(memory.rule(), Rule::Dense(_)) => {
            memory.patterns().neurons().pow(2)
        }
        Model::Bam(bam, _) if bam.rule() == Rule::Hebb => {
            bam.patterns(Side::X).neurons() * bam.patterns(Side::Y).neurons()
        }
        Model::Network(matrix) => matrix.weights().len(),
        _ => 0,
    }
}

fn weights(model: &Model) -> Result<Array2<f64>> {
    Ok(match model {
        Model::Memory(memory, _) => memory.network().weights()?,
        Model::Network(matrix) => matrix.weights().to_owned(),
        Model::Bam(bam, _) => bam.weights()?,
        Model::Softmax(..) => bail!("softmax memory has no pairwise weights"),
    })
}

#[derive(Default)]
struct Description {
    rows: Vec<(&'static str, String)>,
    json: Map<String, Value>,
}

impl Description {
    fn add(&mut self, name: &'static str, text: impl ToString, value: Value) {
        self.rows.push((name, text.to_string()));
        self.json.insert(name.replace(' ', "_"), value);
    }

    fn plain(&mut self, name: &'static str, value: impl ToString + Into<Value>) {
        self.add(name, value.to_string(), value.into());
    }

    fn rule(&mut self, rule: Rule) {
        self.plain("rule", rule.to_string());
        match rule {
            Rule::Dense(hop_core::Interaction::Exponential { beta }) => self.plain("beta", beta),
            Rule::Dense(hop_core::Interaction::Power { degree }) => self.plain("degree", degree),
            _ => {}
        }
    }

    fn layer(&mut self, name: &'static str, neurons: usize, catalog: &Catalog) {
        let form = match catalog.form {
            Form::Vector => String::new(),
            Form::Image { size, .. } => format!(", an image of {size}"),
            Form::Words => format!(", a word of up to {} bytes", neurons / 8),
        };
        self.add(name, format!("{neurons}{form}"), neurons.into());
    }

    fn contents(&mut self, labels: &[String], stable: &[bool]) {
        self.plain("patterns", labels.len());
        self.add("labels", some_of(labels), labels.into());
        let held: Vec<_> = labels
            .iter()
            .zip(stable)
            .filter(|(_, stable)| **stable)
            .map(|(label, _)| label)
            .collect();
        let which = if held.is_empty() || held.len() == labels.len() {
            String::new()
        } else {
            format!(": {}", some_of(held.iter().copied()))
        };
        self.add("stable", format!("{}{which}", held.len()), held.len().into());
    }

    fn guarantee(&mut self, guarantee: Guarantee, pairwise: bool) {
        let serial = match (guarantee.async_fixed_point, pairwise) {
            (true, true) => {
                "the energy never rises, and a fixed point is reached (symmetric, diagonal ≥ 0)"
            }
            (true, false) => "the energy never rises, and a fixed point is reached",
            (false, _) if guarantee.sync_two_cycle => {
                "no guarantee (the diagonal has a negative weight); cycles are detected in cyclic order"
            }
            (false, _) => {
                "no guarantee (the weights are asymmetric); cycles are detected in cyclic order"
            }
        };
        let parallel = match guarantee {
            Guarantee { sync_fixed_point: true, .. } => {
                "ends in a fixed point (symmetric, positive semidefinite)"
            }
            Guarantee { sync_two_cycle: true, .. } => {
                "ends in a fixed point or a 2-cycle (symmetric)"
            }
            _ => "no guarantee; cycles are detected",
        };
        self.rows.extend([("async", serial.into()), ("sync", parallel.into())]);
        self.json.insert("guarantee".into(), json!(guarantee));
    }
}

fn describe(model: &Model) -> Description {
    let mut about = Description::default();
    match model {
        Model::Memory(memory, catalog) => {
            about.plain("kind", "memory");
            about.rule(memory.rule());
            about.layer("neurons", memory.patterns().neurons(), catalog);
            about.contents(&catalog.labels, &memory.stable());
            let load = memory.patterns().count() as f64 / memory.patterns().neurons() as f64;
            about.add("load", number(load), load.into());
            about.guarantee(memory.network().guarantee(), memory.network().pairwise().is_ok());
        }
        Model::Softmax(memory, catalog) => {
            about.plain("kind", "memory");
            about.plain("rule", "softmax");
            about.add("beta", number(memory.beta()), memory.beta().into());
            about.layer("neurons", memory.patterns().ncols(), catalog);
            about.contents(&catalog.labels, &softmax::stable(memory));
            about.rows.push(("updates", "the energy of a complete state never rises".into()));
        }
        Model::Network(matrix) => {
            about.plain("kind", "network");
            about.plain("neurons", matrix.neurons());
            about.plain("coding", format!("{:?}", matrix.coding()).to_lowercase());
            for (name, values) in [("thresholds", matrix.thresholds()), ("input", matrix.input())] {
                about.add(name, some_of(&values.mapv(number)), values.to_vec().into());
            }
            about.guarantee(matrix.guarantee(), true);
        }
        Model::Bam(bam, [x, y]) => {
            about.plain("kind", "bam");
            about.rule(bam.rule());
            about.layer("x neurons", bam.patterns(Side::X).neurons(), x);
            about.layer("y neurons", bam.patterns(Side::Y).neurons(), y);
            about.contents(&super::bam::pair_labels(x, y), &bam.stable());
            if let Some(bound) =
                (weight_count(model) <= 1 << 24).then(|| bam.energy_bound().ok()).flatten()
            {
                about.add("energy bound", number(bound), bound.into());
            }
            about.rows.push((
                "passes",
                "the energy never rises under asynchronous passes, and both layers come to rest"
                    .into(),
            ));
        }
    }
    about
}

pub fn figure(model: &Model) -> Result<Figure> {
    let gallery = |patterns: &Patterns, catalog: &Catalog| {
        let pictures =
            patterns.iter().map(|pattern| Picture::of_spins(catalog.form, &pattern.into()));
        Gallery(catalog.labels.iter().cloned().zip(pictures).take(GALLERY).collect())
    };
    let sample = |patterns: &Patterns| {
        Patterns::new(patterns.iter().step_by(patterns.count().div_ceil(PLOTTED_PATTERNS)))
    };
    let overlaps = |patterns: &Patterns| {
        anyhow::Ok(sample(patterns)?.gram()?.mapv(|m| f64::from(m) / patterns.neurons() as f64))
    };
    let (figure, overlaps) = match model {
        Model::Network(matrix) => {
            return Ok(Figure::default().below(Chart::of_matrix(
                "Weights",
                "neuron",
                matrix.weights(),
                Scale::Signed,
            )));
        }
        Model::Memory(memory, catalog) => (
            Figure::default().below(gallery(memory.patterns(), catalog)),
            overlaps(memory.patterns())?,
        ),
        Model::Bam(bam, [x, y]) => (
            Figure::default()
                .below(gallery(bam.patterns(Side::X), x))
                .below(gallery(bam.patterns(Side::Y), y)),
            overlaps(bam.pairs())?,
        ),
        Model::Softmax(memory, catalog) => {
            let patterns = memory.patterns();
            let pictures = patterns
                .outer_iter()
                .map(|pattern| super::recall::real_picture(memory, catalog.form, pattern));
            let some: Vec<_> = patterns
                .outer_iter()
                .step_by(patterns.nrows().div_ceil(PLOTTED_PATTERNS))
                .collect();
            let cosines = Array2::from_shape_fn((some.len(), some.len()), |(a, b)| {
                softmax::cosine(some[a], some[b]).unwrap_or(f64::NAN)
            });
            (
                Figure::default().below(Gallery(
                    catalog.labels.iter().cloned().zip(pictures).take(GALLERY).collect(),
                )),
                cosines,
            )
        }
    };
    let figure = figure.below(Chart::of_matrix(
        "Overlaps between patterns",
        "pattern",
        overlaps.view(),
        Scale::Signed,
    ));
    let (title, weights) = match model {
        Model::Memory(memory, _)
            if memory.rule() == Rule::Hebb && memory.patterns().neurons() > PLOTTED_NEURONS =>
        {
            let step = memory.patterns().neurons().div_ceil(PLOTTED_NEURONS / 4);
            let thinned = Patterns::new(
                memory.patterns().iter().map(|pattern| pattern.iter().step_by(step).collect()),
            )?;
            (format!("Weights, one neuron in {step}"), hop_core::Hebb::new(thinned).weights()?)
        }
        _ if (1..=4 * PLOTTED_NEURONS.pow(2)).contains(&weight_count(model)) => {
            ("Weights".into(), weights(model)?)
        }
        _ => return Ok(figure),
    };
    Ok(figure.beside(Chart::of_matrix(title, "neuron", weights.view(), Scale::Signed)))
}
