//! `hop demo`: each model on built-in data.

use anyhow::Result;
use clap::ValueEnum;
use hop_io::tsp::Cities;
use hop_memory::{
    Activation, Catalog, CircuitSettings, Coding, Collection, Cues, Dynamics, Form, Matrix, Model,
    Pairing, Patterns, Random, RecallSettings, Side, Size, State, StoreSettings, Tie, Update,
    Updates, unobserved,
};
use hop_opt::{constrained, quadratic, tsp};
use hop_plot::{Figure, recall, states};
use ndarray::array;
use serde_json::{Value, json};

use super::constrained::puzzles::{self, MOST_WEIGHT};
use super::recall::RecallReport;
use super::states::StatesReport;
use crate::args::Plot;
use crate::session::{Exit, Prepared, Report, Session, render};

/// The pixels on a side of a built-in picture, so that four of them fit in the terminal.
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
    /// The most worth that fits in a knapsack
    Knapsack,
    /// South America in four colours
    Colouring,
    /// A Sudoku
    Sudoku,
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
            text: format!("{introduction}\n\n{}", render(report, None)),
            json: serde_json::to_value(report.json())?,
            figure,
        })
    }

    fn storing(&self) -> StoreSettings {
        StoreSettings { seed: self.session.seed(), ..StoreSettings::default() }
    }

    fn recalling(&self) -> RecallSettings {
        RecallSettings { seed: self.session.seed(), ..RecallSettings::default() }
    }

    fn recall(
        &self,
        introduction: &str,
        model: &Model,
        cues: Cues,
        settings: &RecallSettings,
    ) -> Result<Scene> {
        let report = RecallReport::run(model.prepare(cues, settings)?, self.session)?;
        self.scene(introduction, &report, || Ok(recall::figure(&report.results)))
    }

    fn memory(&self) -> Result<Scene> {
        let model = Model::store(shapes()?, &self.storing(), &unobserved)?.model;
        let introduction = format!(
            "Memory: four pictures are stored with the {} rule, and come back from 20% noise.",
            model.rule().expect("stored patterns have a rule")
        );
        let settings = RecallSettings { noise: Some(0.2), ..self.recalling() };
        self.recall(&introduction, &model, Cues::Stored, &settings)
    }

    fn states(&self) -> Result<Scene> {
        let weights = array![[0., 1., 2.], [1., 0., -3.], [2., -3., 0.]];
        let thresholds = array![-5., 0., 3.];
        let network =
            Matrix::new(weights.view(), Coding::Binary)?.with_thresholds(thresholds.view())?;
        let report =
            StatesReport::new(&Model::Network(network), Update::Async, Tie::Low, self.session)?;
        let introduction = "States: three binary neurons with w12 = 1, w13 = 2, w23 = -3 and thresholds -5, 0, 3.\nOne neuron is updated at a time, and a tie goes low. The energy never rises.";
        self.scene(introduction, &report, || Ok(states::figure(&report.map)))
    }

    fn ode(&self) -> Result<Scene> {
        let model =
            Model::Network(Matrix::new(array![[0., 1.], [1., 0.]].view(), Coding::Bipolar)?);
        let starts = [(0.9, -0.6), (-0.9, 0.6), (-0.7, 0.9), (0.7, -0.9), (0.9, 0.4), (-0.4, -0.9)];
        let cues = starts.into_iter().map(|(a, b)| (format!("{a},{b}"), array![a, b])).collect();
        let settings = RecallSettings {
            updates: Updates { update: Some(Dynamics::Ode), ..Updates::default() },
            circuit: CircuitSettings {
                activation: Some(Activation::Atan),
                gain: Some(1.4),
                ..CircuitSettings::default()
            },
            ..self.recalling()
        };
        let introduction = "The continuous network: two neurons excite each other at gain 1.4, and settle in one of two valleys.";
        self.recall(introduction, &model, Cues::Outputs(cues), &settings)
    }

    fn bam(&self) -> Result<Scene> {
        let names = Collection::from_words(SHAPES.map(|(name, _)| name))?;
        let model = Model::store_pairs(
            shapes()?,
            names,
            &Pairing::ByPosition,
            &self.storing(),
            &unobserved,
        )?
        .model;
        let introduction = "Bidirectional memory: pictures with 15% noise recall their names.";
        let noisy = RecallSettings { noise: Some(0.15), ..self.recalling() };
        let mut scene = self.recall(introduction, &model, Cues::Stored, &noisy)?;

        let from_names = RecallSettings { side: Some(Side::Y), ..self.recalling() };
        let backward =
            RecallReport::run(model.prepare(Cues::Word("hea".into()), &from_names)?, self.session)?;
        scene.text += &format!("\nThe start of a name recalls its picture.\n\n{}", backward.text());
        Ok(scene)
    }

    fn tsp(&self) -> Result<Scene> {
        let map = ndarray::arr2(&TEN_CITIES);
        let instance = tsp::Instance::from_points(map.view(), tsp::Metric::Euclidean)?;
        let names = Some(('A'..='J').map(String::from).collect());
        let cities = Cities {
            names,
            map: Some(map),
            ..Cities::new("Hopfield and Tank", "plane coordinates", instance)
        };
        let solved = super::tsp::Solved::new(
            &cities,
            tsp::Settings { seed: self.session.seed(), ..Default::default() },
            self.session,
        )?;
        self.scene(
            "The travelling salesman: a neuron for each city at each stop, annealed into a tour.",
            &solved,
            || solved.plotted().figure(),
        )
    }

    fn max_cut(&self) -> Result<Scene> {
        let side = 20;
        let mut random = Random::new(0);
        let mut edges = Vec::new();
        for node in 0..side * side {
            let right = node / side * side + (node + 1) % side;
            let below = (node + side) % (side * side);
            for neighbour in [right, below] {
                edges.push((node, neighbour, [-1.0, 1.0][random.below(2)]));
            }
        }
        let model = quadratic::Model::max_cut(side * side, edges)?;
        let settings = quadratic::Settings {
            budget: hop_opt::Budget::Steps(1000),
            seed: self.session.seed(),
            ..Default::default()
        };
        let names = hop_io::quadratic::Names::Counted(0..side * side);
        let kind = super::quadratic::Kind::Graph(hop_io::quadratic::GraphFormat::Edges);
        let problem = super::quadratic::Problem { model: &model, names: &names, kind };
        let solved = super::quadratic::Solved::by_search(problem, &settings, self.session)?;
        let introduction = "Max-Cut: a 20 × 20 torus with random weights of ±1 is split so that the edges across weigh the most.";
        self.scene(introduction, &solved, || Ok(solved.figure()))
    }

    /// `introduce` is given the solution.
    fn constrained(
        &self,
        problem: &constrained::Problem,
        introduce: fn(&[i64]) -> String,
    ) -> Result<Scene> {
        let settings = constrained::Settings { seed: self.session.seed(), ..Default::default() };
        let solved = super::constrained::Solved::new(problem, &settings, self.session)?;
        self.scene(&introduce(&solved.solution.values), &solved, || solved.figure())
    }

    fn show(&self, topic: Topic) -> Result<Scene> {
        match topic {
            Topic::Memory => self.memory(),
            Topic::States => self.states(),
            Topic::Ode => self.ode(),
            Topic::Bam => self.bam(),
            Topic::Tsp => self.tsp(),
            Topic::Maxcut => self.max_cut(),
            Topic::Knapsack => self.constrained(&puzzles::knapsack()?, |_| {
                format!("Knapsack: of eight things, pack those worth most, up to a weight of {MOST_WEIGHT}.")
            }),
            Topic::Colouring => self.constrained(&puzzles::colouring()?, |_| {
                "Colouring: each country of South America takes one of four colours, unlike its neighbours.".into()
            }),
            Topic::Sudoku => self.constrained(&puzzles::sudoku()?, |values| {
                format!("Sudoku: a neuron for each digit in each cell.{}", puzzles::sudoku_grids(values))
            }),
        }
    }

    fn tour(&self) -> Result<Scene> {
        let memory = self.memory()?;
        let tsp = self.tsp()?;
        let more = "More: hop demo states | ode | bam | maxcut | knapsack | colouring | sudoku\nAdd --plot demo.png for a picture. Your own data: hop --help";
        let text = format!("{}\n{}\n{more}\n", memory.text, tsp.text);
        Ok(Scene {
            text,
            json: json!({ "memory": memory.json, "tsp": tsp.json }),
            figure: memory.figure,
        })
    }
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    session.check_outputs([], &args.plot.path)?;
    let stage = Stage { session, plotted: args.plot.path.is_some() };
    let scene = args.topic.map_or_else(|| stage.tour(), |topic| stage.show(topic))?;
    if let Some(figure) = scene.figure {
        args.plot.save(session, || Ok(figure));
    }
    session.report(&Prepared { text: scene.text, facts: Vec::new(), json: scene.json })
}

fn shapes() -> Result<Collection> {
    let coordinate = |place: u32| f64::from(2 * place + 1) / f64::from(SIDE) - 1.0;
    let draw = |(_, is_inside): Shape| -> State {
        let ink = |pixel| is_inside(coordinate(pixel % SIDE), -coordinate(pixel / SIDE));
        (0..SIDE * SIDE).map(ink).collect()
    };
    let catalog = Catalog {
        labels: SHAPES.map(|(name, _)| name.into()).into(),
        form: Form::Image { size: Size { width: SIDE, height: SIDE }, resize: false },
        ..Catalog::default()
    };
    Ok(Collection::from_bits(Patterns::new(SHAPES.map(draw))?, catalog)?)
}
