//! `hop demo`: each model on built-in data.

use anyhow::Result;
use clap::ValueEnum;
use hop_bam::{Bam, Side};
use hop_core::{AnyNetwork, Coding, Matrix, Patterns, Random, State};
use hop_dynamics::continuous::{Activation, Circuit, Integration};
use hop_dynamics::{Settings, Tie, Update, store_auto};
use hop_io::patterns::{Catalog, Form, Size, words};
use hop_io::tsp::Cities;
use hop_opt::{quadratic, tsp};
use ndarray::array;
use serde_json::{Value, json};

use super::bam::Pairs;
use super::recall::{Continuous, CueArgs, Discrete, Source, Subject};
use super::states::StateMap;
use crate::args::Plot;
use crate::plot::Figure;
use crate::session::{Exit, Report, Session, check_outputs};

const SIDE: u32 = 16;

/// Shapes on the square from -1 to 1, with y upwards.
type Shape = (&'static str, fn(f64, f64) -> bool);
const SHAPES: [Shape; 4] = [
    ("heart", |x, y| {
        (1.7 * x * x + 1.7 * (y + 0.1).powi(2) - 1.0).powi(3) < 3.8 * x * x * (y + 0.1).powi(3)
    }),
    ("ring", |x, y| (0.5..0.92).contains(&x.hypot(y))),
    ("cross", |x, y| (x.abs() - y.abs()).abs() < 0.3),
    ("arrow", |x, y| (y > -0.1 && x.abs() + y < 0.95) || (y <= 0.0 && x.abs() < 0.3)),
];

/// The cities of Hopfield and Tank's 1985 paper.
const TEN_CITIES: [[f64; 2]; 10] = [
    [0.4, 0.4439],
    [0.2439, 0.1463],
    [0.1707, 0.2293],
    [0.2293, 0.761],
    [0.5171, 0.9414],
    [0.8732, 0.6536],
    [0.6878, 0.5219],
    [0.8488, 0.3609],
    [0.6683, 0.2536],
    [0.6195, 0.2634],
];

/// See hop work, with no files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop demo memory --plot demo.png")]
pub struct Args {
    /// What to show [default: a short tour]
    topic: Option<Topic>,
    #[command(flatten)]
    plot: Plot,
}

#[derive(Clone, Copy, ValueEnum)]
enum Topic {
    /// Noisy pictures are repaired
    Memory,
    /// Every state of a three-neuron network
    States,
    /// Two continuous neurons settle
    Ode,
    /// Pictures recall their names
    Bam,
    /// The travelling salesman on Hopfield and Tank's ten cities
    Tsp,
    /// Max-Cut on a small spin glass
    Maxcut,
}

/// A demo's report in both forms, and its plot if one was asked for.
struct Scene {
    text: String,
    json: Value,
    figure: Option<Figure>,
}

struct Stage<'a> {
    session: &'a Session,
    plotted: bool,
}

