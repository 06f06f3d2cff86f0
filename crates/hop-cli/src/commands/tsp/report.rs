//! A solved or scored instance: its report and its plot.

use anyhow::Result;
use hop_dynamics::Stop;
use hop_io::patterns::{Form, Size};
use hop_io::tsp::Cities;
use hop_opt::tsp::{Method, Settings, Solution, Tour, settling, solve};
use serde_json::json;

use crate::commands::search::{history_chart, json_number, watched};
use crate::picture::Picture;
use crate::plot::{Chart, Figure, Gallery, Series, Style};
use crate::session::{Report, Session};
use crate::text::{count, duration, facts, number, percent, some_of};

/// The most cities that the report lists, and that the plot names, marks and shows the outputs of.
const LISTED: usize = 60;
const NAMED: usize = 60;
const MARKED: usize = 2000;
const WATCHED: usize = 40;

pub struct Solved<'a> {
    pub(super) cities: &'a Cities,
    /// None for a tour that was only scored.
    pub(super) settings: Option<Settings>,
    pub(super) solution: Solution,
    pub(super) seconds: f64,
    pub(super) qubo_offset: Option<f64>,
}

impl<'a> Solved<'a> {
    pub fn new(cities: &'a Cities, settings: Settings, session: &Session) -> Result<Self> {
        let (solution, seconds) =
            watched("length", session, |observer| solve(&cities.instance, &settings, observer))?;
        Ok(Self { cities, settings: Some(settings), solution, seconds, qubo_offset: None })
    }

    fn name(&self, city: usize) -> String {
        self.cities.names.as_ref().map_or((city + 1).to_string(), |names| names[city].clone())
    }

    fn method(&self) -> Option<&'static str> {
        self.settings.as_ref().map(|settings| match settings.method {
            Method::Anneal { .. } => "anneal",
            Method::Tank(_) => "tank",
            Method::Discrete { .. } => "discrete",
        })
    }

    pub fn figure(&self) -> Result<Figure> {
        let mut figure = Figure::default();
        if let Some(tour) = &self.solution.tour {
            figure = figure.below(self.tour_chart(tour));
        }
        let Some(settings) = &self.settings else { return Ok(figure) };
        if self.solution.tour.is_some() || self.cities.instance.cities() > WATCHED {
            figure = figure.beside(history_chart("length", &self.solution.history, self.seconds));
        }
        if self.cities.instance.cities() <= WATCHED && self.solution.stop != Stop::Interrupted {
            let rows =
                if matches!(settings.method, Method::Anneal { .. }) { "piece" } else { "city" };
            let still = |(step, outputs): (usize, ndarray::Array2<f64>)| {
                let side = outputs.nrows();
                let form = Form::Image {
                    size: Size { width: side as u32, height: side as u32 },
                    resize: false,
                };
                (
                    format!("{rows} × stop, step {step}"),
                    Picture::new(form, side * side, |index| {
                        outputs[[index / side, index % side]] as f32
                    }),
                )
            };
            figure = figure.below(Gallery(
                settling(&self.cities.instance, settings, &self.solution)?
                    .into_iter()
                    .map(still)
                    .collect(),
            ));
            if self.solution.tour.is_none() {
                figure = figure.remark(format!(
                    "The end state is no tour. It breaks: {}",
                    some_of(self.solution.broken.iter().take(3))
                ));
            }
        }
        Ok(figure)
    }

    /// The tour on its map, or with no map the length of each leg.
    fn tour_chart(&self, tour: &Tour) -> Chart {
        let title = format!(
            "{}: length {}",
            self.cities.title,
            number(self.solution.length.unwrap_or_default())
        );
        let Some(map) = &self.cities.map else {
            let legs = (1..).zip(tour.legs()).map(|(stop, (from, to))| {
                (f64::from(stop), self.cities.instance.distance(from, to))
            });
            return Chart::new(
                title,
                ["stop", "length of the next leg"],
                [Series::new("", Style::Marked, 0, legs)],
            );
        };
        let (order, place) = (tour.cities(), |&city: &usize| (map[[city, 0]], map[[city, 1]]));
        let marked = order.len() <= MARKED;
        let path = Series::new(
            "",
            if marked { Style::Line } else { Style::Thin },
            0,
            order.iter().chain(order.first()).map(place),
        );
        let dots = marked.then(|| Series::new("", Style::Dots, 1, order.iter().map(place)));
        let notes = order
            .iter()
            .filter(|_| order.len() <= NAMED)
            .map(|city| (place(city), self.name(*city)))
            .collect();
        Chart { notes, square: true, ..Chart::new(title, ["", ""], [path].into_iter().chain(dots)) }
    }
}

impl Report for Solved<'_> {
    fn text(&self) -> String {
        let (Cities { title, kind, instance, .. }, solution) = (self.cities, &self.solution);
        let size = count(instance.cities(), "city").replace("citys", "cities");
        let mut rows = vec![(
            "instance",
            format!(
                "{title}: {size}, {kind}{}",
                if instance.is_symmetric() { "" } else { ", asymmetric" }
            ),
        )];
        rows.extend(self.method().map(|method| {
            (
                "method",
                format!(
                    "{method}, {}{}",
                    duration(self.seconds),
                    if solution.stop == Stop::Interrupted { ", interrupted" } else { "" }
                ),
            )
        }));
        if solution.runs > 1 {
            rows.push((
                "valid",
                format!(
                    "{} of {} runs ({})",
                    solution.valid_runs,
                    solution.runs,
                    percent(solution.valid_runs as f64 / solution.runs as f64)
                ),
            ));
        }
        rows.extend(self.qubo_offset.map(|offset| {
            ("offset", format!("{offset}, to add to the exported QUBO's value in other tools"))
        }));
        if let Some((tour, length)) = solution.tour.as_ref().zip(solution.length) {
            let names: Vec<String> =
                tour.cities().iter().take(LISTED).map(|&city| self.name(city)).collect();
            let rest = if instance.cities() > LISTED { " … (-o writes it all)" } else { "" };
            rows.extend([
                ("length", number(length)),
                ("tour", names.join(if self.cities.names.is_some() { " → " } else { " " }) + rest),
            ]);
        } else {
            let broken = format!(
                "{}: {}",
                count(solution.broken.len(), "constraint"),
                some_of(&solution.broken)
            );
            rows.extend([
                ("tour", "none: the network ended in an invalid state".into()),
                ("broken", broken),
                ("try", "more --runs, or the default --method anneal".into()),
            ]);
        }
        facts(&rows)
    }

    fn json(&self) -> impl serde::Serialize {
        let Solution { tour, length, runs, valid_runs, broken, .. } = &self.solution;
        let order = tour.as_ref().map(Tour::cities);
        let mut document = json!({
            "length": length.map(json_number),
            "tour": order.map(|order| order.iter().map(|city| city + 1).collect::<Vec<_>>()),
            "runs": runs,
            "valid_runs": valid_runs,
            "method": self.method(),
            "stop": self.settings.as_ref().map(|_| self.solution.stop),
            "seconds": self.seconds,
        });
        let names = order
            .filter(|_| self.cities.names.is_some())
            .map(|order| order.iter().map(|&city| self.name(city)).collect());
        for (key, value) in [
            ("names", names),
            ("broken", tour.is_none().then(|| json!(broken))),
            ("offset", self.qubo_offset.map(json_number)),
        ] {
            value.into_iter().for_each(|value| document[key] = value);
        }
        document
    }
}
