//! Solving or scoring a tour.

use std::borrow::Cow;
use std::path::Path;

use anyhow::anyhow;
use hop_io::Reader;
use hop_io::tsp::{Cities, read_tour, write_tour};
use hop_opt::tsp::{
    Constants, MethodKind, MethodOptions, Settings, Solution, Tour, bytes_to_solve, score, solve,
};
use hop_plot::{Figure, tsp as plot};
use pyo3::prelude::*;

use super::cities::{Source, cities};
use super::exports::Exports;
use crate::answer::{Answer, Solved};
use crate::error::{Result, require};
use crate::job::Job;
use crate::keywords::Keywords;
use crate::outputs::Plain;
use crate::reading::{OrFile, Read};

/// The arguments of a search, which scoring has no use for.
const FOR_SEARCH: &[&str] =
    &["method", "rounds", "runs", "start", "time", "target", "cooling_steps", "update", "preset"];

/// No picture has room for the names of more cities than this.
const MOST_NUMBERED: usize = 500;

#[derive(IntoPyObject)]
pub struct Outcome {
    solution: Plain<Solution>,
    method: Plain<Option<MethodKind>>,
    /// The name of each city, by its index.
    names: Option<Vec<String>>,
    /// The constant term of the exported QUBO.
    offset: Option<f64>,
    seconds: f64,
    notes: Vec<String>,
    answer: Answer,
}

struct Toured {
    cities: Cities,
    /// None for a tour that was only scored.
    settings: Option<Settings>,
    solution: Solution,
    seconds: f64,
}

#[pyfunction]
pub fn tsp(source: Source<'_>, keywords: Keywords<'_>) -> Result<Outcome> {
    let exports = Exports::from(&keywords)?;
    let options = method_options(&keywords, exports.any())?;
    let scored = keywords.or_file("score")?;
    if scored.is_some() {
        keywords.refuse(FOR_SEARCH, "with score")?;
        require(
            exports.any() || options.constants.is_none(),
            "penalties has no effect with score",
        )?;
    }
    let start = keywords.or_file("start")?;
    let settings = Settings {
        method: options.method()?,
        budget: keywords.budget("rounds")?,
        runs: keywords.get("runs")?,
        start: None,
        target: keywords.get("target")?,
        seed: keywords.or_default("seed")?,
    };
    let Read { contents: cities, notes } = cities(source, &keywords)?;
    let job = Job::from(&keywords)?;
    let limit = job.limit;

    let (cities, offset) = job.run(move |_| {
        let offset = exports.write(&cities.instance, options.export_constants(), limit)?;
        Ok((cities, offset))
    })?;
    let ((cities, settings, solution), seconds) = job.time(move |observer| {
        let tour =
            |order: OrFile<Tour>| order.read(|path| read_tour(path, &cities, &Reader::new(limit)));
        if let Some(scored) = scored {
            let solution = score(&cities.instance, tour(scored)?)?;
            return Ok((cities, None, solution));
        }
        limit.allow(
            "a tour of this many cities",
            bytes_to_solve(&cities.instance, settings.method),
        )?;
        let settings = Settings { start: start.map(tour).transpose()?, ..settings };
        let solution = solve(&cities.instance, &settings, observer)?;
        Ok((cities, Some(settings), solution))
    })?;
    Ok(Outcome {
        solution: Plain(solution.clone()),
        method: Plain(settings.as_ref().map(|settings| settings.method.kind())),
        names: cities.names.clone(),
        offset,
        seconds,
        notes,
        answer: Answer::new(Toured { cities, settings, solution, seconds }),
    })
}

fn method_options(keywords: &Keywords<'_>, exporting: bool) -> Result<MethodOptions> {
    let preset = keywords.parse::<String>("preset")?;
    let constants = match (keywords.get::<[f64; 4]>("penalties")?, preset.as_deref()) {
        (penalties, None) => penalties.map(|weights| Constants::Given(weights.into())),
        (None, Some("1985")) => Some(Constants::Of1985),
        _ => return Err(anyhow!("the one preset is 1985, and it has its own penalties").into()),
    };
    Ok(MethodOptions {
        kind: keywords.get("method")?,
        constants,
        cooling_steps: keywords.get("cooling_steps")?,
        update: keywords.get("update")?,
        cooled: keywords.or_default("cool")?,
        exporting,
    })
}

impl Toured {
    /// A picture calls a city with no name by its index, where the command would count from 1.
    fn draw(
        &self,
        draw: impl FnOnce(&plot::Solved<'_>) -> anyhow::Result<Figure>,
    ) -> anyhow::Result<Figure> {
        let Self { cities, settings, solution, seconds } = self;
        let mut cities = Cow::Borrowed(cities);
        let count = cities.instance.cities();
        if cities.names.is_none() && count <= MOST_NUMBERED {
            cities.to_mut().names = Some((0..count).map(|index| index.to_string()).collect());
        }
        draw(&plot::Solved {
            cities: &cities,
            settings: settings.as_ref(),
            solution,
            seconds: *seconds,
        })
    }
}

impl Solved for Toured {
    fn figure(&self) -> anyhow::Result<Figure> {
        self.draw(|solved| solved.figure())
    }

    fn animation(&self) -> anyhow::Result<Figure> {
        self.draw(|solved| solved.animation())
    }

    fn save(&self, path: &Path) -> Result<()> {
        let tour =
            self.solution.tour.as_ref().ok_or_else(|| anyhow!("there is no tour to save"))?;
        Ok(write_tour(path, &self.cities, tour)?)
    }
}
