//! A tour as it settles.

use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::Result;
use hop_opt::ndarray::{Array2, Axis};
use hop_opt::tsp::{MethodKind, Settings, Snapshot, Tour, settling, solve};
use hop_opt::{Improvement, Status, Stop, unobserved};

use crate::plot::{Chart, Figure, Series, Style};
use crate::text::number;
use crate::tsp::Solved;

/// The most tours that are shown between the first and the best.
const MOST_TOURS: usize = 24;

/// A search with fewer improvements than this is shown from the order of the file, to have a start.
const FEWEST_TOURS: usize = 3;

/// Finding those tours again may take this many times as long as the search did.
const REPLAY_SHARE: f64 = 2.0;

/// It may always take this many seconds.
const REPLAY_SECONDS: f64 = 2.0;

const FRAME_TIME: Duration = Duration::from_millis(300);

/// The height of a frame, which with its width fits a slide.
const HEIGHT: u32 = 675;

impl Solved<'_> {
    /// The search as a GIF, from its first tour to the one that was found.
    ///
    /// The search runs again, and is stopped at each of some of its improvements. A whole network
    /// shows the mean place of the cities that each stop holds, as its outputs settle.
    ///
    /// # Errors
    /// If the settings do not suit the instance.
    pub fn animation(&self) -> Result<Figure> {
        let (Some(settings), Some(best)) = (self.settings, &self.solution.tour) else {
            return self.figure();
        };
        let mut charts = Vec::new();
        match &self.cities.map {
            _ if self.solution.stop == Stop::Interrupted => {}
            Some(map) if settings.method.kind() != MethodKind::Anneal => {
                let snapshots =
                    settling(&self.cities.instance, settings, self.solution, &unobserved)?;
                charts.extend(snapshots.iter().map(|snapshot| self.outputs_chart(snapshot, map)));
            }
            _ => {
                if self.solution.history.len() < FEWEST_TOURS {
                    let listed = Tour::new((0..self.cities.instance.cities()).collect())?;
                    charts.push(self.tour_chart("the order of the file", &listed));
                }
                for improvement in self.shown_improvements() {
                    charts.extend(self.chart_at(improvement, settings)?);
                }
            }
        }
        let length = self.solution.length.map_or(String::new(), number);
        charts.push(self.tour_chart(&format!("length {length}"), best));
        let frame = |chart| Figure::default().below(chart).tall(HEIGHT);
        Ok(Figure::animation(charts.into_iter().map(frame).collect(), FRAME_TIME))
    }

    /// Evenly spaced improvements before the last, without the latest if they would take too long.
    fn shown_improvements(&self) -> impl Iterator<Item = &Improvement> {
        let history = &self.solution.history;
        let earlier = &history[..history.len().saturating_sub(1)];
        let mut seconds_left = REPLAY_SECONDS.max(REPLAY_SHARE * self.seconds);
        earlier.iter().step_by(earlier.len().div_ceil(MOST_TOURS).max(1)).take_while(move |best| {
            seconds_left -= best.seconds;
            seconds_left > 0.0
        })
    }

    /// The best tour of a search that is stopped as soon as it is this good.
    fn chart_at(&self, improvement: &Improvement, settings: &Settings) -> Result<Option<Chart>> {
        let stop_there = |status: Status<'_>| match status.best {
            Some(best) if best <= improvement.value => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        };
        let solution = solve(&self.cities.instance, settings, &stop_there)?;
        let chart = |(tour, length)| self.tour_chart(&format!("length {}", number(length)), &tour);
        Ok(solution.tour.zip(solution.length).map(chart))
    }

    fn tour_chart(&self, subject: &str, tour: &Tour) -> Chart {
        let title = format!("{}: {subject}", self.cities.title);
        match &self.cities.map {
            Some(map) => self.map_chart(title, tour, map),
            None => self.legs_chart(title, tour),
        }
    }

    fn outputs_chart(&self, snapshot: &Snapshot, map: &Array2<f64>) -> Chart {
        let totals = snapshot.outputs.sum_axis(Axis(0)).insert_axis(Axis(1));
        let stops = snapshot.outputs.t().dot(map) / totals;
        let places = |rows: &Array2<f64>| -> Vec<_> {
            rows.outer_iter().map(|row| (row[0], row[1])).collect()
        };
        let mut round_trip = places(&stops);
        round_trip.push(round_trip[0]);
        let series = [
            Series::new("", Style::Line, 0, round_trip),
            Series::new("", Style::Dots, 1, places(map)),
        ];
        let title =
            format!("{}: the mean place of each stop, step {}", self.cities.title, snapshot.step);
        Chart { square: true, ..Chart::new(title, ["", ""], series) }
    }
}
