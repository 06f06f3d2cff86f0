//! `hop states`.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use hop_core::{AnyNetwork, Patterns, with_network};
use hop_dynamics::analysis::classify;
use hop_dynamics::analysis::states::{Attractor, Census, StateSpace};
use hop_dynamics::{Tie, Update};
use hop_io::Model;
use serde_json::{Map, Value, json};

use crate::args::{Plot, TIES, UPDATES, named, text_path};
use crate::plot::{Chart, Figure, Series, Style};
use crate::session::{Exit, Report, Session, check_outputs, timed};
use crate::text::{count, number, percent, table};

/// The most neurons for which states are listed: in the table and the plot, and in JSON and DOT.
const SHOWN_NEURONS: usize = 6;
const LISTED_NEURONS: usize = 16;

/// The most states of one attractor that are named in the JSON above [`LISTED_NEURONS`].
const LISTED_MEMBERS: usize = 1 << 16;
const BYTES_PER_STATE: u64 = 24;

/// List every state of a small network, with its attractors and their basins
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop states net.hop --tie low --plot states.svg")]
pub struct Args {
    /// A model of up to 24 neurons
    model: PathBuf,
    /// How neurons are updated; async picks one at random
    #[arg(long, default_value = "async", value_parser = named::<Update>(UPDATES))]
    update: Update,
    /// What a neuron does when its field is zero
    #[arg(long, default_value = "keep", value_parser = named::<Tie>(TIES))]
    tie: Tie,
    /// Write the transitions for Graphviz (up to 16 neurons)
    #[arg(long, value_name = "FILE", value_parser = text_path)]
    dot: Option<PathBuf>,
    #[command(flatten)]
    plot: Plot,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    check_outputs([&args.model], args.dot.iter().chain(&args.plot.path))?;
    let (network, stored) = match Model::load(&args.model, session.memory_limit())? {
        Model::Memory(memory, catalog) => {
            (memory.network().clone(), Some((memory.patterns().clone(), catalog.labels)))
        }
        Model::Network(matrix) => (AnyNetwork::Matrix(matrix), None),
        _ => {
            bail!("{}: states are listed for one-layer networks of bits only", args.model.display())
        }
    };
    let neurons = network.neurons();
    ensure!(
        args.dot.is_none() || neurons <= LISTED_NEURONS,
        "--dot draws up to {LISTED_NEURONS} neurons, and the model has {neurons}"
    );
    session.memory_limit().allow("a list of all states", BYTES_PER_STATE << neurons.min(24))?;
    let map = StateMap::new(&network, stored, args.update, args.tie)
        .with_context(|| args.model.display().to_string())?;
    if let Some(path) = &args.dot {
        hop_io::write_bytes(path, map.dot())?;
    }
    if let Some(path) = &args.plot.path {
        map.figure().save(path)?;
    }
    session.report(&map)
}

pub struct StateMap {
    space: StateSpace,
    census: Census,
    stored: Option<(Patterns, Vec<String>)>,
    seconds: f64,
}

impl StateMap {
    pub fn new(
        network: &AnyNetwork,
        stored: Option<(Patterns, Vec<String>)>,
        update: Update,
        tie: Tie,
    ) -> Result<Self> {
        let ((census, space), seconds) = timed(|| {
            with_network!(network, network => StateSpace::new(network, update, tie))
                .map(|space| (space.attractors(), space))
        })?;
        Ok(Self { space, census, stored, seconds })
    }

    fn name(&self, state: u32) -> String {
        self.space.state(state).to_string()
    }

    fn energy(&self, state: u32) -> f64 {
        self.space.energies()[state as usize]
    }

    fn states(&self) -> std::ops::Range<u32> {
        0..self.space.energies().len() as u32
    }

    fn attracting(&self) -> HashSet<u32> {
        self.census
            .attractors
            .iter()
            .flat_map(|attractor| attractor.states.iter().copied())
            .collect()
    }

    fn probability(&self, probability: f64) -> String {
        let neurons = self.space.neurons();
        if probability == 1.0 {
            "1".into()
        } else {
            format!("{}/{neurons}", (probability * neurons as f64).round())
        }
    }

    fn kind(&self, attractor: &Attractor) -> String {
        let class = |(patterns, labels): &(Patterns, Vec<String>)| {
            let class = classify(patterns, &self.space.state(attractor.states[0])).ok()?;
            Some(if class.overlap.abs() == 1.0 {
                format!("{} {}", class.outcome, labels[class.nearest])
            } else {
                class.outcome.to_string()
            })
        };
        match attractor.states.len() {
            1 => self.stored.as_ref().and_then(class).unwrap_or("fixed point".into()),
            length => format!("{length}-cycle"),
        }
    }

    fn dot(&self) -> String {
        let attracting = self.attracting();
        let mut dot = String::from("digraph states {\n  node [shape=box, style=rounded];\n");
        for state in self.states() {
            let (name, border) = (
                self.name(state),
                if attracting.contains(&state) { ", peripheries=2" } else { "" },
            );
            dot += &format!(
                "  \"{name}\" [label=\"{name}\\nE = {}\"{border}];\n",
                number(self.energy(state))
            );
            for (next, probability) in self.space.transitions(state) {
                dot += &format!(
                    "  \"{name}\" -> \"{}\" [label=\"{}\"];\n",
                    self.name(next),
                    self.probability(probability)
                );
            }
        }
        dot + "}\n"
    }

