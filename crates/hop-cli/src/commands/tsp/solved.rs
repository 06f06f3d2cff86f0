//! A solved or scored instance, from which the report and the plot are made.

use anyhow::Result;
use hop_io::tsp::Cities;
use hop_opt::tsp::{Settings, Solution, Tour, score, solve};

use crate::session::{Job, Session, timed};

pub struct Solved<'a> {
    pub(super) cities: &'a Cities,
    /// None for a tour that was only scored.
    pub(super) settings: Option<Settings>,
    pub(super) solution: Solution,
    pub(super) seconds: f64,
    /// The constant term of the exported QUBO, if there is one.
    pub(super) qubo_offset: Option<f64>,
    /// A tour that could not be saved is printed whole.
    pub(super) shows_whole_tour: bool,
}

impl<'a> Solved<'a> {
    pub fn new(cities: &'a Cities, settings: Settings, session: &Session) -> Result<Self> {
        let job = Job::Search { value_name: "length" };
        let (solution, seconds) =
            session.watch(job, |observer| solve(&cities.instance, &settings, observer))?;
        Ok(Self {
            cities,
            settings: Some(settings),
            solution,
            seconds,
            qubo_offset: None,
            shows_whole_tour: false,
        })
    }

    pub(super) fn scored(cities: &'a Cities, tour: Tour) -> Result<Self> {
        let (solution, seconds) = timed(|| score(&cities.instance, tour))?;
        Ok(Self {
            cities,
            settings: None,
            solution,
            seconds,
            qubo_offset: None,
            shows_whole_tour: false,
        })
    }

    pub fn plotted(&self) -> hop_plot::tsp::Solved<'_> {
        hop_plot::tsp::Solved {
            cities: self.cities,
            settings: self.settings.as_ref(),
            solution: &self.solution,
            seconds: self.seconds,
        }
    }
}
