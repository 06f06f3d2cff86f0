//! `hop bam recall`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ArgGroup;
use hop_io::ModelFile;
use hop_memory::{Dynamics, Form, Model, RecallSettings, Side};

use crate::args::{Sweeps, UPDATES, named};
use crate::commands::recall::{CueArgs, OutputArgs, Source, prepare, prepare_both};
use crate::session::{Exit, Session};

/// Recall the other side of a pair, or a pair from parts of both sides
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop bam recall pairs.hop --x letters/A.pbm --noise 0.1", group(ArgGroup::new("cue").required(true).multiple(true)))]
#[command(group(ArgGroup::new("x_cue").args(["x", "x_word", "x_state"])))]
#[command(group(ArgGroup::new("y_cue").args(["y", "y_word", "y_state"])))]
pub struct Args {
    /// The model file
    model: PathBuf,
    /// Cues for the X side
    #[arg(long, value_name = "CUES", num_args = 1.., group = "cue")]
    x: Vec<PathBuf>,
    /// Cues for the Y side
    #[arg(long, value_name = "CUES", num_args = 1.., group = "cue")]
    y: Vec<PathBuf>,
    /// The start of a word on the X side
    #[arg(long, value_name = "TEXT", group = "cue")]
    x_word: Option<String>,
    /// The start of a word on the Y side
    #[arg(long, value_name = "TEXT", group = "cue")]
    y_word: Option<String>,
    /// A cue for the X side typed out, such as 01?0
    #[arg(long, value_name = "STATE", group = "cue", allow_hyphen_values = true)]
    x_state: Option<String>,
    /// A cue for the Y side typed out
    #[arg(long, value_name = "STATE", group = "cue", allow_hyphen_values = true)]
    y_state: Option<String>,
    /// How the neurons of a layer are updated [default: async]
    #[arg(long, value_parser = named::<Dynamics>(UPDATES))]
    update: Option<Dynamics>,
    #[command(flatten)]
    sweeps: Sweeps,
    #[command(flatten)]
    preparation: CueArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let mut inputs = vec![&args.model];
    inputs.extend(args.x.iter().chain(&args.y));
    inputs.extend(&args.preparation.mask);
    args.output.check(&inputs, session)?;

    let model = Model::load(&args.model, session.memory_limit())?;
    let name = args.model.display();
    ensure!(model.has_sides(), "{name}: this is not a two-layer memory; use `hop recall`");
    let settings = RecallSettings {
        updates: args.sweeps.updates(args.update),
        budget: args.sweeps.budget(),
        ..args.preparation.settings(session)
    };
    let x = Source::new(&args.x_word, &args.x_state, &args.x);
    let y = Source::new(&args.y_word, &args.y_state, &args.y);
    let (side, source) = match (x, y) {
        (Source::Stored, _) => (Side::Y, y),
        (_, Source::Stored) => (Side::X, x),
        _ => {
            let batch = prepare_both(&model, [x, y], &args.preparation, settings, session)?;
            return args.output.finish(batch, &inputs, session);
        }
    };
    let prepare_for = |side| {
        let settings = RecallSettings { side: Some(side), ..settings.clone() };
        prepare(&model, source, &args.preparation, settings, session)
    };
    let error = match prepare_for(side) {
        Ok(batch) => return args.output.finish(batch, &inputs, session),
        Err(error) => error,
    };

    // Any short word fits a layer of words, so between two such layers the stored words decide.
    let other = side.other();
    let fits_other = match source {
        Source::Word(word) if model.layer(Some(side))?.catalog().form == Form::Words => {
            model.layer(Some(other))?.catalog().labels.iter().any(|label| label.starts_with(word))
        }
        _ => prepare_for(other).is_ok(),
    };
    Err(error.context(if fits_other {
        wrong_side(side, source)
    } else {
        format!("the {side} cue")
    }))
}

fn wrong_side(side: Side, source: Source<'_>) -> String {
    let other = side.other();
    let flag = other.pick("--x", "--y");
    let suffix = match source {
        Source::Word(_) => "-word",
        Source::Typed(_) => "-state",
        Source::Stored | Source::Files(_) => "",
    };
    format!(
        "the cue is for the wrong side: it fits {other}, so give it with {flag}{suffix}; for {side}"
    )
}