impl Stage<'_> {
    fn scene(
        &self,
        introduction: &str,
        report: &impl Report,
        figure: impl FnOnce() -> Result<Figure>,
    ) -> Result<Scene> {
        let figure = self.plotted.then(figure).transpose()?;
        Ok(Scene {
            text: format!("{introduction}\n\n{}", report.text()),
            json: serde_json::to_value(report.json())?,
            figure,
        })
    }

    fn settings(&self) -> Settings {
        Settings { seed: self.session.seed(), ..Settings::default() }
    }

    fn memory(&self) -> Result<Scene> {
        let (patterns, catalog) = shapes()?;
        let (memory, _) = store_auto(patterns, self.session.seed())?;
        let subject =
            Subject { network: memory.network(), memory: Some(&memory), catalog: &catalog };
        let results = Discrete::run(
            subject,
            subject.cues(Source::Stored, &noise(0.2), self.session)?,
            self.settings(),
        )?;
        let introduction = format!(
            "Memory: four pictures are stored with the {} rule, and come back from 20% noise.",
            memory.rule()
        );
        self.scene(&introduction, &results, || results.figure())
    }

    fn states(&self) -> Result<Scene> {
        let weights =
            Matrix::new(array![[0., 1., 2.], [1., 0., -3.], [2., -3., 0.]].view(), Coding::Binary)?;
        let network = AnyNetwork::Matrix(weights.with_thresholds(array![-5., 0., 3.].view())?);
        let map = StateMap::new(&network, None, Update::Async, Tie::Low)?;
        let introduction = "States: three binary neurons with w12 = 1, w13 = 2, w23 = -3 and thresholds -5, 0, 3.\nOne neuron is updated at a time, and a tie goes low. The energy never rises.";
        self.scene(introduction, &map, || Ok(map.figure()))
    }

    fn ode(&self) -> Result<Scene> {
        let network =
            AnyNetwork::Matrix(Matrix::new(array![[0., 1.], [1., 0.]].view(), Coding::Bipolar)?);
        let circuit = Circuit::new(network.pairwise()?, Activation::Atan).with_gain(1.4)?;
        let starts = [(0.9, -0.6), (-0.9, 0.6), (-0.7, 0.9), (0.7, -0.9), (0.9, 0.4), (-0.4, -0.9)]
            .map(|(a, b)| (format!("{a},{b}"), array![a, b].into()));
        let catalog = Catalog::default();
        let results = Continuous::settle(
            Subject { network: &network, memory: None, catalog: &catalog },
            circuit,
            starts.into(),
            Integration::default(),
        )?;
        let introduction = "The continuous network: two neurons excite each other at gain 1.4, and settle in one of two valleys.";
        self.scene(introduction, &results, || results.figure())
    }

    fn bam(&self) -> Result<Scene> {
        let (pictures, catalog) = shapes()?;
        let (names, name_catalog) = words::patterns(catalog.labels.clone())?;
        let (bam, _) = Bam::store_auto(pictures, names, Coding::Bipolar, self.session.seed())?;
        let catalogs = [catalog, name_catalog];
        let recall = |side: Side, source, args: &CueArgs| {
            let patterns = bam.patterns(side);
            Pairs::run(
                &bam,
                &catalogs,
                side,
                args.bits(
                    source,
                    Some(patterns),
                    &catalogs[side as usize],
                    patterns.neurons(),
                    self.session,
                )?,
                self.settings(),
            )
        };
        let forward = recall(Side::X, Source::Stored, &noise(0.15))?;
        let mut scene = self.scene(
            "Bidirectional memory: pictures with 15% noise recall their names.",
            &forward,
            || forward.figure(),
        )?;
        scene.text += &format!(
            "\nThe start of a name recalls its picture.\n\n{}",
            recall(Side::Y, Source::Word("hea"), &CueArgs::default())?.text()
        );
        Ok(scene)
    }

    fn tsp(&self) -> Result<Scene> {
        let map = ndarray::arr2(&TEN_CITIES);
        let instance = tsp::Instance::from_points(map.view(), tsp::Metric::Euclidean)?;
        let names = Some(('A'..='J').map(String::from).collect());
        let cities = Cities {
            names,
            map: Some(map),
            ..Cities::new("Hopfield and Tank", "coordinates", instance)
        };
        let solved = super::tsp::Solved::new(
            &cities,
            tsp::Settings { seed: self.session.seed(), ..Default::default() },
            self.session,
        )?;
        self.scene(
            "The travelling salesman: a neuron for each city at each stop, annealed into a tour.",
            &solved,
            || solved.figure(),
        )
    }

    fn max_cut(&self) -> Result<Scene> {
        let (side, mut random) = (20, Random::new(0));
        let neighbours = |node: usize| {
            [(node, node / side * side + (node + 1) % side), (node, (node + side) % (side * side))]
        };
        let edges = (0..side * side)
            .flat_map(neighbours)
            .map(|(a, b)| (a, b, [-1.0, 1.0][random.below(2)]));
        let model = quadratic::Model::max_cut(side * side, edges)?;
        let settings = quadratic::Settings {
            budget: hop_opt::Budget::Steps(1000),
            seed: self.session.seed(),
            ..Default::default()
        };
        let solved = super::quadratic::Solved::new(
            &model,
            super::quadratic::Kind::Graph(hop_io::quadratic::GraphFormat::Edges),
            &settings,
            self.session,
        )?;
        self.scene("Max-Cut: a 20 × 20 torus with random weights of ±1 is split so that the edges across weigh the most.", &solved, || Ok(solved.figure()))
    }

    fn show(&self, topic: Topic) -> Result<Scene> {
        match topic {
            Topic::Memory => self.memory(),
            Topic::States => self.states(),
            Topic::Ode => self.ode(),
            Topic::Bam => self.bam(),
            Topic::Tsp => self.tsp(),
            Topic::Maxcut => self.max_cut(),
        }
    }

    fn tour(&self) -> Result<Scene> {
        let (memory, tsp) = (self.memory()?, self.tsp()?);
        let more = "More: hop demo states | ode | bam | maxcut. Add --plot demo.png for a picture.\nYour own data: hop --help";
        let text = format!("{}\n{}\n{more}\n", memory.text, tsp.text);
        Ok(Scene {
            text,
            json: json!({ "memory": memory.json, "tsp": tsp.json }),
            figure: memory.figure,
        })
    }
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    check_outputs([], &args.plot.path)?;
    let stage = Stage { session, plotted: args.plot.path.is_some() };
    let scene = args.topic.map_or_else(|| stage.tour(), |topic| stage.show(topic))?;
    if let Some((figure, path)) = scene.figure.zip(args.plot.path.as_ref()) {
        figure.save(path)?;
    }
    session.report(&(scene.text, scene.json))
}

fn noise(share: f64) -> CueArgs {
    CueArgs { noise: Some(share), ..CueArgs::default() }
}

fn shapes() -> Result<(Patterns, Catalog)> {
    let coordinate = |place: u32| f64::from(2 * place + 1) / f64::from(SIDE) - 1.0;
    let draw = |(_, inside): Shape| {
        State::from_iter(
            (0..SIDE * SIDE)
                .map(|pixel| inside(coordinate(pixel % SIDE), -coordinate(pixel / SIDE))),
        )
    };
    let form = Form::Image { size: Size { width: SIDE, height: SIDE }, resize: false };
    Ok((
        Patterns::new(SHAPES.map(draw))?,
        Catalog { labels: SHAPES.map(|(name, _)| name.into()).into(), form, ..Catalog::default() },
    ))
}
