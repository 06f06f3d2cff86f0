//! A quadratic problem as it was read, and what a search or a sampler made of it.

use anyhow::Result;
use hop_io::quadratic::{Format, GraphFormat, Names};
use hop_opt::Coding;
use hop_opt::quadratic::{Found, Method, Model, SampleSettings, Settings, sample, solve};
use hop_plot::{Figure, quadratic as plot};
use serde::Serialize;

use crate::session::{Job, Session};

/// Which command read the problem, and in what format.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum Kind {
    Graph(GraphFormat),
    Qubo(Format),
}

#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub model: &'a Model,
    pub names: &'a Names,
    pub kind: Kind,
}

impl Problem<'_> {
    pub(super) fn value_name(self) -> &'static str {
        match self.kind {
            Kind::Graph(_) => "cut",
            Kind::Qubo(_) => "objective",
        }
    }

    /// How a solution is written: in the file's own variables, or as side 0 or 1 of a cut.
    pub(super) fn coding(self) -> Coding {
        match self.kind {
            Kind::Graph(_) => Coding::Binary,
            Kind::Qubo(_) => self.model.coding(),
        }
    }

    fn job(self) -> Job {
        Job::Search { value_name: self.value_name() }
    }
}

pub struct Solved<'a> {
    pub(super) problem: Problem<'a>,
    pub(super) found: Found,
    pub(super) has_target: bool,
    pub(super) seconds: f64,
    /// A solution that could not be saved is printed whole.
    pub(super) shows_whole_solution: bool,
}

impl<'a> Solved<'a> {
    pub fn by_search(problem: Problem<'a>, settings: &Settings, session: &Session) -> Result<Self> {
        let (solution, seconds) =
            session.watch(problem.job(), |observer| solve(problem.model, settings, observer))?;
        let found = Found::Best(solution);
        let has_target = settings.target.is_some();
        Ok(Self { problem, found, has_target, seconds, shows_whole_solution: false })
    }

    pub(super) fn by_sampling(
        problem: Problem<'a>,
        method: Option<Method>,
        settings: &SampleSettings,
        session: &Session,
    ) -> Result<Self> {
        let (drawn, seconds) = session
            .watch(problem.job(), |observer| sample(problem.model, method, settings, observer))?;
        let found = Found::Samples(drawn);
        Ok(Self { problem, found, has_target: false, seconds, shows_whole_solution: false })
    }

    pub fn figure(&self) -> Figure {
        let Problem { model, names, kind } = self.problem;
        let is_cut = matches!(kind, Kind::Graph(_));
        plot::Solved { model, names, is_cut, found: &self.found, seconds: self.seconds }.figure()
    }
}
