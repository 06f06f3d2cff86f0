//! The flags of `hop recall`, and its run.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use hop_io::ModelFile;
use hop_memory::{Dynamics, Model, RecallSettings, Updates};

use super::circuit::CircuitArgs;
use super::cues::{CueArgs, Source, prepare};
use super::outputs::OutputArgs;
use crate::args::{Retuning, Sweeps, non_negative};
use crate::session::{Exit, Session};

/// Run cues on a model, and say where they end
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop recall photos.hop --noise 0.3 --plot recall.png")]
pub struct Args {
    /// The model file
    model: PathBuf,
    /// Tables, arrays, images or folders [default: each stored pattern, or the first frame of a sequence]
    cues: Vec<PathBuf>,
    /// The start of a stored word; ? stands for any byte
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["cues", "state"])]
    word: Option<String>,
    /// A cue typed out: bits such as 01?0 or +-?-, or with --update ode outputs such as 0.3,-0.1
    #[arg(long, conflicts_with = "cues", allow_hyphen_values = true)]
    state: Option<String>,
    /// How neurons are updated [default: async]
    #[arg(long)]
    update: Option<UpdateName>,
    /// Make updates stochastic; Hebbian memory melts at 1
    #[arg(long, value_name = "T", value_parser = non_negative)]
    temperature: Option<f64>,
    /// The sweeps that a time average leaves out [default: half of them at a temperature]
    #[arg(long, value_name = "N")]
    burn_in: Option<u64>,
    #[command(flatten)]
    sweeps: Sweeps,
    /// Add normal noise with this standard deviation to real cues
    #[arg(long, value_name = "SIGMA", value_parser = non_negative)]
    gaussian: Option<f64>,
    /// Give the masked entries of real cues this value, rather than leave them unknown
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    fill: Option<f64>,
    #[command(flatten)]
    retuning: Retuning,
    #[command(flatten)]
    preparation: CueArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    circuit: CircuitArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum UpdateName {
    /// One neuron at a time
    Async,
    /// All neurons at once
    Sync,
    /// Hopfield's continuous circuit
    Ode,
}

impl Args {
    fn updates(&self) -> Updates {
        let update = self.update.map(|name| match name {
            UpdateName::Async => Dynamics::Async,
            UpdateName::Sync => Dynamics::Sync,
            UpdateName::Ode => Dynamics::Ode,
        });
        Updates {
            temperature: self.temperature,
            burn_in: self.burn_in,
            ..self.sweeps.updates(update)
        }
    }
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let mut inputs = vec![&args.model];
    inputs.extend(&args.cues);
    inputs.extend(&args.preparation.mask);
    args.output.check(&inputs, session)?;

    let model = Model::load(&args.model, session.memory_limit())?;
    let name = args.model.display();
    ensure!(!model.has_sides(), "{name}: this is a two-layer memory; use `hop bam recall`");
    let settings = RecallSettings {
        gaussian: args.gaussian,
        fill: args.fill,
        scoring: args.retuning.scoring(),
        updates: args.updates(),
        circuit: args.circuit.settings(session.reader())?,
        budget: args.sweeps.budget(),
        ..args.preparation.settings(session)
    };
    let source = Source::new(&args.word, &args.state, &args.cues);
    let batch = prepare(&model, source, &args.preparation, settings, session)?;
    args.output.finish(batch, &inputs, session)
}
