//! `hop qap`.

use std::path::PathBuf;

use anyhow::Result;
use hop_io::qap::{Plant, read_assignment, read_matrices, read_qaplib, write_assignment};
use hop_opt::qap::{Settings, Solution, solve};
use serde::Serialize;
use serde_json::json;

use super::search::{SearchArgs, ending, json_number, shown};
use crate::args::{Reading, solution_path};
use crate::session::{Exit, Fact, Job, Report, Session};
use crate::text::duration;

/// Give each facility a location, so that the sum of flow times distance is least
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hop qap flows.csv distances.csv --time 1s")]
pub struct Args {
    /// A QAPLIB file, or the flows between facilities, as a matrix or a list of from,to,flow
    file: PathBuf,
    /// The distances between locations, if the first file holds only flows
    distance: Option<PathBuf>,
    /// Sweeps for all the runs together
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = clap::value_parser!(u64).range(1..))]
    sweeps: Option<u64>,
    /// Stop once the cost is this low
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    target: Option<f64>,
    /// Improve this assignment, as -o writes it or as a table of facility,location
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// Write each facility's location, from 1; with one a line, or as .npy
    #[arg(short, long, value_name = "OUT", value_parser = solution_path)]
    output: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let inputs = [&args.file].into_iter().chain(&args.distance).chain(&args.start);
    session.check_outputs(inputs, args.output.iter().chain(args.search.outputs()))?;
    let plant = args.reading.read(session, |reader| match &args.distance {
        Some(distance) => Ok(read_matrices(&args.file, distance, reader)?),
        None => Ok(read_qaplib(&args.file, reader)?),
    })?;
    let instance = &plant.instance;
    let start = args
        .start
        .as_ref()
        .map(|path| read_assignment(path, &plant, session.reader()))
        .transpose()?;

    let budget = args.search.budget(args.sweeps);
    let settings = Settings { budget, target: args.target, start, seed: session.seed() };
    let job = Job::Search { value_name: "cost" };
    let (solution, seconds) =
        session.watch(job, |observer| solve(instance, &settings, observer))?;

    session.save(args.output.as_deref(), |path| write_assignment(path, &solution.assignment));
    let figure = || hop_plot::qap::figure(&plant, &solution, seconds);
    args.search.save("cost", &solution.history, figure, session);
    session.report(&Solved { plant: &plant, solution, seconds, has_target: args.target.is_some() })
}

struct Solved<'a> {
    plant: &'a Plant,
    solution: Solution,
    seconds: f64,
    has_target: bool,
}

impl Solved<'_> {
    fn assignment_line(&self) -> String {
        let Plant { facilities, locations, .. } = self.plant;
        let name = |names: &Option<Vec<String>>, index: usize| match names {
            Some(names) => names[index].clone(),
            None => (index + 1).to_string(),
        };
        let mut parts = Vec::new();
        let has_names = facilities.is_some() || locations.is_some();
        for (facility, &location) in self.solution.assignment.iter().enumerate() {
            let place = name(locations, location);
            parts.push(if has_names {
                format!("{} at {place}", name(facilities, facility))
            } else {
                place
            });
        }
        parts.join(if has_names { ", " } else { " " })
    }
}

impl Report for Solved<'_> {
    fn facts(&self) -> Vec<Fact> {
        vec![
            ("facilities", self.plant.instance.size().to_string()),
            ("search", duration(self.seconds) + ending(self.solution.stop, self.has_target)),
            ("cost", shown(self.solution.cost)),
            ("assignment", self.assignment_line()),
        ]
    }

    fn json(&self) -> impl Serialize {
        let assignment: Vec<usize> =
            self.solution.assignment.iter().map(|location| location + 1).collect();
        json!({
            "cost": json_number(self.solution.cost),
            "assignment": assignment,
            "stop": self.solution.stop,
            "seconds": self.seconds,
            "facilities": self.plant.facilities,
            "locations": self.plant.locations,
        })
    }
}
