//! `hop bam recall`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::ArgGroup;
use hop_bam::{Bam, PairRecall, Side};
use hop_core::{Cue, State};
use hop_dynamics::{Settings, Update};
use hop_io::Model;
use hop_io::patterns::{self, Catalog, Form};

use crate::args::{Sweeps, UPDATES, named};
use crate::commands::recall::{
    CueArgs, Frame, OutputArgs, Results, Row, Run, Source, Values, levels, overlaps,
};
use crate::picture::Picture;
use crate::session::{Exit, Session, timed};

/// Recall the other side of a pair
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop bam recall pairs.hop --x letters/A.pbm --noise 0.1", group(ArgGroup::new("cue").required(true)))]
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
    /// How the neurons of a layer are updated
    #[arg(long, default_value = "async", value_parser = named::<Update>(UPDATES))]
    update: Update,
    #[command(flatten)]
    sweeps: Sweeps,
    #[command(flatten)]
    preparation: CueArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let inputs: Vec<_> = [&args.model]
        .into_iter()
        .chain(&args.x)
        .chain(&args.y)
        .chain(&args.preparation.mask)
        .cloned()
        .collect();
    args.output.check(&inputs)?;
    let Model::Bam(bam, catalogs) = Model::load(&args.model, session.memory_limit())? else {
        bail!("{}: this is not a two-layer memory; use `hop recall`", args.model.display());
    };
    let from_y = args.x.is_empty() && args.x_word.is_none() && args.x_state.is_none();
    let side = if from_y { Side::Y } else { Side::X };
    let (source, suffix) =
        match (side.pick(&args.x_word, &args.y_word), side.pick(&args.x_state, &args.y_state)) {
            (Some(word), _) => (Source::Word(word), "-word"),
            (_, Some(state)) => (Source::Typed(state), "-state"),
            _ => (Source::Files(side.pick(&args.x, &args.y)), ""),
        };
    let read = |side: Side| {
        args.preparation.bits(
            source,
            None,
            &catalogs[side as usize],
            bam.patterns(side).neurons(),
            session,
        )
    };
    let other = side.other();
    let fits_other = || match source {
        Source::Word(word) if catalogs[side as usize].form == Form::Words => {
            catalogs[other as usize].labels.iter().any(|label| label.starts_with(word))
        }
        _ => read(other).is_ok(),
    };
    let cues = read(side).map_err(|error| {
error.context(if fits_other() {
let flag = other.pick("--x", "--y");
format!("the cue is for the wrong side: it fits {other}, so give it with {flag}{suffix}; for {side}")
} else {
format!("the {side} cue")
})
})?;
    Pairs::run(&bam, &catalogs, side, cues, args.sweeps.settings(args.update, 0.0, session)?)?
        .finish(&args.output, &inputs, session)
}

/// Runs from one side. The end state is the other layer.
pub struct Pairs<'a> {
    bam: &'a Bam,
    catalogs: &'a [Catalog; 2],
    side: Side,
    cues: Vec<Cue>,
    settings: Settings,
    ends: Vec<PairRecall>,
}

impl<'a> Pairs<'a> {
    pub fn run(
        bam: &'a Bam,
        catalogs: &'a [Catalog; 2],
        side: Side,
        cues: Vec<(String, Cue)>,
        settings: Settings,
    ) -> Result<Results<Self>> {
        let (labels, cues): (Vec<_>, Vec<_>) = cues.into_iter().unzip();
        let (ends, seconds) = timed(|| bam.recall_batch(side, &cues, &settings))?;
        let answers = &catalogs[side.other() as usize];
        let row = |(label, end): (&String, &PairRecall)| {
            Ok(Row { period: end.period, ..Row::new(label, end.stop, end.energy, end.sweeps) }
                .classed(bam.classify(end)?, answers)
                .spelling(end.layer(side.other()), answers.form))
        };
        let rows = labels.iter().zip(&ends).map(row).collect::<Result<_>>()?;
        Ok(Results::new(Self { bam, catalogs, side, cues, settings, ends }, rows, seconds))
    }

    fn answers(&self) -> &Catalog {
        &self.catalogs[self.side.other() as usize]
    }

    fn answer(&self, cue: usize) -> &State {
        self.ends[cue].layer(self.side.other())
    }
}

impl Run for Pairs<'_> {
    fn form(&self) -> Form {
        self.answers().form
    }

    fn labels(&self) -> &[String] {
        &self.answers().labels
    }

    fn pictures(&self, cue: usize) -> [Picture; 2] {
        [
            Picture::of_spins(self.catalogs[self.side as usize].form, self.cues[cue].spins()),
            Picture::of_spins(self.form(), &self.answer(cue).clone().into()),
        ]
    }

    fn values(&self, cue: usize) -> Values {
        Values::Bits { state: self.answer(cue).to_array(self.answers().coding).to_vec() }
    }

    fn write(&self, path: &Path, labels: &[String]) -> Result<()> {
        let states: Vec<State> = (0..self.ends.len()).map(|cue| self.answer(cue).clone()).collect();
        Ok(patterns::write_states(path, labels, &states, self.answers())?)
    }

    fn replay(&self, cue: usize, watch: &mut dyn FnMut(Frame<'_>)) -> Result<()> {
        let split = self.bam.patterns(Side::X).neurons();
        let cued = self.side.pick(0..split, split..self.bam.pairs().neurons());
        self.bam.trace(
            self.side,
            &self.cues[cue],
            &self.settings,
            cue,
            |trip, spins, energy| {
                let picture = &|| {
                    Picture::of_spins(
                        self.catalogs[self.side as usize].form,
                        &spins.slice(cued.clone()),
                    )
                };
                watch(Frame {
                    time: trip as f64,
                    is_step: true,
                    energy,
                    overlaps: overlaps(self.bam.pairs(), spins),
                    values: &|| levels(spins, self.bam.coding()),
                    picture,
                });
            },
        )?;
        Ok(())
    }
}
