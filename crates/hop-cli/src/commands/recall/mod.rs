//! `hop recall`, and the parts that `hop bam recall` shares with it.

mod continuous;
mod cues;
mod discrete;
mod film;
mod real;
mod results;
mod trace;

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::ValueEnum;
use hop_core::AnyNetwork;
use hop_dynamics::Update;
use hop_io::Model;
use hop_io::patterns::Catalog;

pub use continuous::{CircuitArgs, Continuous};
pub use cues::{CueArgs, Source};
pub use discrete::{Discrete, Subject, levels, overlaps};
pub use film::Frame;
pub use real::real_picture;
pub use results::{OutputArgs, Results, Row, Run, Values};

use crate::args::{Sweeps, non_negative};
use crate::session::{Exit, Session, refuse_flags};

/// Run cues on a model, and say where they end
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop recall photos.hop --noise 0.3 --plot recall.png")]
pub struct Args {
    /// The model file
    model: PathBuf,
    /// Tables, arrays, images or folders [default: each stored pattern]
    cues: Vec<PathBuf>,
    /// The start of a stored word; ? stands for any byte
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["cues", "state"])]
    word: Option<String>,
    /// A cue typed out: bits such as 01?0 or +-?-, or with --update ode outputs such as 0.3,-0.1
    #[arg(long, conflicts_with = "cues", allow_hyphen_values = true)]
    state: Option<String>,
    /// How neurons are updated [default: async]
    #[arg(long)]
    update: Option<Dynamics>,
    /// Make updates stochastic; Hebbian memory melts at 1
    #[arg(long, value_name = "T", value_parser = non_negative)]
    temperature: Option<f64>,
    #[command(flatten)]
    sweeps: Sweeps,
    #[command(flatten)]
    preparation: CueArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    circuit: CircuitArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Dynamics {
    /// One neuron at a time
    Async,
    /// All neurons at once
    Sync,
    /// Hopfield's continuous circuit
    Ode,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let source = match (&args.word, &args.state) {
        (Some(word), _) => Source::Word(word),
        (_, Some(state)) => Source::Typed(state),
        _ if args.cues.is_empty() => Source::Stored,
        _ => Source::Files(&args.cues),
    };
    let inputs: Vec<_> = [&args.model]
        .into_iter()
        .chain(&args.cues)
        .chain(&args.preparation.mask)
        .cloned()
        .collect();
    args.output.check(&inputs)?;
    let ode = args.update == Some(Dynamics::Ode);
    let [order, tie] = args.sweeps.discrete_flags();
    let discrete_flags = [("--temperature", args.temperature.is_some()), order, tie];
    if ode {
        refuse_flags(&discrete_flags, "with --update ode")?;
    } else {
        args.circuit.refuse()?;
    }
    let update = if args.update == Some(Dynamics::Sync) { Update::Sync } else { Update::Async };
    let settings = args.sweeps.settings(update, args.temperature.unwrap_or(0.0), session)?;

    let (memory, given, catalog);
    let subject = match Model::load(&args.model, session.memory_limit())? {
        Model::Memory(stored, about) => {
            (memory, catalog) = (stored, about);
            Subject { network: memory.network(), memory: Some(&memory), catalog: &catalog }
        }
        Model::Network(matrix) => {
            (catalog, given) = (
                Catalog { coding: matrix.coding(), ..Catalog::default() },
                AnyNetwork::Matrix(matrix),
            );
            Subject { network: &given, memory: None, catalog: &catalog }
        }
        Model::Softmax(memory, catalog) => {
            refuse_flags(
                &[discrete_flags.as_slice(), &[("--update ode", ode)]].concat(),
                "on a softmax memory",
            )?;
            let results = real::Real::run(
                &memory,
                &catalog,
                source,
                &args.preparation,
                settings.limits(),
                session,
            )?;
            return results.finish(&args.output, &inputs, session);
        }
        Model::Bam(..) => {
            bail!("{}: this is a two-layer memory; use `hop bam recall`", args.model.display())
        }
    };
    if ode {
        Continuous::run(
            subject,
            source,
            &args.preparation,
            &args.circuit,
            args.sweeps.sweeps,
            session,
        )?
        .finish(&args.output, &inputs, session)
    } else {
        Discrete::run(subject, subject.cues(source, &args.preparation, session)?, settings)?.finish(
            &args.output,
            &inputs,
            session,
        )
    }
}