    pub fn figure(&self) -> Figure {
        if self.space.neurons() <= SHOWN_NEURONS {
            return Figure::default().below(self.diagram());
        }
        let energies = self.space.energies();
        let (low, high) = energies
            .iter()
            .fold((f64::MAX, f64::MIN), |(low, high), &energy| (low.min(energy), high.max(energy)));
        let width = ((high - low) / 30.0).max(f64::MIN_POSITIVE);
        let mut bins = [0.0; 31];
        energies.iter().for_each(|energy| bins[((energy - low) / width).round() as usize] += 1.0);
        let density = (0..)
            .zip(bins)
            .filter(|&(_, states)| states > 0.0)
            .map(|(bin, states)| (low + f64::from(bin) * width, states));
        let basins =
            self.census.attractors.iter().take(2000).map(|attractor| {
                (attractor.energy, attractor.basin as f64 / energies.len() as f64)
            });
        Figure::default()
            .below(Chart::new(
                "States by energy",
                ["energy", "states"],
                [Series::new("", Style::Marked, 0, density)],
            ))
            .beside(Chart::new(
                "Attractors",
                ["energy", "share of states that can reach it"],
                [Series::new("", Style::Dots, 1, basins)],
            ))
    }

    /// Each state at the height of its energy, with an arrow for each move.
    fn diagram(&self) -> Chart {
        let mut levels: BTreeMap<String, Vec<u32>> = BTreeMap::new();
        self.states()
            .for_each(|state| levels.entry(number(self.energy(state))).or_default().push(state));
        let place = |state: u32| {
            let level = &levels[&number(self.energy(state))];
            let slot = level.iter().position(|&other| other == state).unwrap_or(0) as f64;
            // An irrational shift for each level keeps arrows from running through other states.
            let shift = 0.15 + 0.7 * (f64::from(level[0]) * 0.618).fract();
            ((slot + shift) / level.len() as f64, self.energy(state))
        };
        let attracting = self.attracting();
        let dots = |name, colour, wanted| {
            Series::new(
                name,
                Style::Dots,
                colour,
                self.states().filter(|state| attracting.contains(state) == wanted).map(place),
            )
        };
        let moves = |state| {
            self.space
                .transitions(state)
                .into_iter()
                .filter(move |&(next, _)| next != state)
                .map(move |(next, _)| (state, next))
        };
        Chart {
            ranges: [Some(0.0..1.05), None],
            notes: self.states().map(|state| (place(state), self.name(state))).collect(),
            arrows: self
                .states()
                .flat_map(moves)
                .map(|(from, to)| (place(from), place(to)))
                .collect(),
            ..Chart::new(
                match self.space.update() {
                    Update::Sync => "States by energy, and the moves between them".into(),
                    Update::Async => format!(
                        "States by energy. Each move has probability {}; otherwise the state stays",
                        self.probability(1.0 / self.space.neurons() as f64)
                    ),
                },
                ["", "energy"],
                [dots("transient", 0, false), dots("attractor", 1, true)],
            )
        }
    }
}

impl Report for StateMap {
    fn text(&self) -> String {
        let mut text = String::new();
        if self.space.neurons() <= SHOWN_NEURONS {
            let row = |state| {
                let next = self.space.transitions(state).into_iter().map(|(next, chance)| {
                    format!("{} ({})", self.name(next), self.probability(chance))
                });
                vec![
                    self.name(state),
                    number(self.energy(state)),
                    next.collect::<Vec<_>>().join(", "),
                ]
            };
            text = table(&["state", "energy", "next (probability)"], self.states().map(row)) + "\n";
        }
        let row = |attractor: &Attractor| {
            let names: Vec<String> =
                attractor.states.iter().take(4).map(|&state| self.name(state)).collect();
            let names = names.join(" ") + if attractor.states.len() > 4 { " …" } else { "" };
            let share = attractor.basin as f64 / self.states().len() as f64;
            vec![
                names,
                self.kind(attractor),
                number(attractor.energy),
                attractor.basin.to_string(),
                percent(share),
            ]
        };
        text += &table(
            &["attractor", "kind", "energy", "basin", "share"],
            self.census.attractors.iter().map(row),
        );
        let listed = self.census.attractors.len();
        let rest = if listed < self.census.count {
            format!("; basins are counted for the lowest {listed}")
        } else {
            String::new()
        };
        text + &format!(
            "{} and {}{rest}\n",
            count(self.states().len(), "state"),
            count(self.census.count, "attractor")
        )
    }

    fn json(&self) -> impl serde::Serialize {
        let attractor = |attractor: &Attractor| {
            let states: Vec<String> = attractor
                .states
                .iter()
                .take(LISTED_MEMBERS)
                .map(|&state| self.name(state))
                .collect();
            json!({ "states": states, "size": attractor.states.len(), "basin": attractor.basin, "energy": attractor.energy })
        };
        let state = |state| {
            let next: Map<String, Value> = self
                .space
                .transitions(state)
                .into_iter()
                .map(|(next, chance)| (self.name(next), chance.into()))
                .collect();
            json!({ "state": self.name(state), "energy": self.energy(state), "next": next })
        };
        let mut document = json!({ "neurons": self.space.neurons(), "attractor_count": self.census.count, "seconds": self.seconds });
        document["attractors"] = self.census.attractors.iter().map(attractor).collect();
        if self.space.neurons() <= LISTED_NEURONS {
            document["states"] = self.states().map(state).collect();
        }
        document
    }
}
