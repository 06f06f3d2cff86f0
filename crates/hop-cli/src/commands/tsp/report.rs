//! The report of a tour, as text and as JSON.

use hop_opt::Stop;
use hop_opt::tsp::{MethodKind, Route, Tour};
use serde::Serialize;
use serde_json::Value;

use super::solved::Solved;
use crate::commands::search::{ending, json_number};
use crate::session::{Fact, Report};
use crate::text::{count, duration, number, percent, some_of};

/// The most cities that the text lists, which is a few lines of them.
const MOST_LISTED: usize = 60;

#[derive(Serialize)]
struct Document {
    length: Option<Value>,
    /// The cities, numbered from 1.
    tour: Option<Vec<usize>>,
    /// Whether the tour is a path, whose length has no leg home.
    open: bool,
    runs: usize,
    valid_runs: usize,
    method: Option<MethodKind>,
    stop: Option<Stop>,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    names: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    broken: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<Value>,
}

impl Report for Solved<'_> {
    fn facts(&self) -> Vec<Fact> {
        let solution = &self.solution;
        let mut rows = vec![("instance", self.instance_line())];
        if let Some(route) = self.route_line() {
            rows.push(("route", route));
        }
        if let Some(settings) = &self.settings {
            let ending = ending(solution.stop, settings.target.is_some());
            let time = duration(self.seconds);
            rows.push(("method", format!("{}, {time}{ending}", settings.method.name())));
        }
        if solution.runs > 1 {
            let share = percent(solution.valid_runs as f64 / solution.runs as f64);
            let valid = format!("{} of {} runs ({share})", solution.valid_runs, solution.runs);
            rows.push(("valid", valid));
        }
        if let Some(offset) = self.qubo_offset {
            let line = format!("{offset}, to add to the exported QUBO's value in other tools");
            rows.push(("offset", line));
        }
        if let (Some(tour), Some(length)) = (&solution.tour, solution.length) {
            rows.push(("length", number(length)));
            rows.push(("tour", self.tour_line(tour)));
        } else if !solution.missing_roads.is_empty() {
            let verdict = match self.settings {
                Some(_) => "none was found that keeps to the roads",
                None => "it does not keep to the roads",
            };
            rows.push(("tour", verdict.into()));
            rows.push(("broken", some_of(&self.cities.broken(solution))));
            if self.settings.is_some() {
                rows.push(("try", "a longer --time; but these roads may allow no tour".into()));
            }
        } else {
            let constraints = count(solution.broken.len(), "constraint");
            rows.push(("tour", "none: the network ended in an invalid state".into()));
            rows.push(("broken", format!("{constraints}: {}", some_of(&solution.broken))));
            rows.push(("try", "more --runs, or the default --method anneal".into()));
        }
        rows
    }

    fn json(&self) -> impl Serialize {
        let solution = &self.solution;
        let order = solution.tour.as_ref().map(Tour::cities);
        let named_order = order.filter(|_| self.cities.names.is_some());
        Document {
            length: solution.length.map(json_number),
            tour: order.map(|order| order.iter().map(|city| city + 1).collect()),
            open: self.cities.instance.route().is_open(),
            runs: solution.runs,
            valid_runs: solution.valid_runs,
            method: self.settings.as_ref().map(|settings| settings.method.kind()),
            stop: self.settings.is_some().then_some(solution.stop),
            seconds: self.seconds,
            names: named_order
                .map(|order| order.iter().map(|&city| self.cities.name(city)).collect()),
            broken: order.is_none().then(|| self.cities.broken(solution)),
            offset: self.qubo_offset.map(json_number),
        }
    }
}

impl Solved<'_> {
    fn instance_line(&self) -> String {
        let cities = self.cities;
        let size = cities.instance.cities();
        let noun = if size == 1 { "city" } else { "cities" };
        let symmetry = if cities.instance.is_symmetric() { "" } else { ", asymmetric" };
        format!("{}: {size} {noun}, {}{symmetry}", cities.title, cities.kind)
    }

    /// What is asked besides a round trip, if anything.
    fn route_line(&self) -> Option<String> {
        let instance = &self.cities.instance;
        let end = |word: &str, city: Option<usize>| {
            city.map_or(String::new(), |city| format!(" {word} {}", self.cities.name(city)))
        };
        let shape = match instance.route() {
            Route::RoundTrip { .. } => "a round trip".into(),
            Route::Open { from, to } => {
                format!("an open path{}{}", end("from", from), end("to", to))
            }
        };
        let fixed_edges = instance.fixed_edges().len();
        if fixed_edges > 0 && self.settings.is_some() {
            return Some(format!("{shape}, with {}", count(fixed_edges, "fixed edge")));
        }
        (instance.route() != Route::default()).then_some(shape)
    }

    fn tour_line(&self, tour: &Tour) -> String {
        let most = if self.shows_whole_tour { usize::MAX } else { MOST_LISTED };
        let listed = tour.cities().iter().take(most);
        let names: Vec<String> = listed.map(|&city| self.cities.name(city)).collect();
        let mut line = names.join(if self.cities.names.is_some() { " → " } else { " " });
        if tour.cities().len() > most {
            line += " … (-o writes it all)";
        }
        line
    }
}
