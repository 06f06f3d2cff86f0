//! Missing roads: the marks for them in a matrix, and lists that leave them out.

use std::path::Path;
use std::str::FromStr;

use hop_opt::tsp::{Instance, Road, Traffic};
use ndarray::Array2;

use super::cities::Cities;
use crate::error::{Error, InFile, Remedy, Result};
use crate::list::Entry;
use crate::numbers::{Cell, number};
use crate::paths::stem;
use crate::quadratic::{Names, Weights, heads_a_list, parse_edges};
use crate::reader::Reader;
use crate::table::{Row, Sheet};

/// The first rows, among which the header of a list is looked for.
const MOST_TITLES: usize = 10;

/// The share of a matrix's distances that may be unexplained zeros. A few occur by rounding, but
/// more are likely to mark missing roads.
const PLAUSIBLE_ZEROS: f64 = 0.02;

/// What a file cannot say for itself about its roads.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct RoadOptions {
    /// What stands for a missing road, besides `inf` and a blank.
    pub no_road: Option<NoRoad>,
    /// Which ways the roads of a list run. It also declares a table with no header to be such a list.
    pub traffic: Option<Traffic>,
}

/// The number that stands for a missing road. It is parsed from a number, or from `none`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum NoRoad {
    /// No number does, so even many zeros are distances.
    None,
    /// This one does. It may be NaN.
    Value(f64),
}

impl FromStr for NoRoad {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        if text == "none" {
            return Ok(Self::None);
        }
        number(text).map(Self::Value).ok_or("expected a number, or none")
    }
}

impl RoadOptions {
    /// Makes infinite each distance that stands for a missing road.
    pub(super) fn mark<'a>(
        self,
        path: &Path,
        distances: impl Iterator<Item = &'a mut f64>,
    ) -> Result<()> {
        let Some(NoRoad::Value(mark)) = self.no_road else { return Ok(()) };
        let mut found = false;
        for distance in distances {
            if *distance == mark || (distance.is_nan() && mark.is_nan()) {
                *distance = f64::INFINITY;
                found = true;
            }
        }
        if found {
            return Ok(());
        }
        Err(Error::new(
            path,
            format!("{mark} is said to stand for no road, but no distance is {mark}"),
        ))
    }

    pub(super) fn mark_matrix(self, path: &Path, matrix: &mut Array2<f64>) -> Result<()> {
        let off_diagonal = matrix.indexed_iter_mut().filter(|((row, column), _)| row != column);
        self.mark(path, off_diagonal.map(|(_, distance)| distance))
    }

    /// Refuses what has no effect on cities that have coordinates.
    pub(super) fn check_for_points(self, path: &Path) -> Result<()> {
        if self.no_road.is_some() {
            return Err(Error::new(
                path,
                "these are coordinates, so no number stands for a missing road",
            ));
        }
        Ok(())
    }

    /// Refuses what has no effect on a file that is no list.
    pub(super) fn check_for_no_list(self, path: &Path) -> Result<()> {
        if self.traffic.is_some() {
            return Err(Error::new(
                path,
                "only a list of roads can be declared one-way or two-way",
            ));
        }
        Ok(())
    }
}

/// Asks about zeros that may be missing roads. A whole row or column of them is the usual trick for
/// an open path, and two cities with the same distances are at one place.
pub(super) fn question_zeros(path: &Path, matrix: &Array2<f64>) -> Result<()> {
    let is_zero = |&entry: &f64| entry == 0.0;
    let zero_rows: Vec<bool> =
        matrix.rows().into_iter().map(|row| row.iter().all(is_zero)).collect();
    let zero_columns: Vec<bool> =
        matrix.columns().into_iter().map(|column| column.iter().all(is_zero)).collect();
    let is_unexplained = |&((from, to), entry): &((usize, usize), &f64)| {
        is_zero(entry)
            && from != to
            && !zero_rows[from]
            && !zero_columns[to]
            && matrix.row(from) != matrix.row(to)
    };
    let zeros = matrix.indexed_iter().filter(is_unexplained).count();
    let distances = matrix.len() - matrix.nrows();
    if zeros < 2 || zeros as f64 <= PLAUSIBLE_ZEROS * distances as f64 {
        return Ok(());
    }
    let message = format!(
        "{zeros} of the {distances} distances are 0, which could mean that there is no road"
    );
    Err(Error::new(path, message).settled_by(Remedy::NoRoad))
}

/// Whether a table heads two columns as the ends of roads, or else has rows of two names and a number.
pub(super) fn is_list(sheet: &Sheet) -> bool {
    let is_named_road = |row: &Row| {
        let kinds = [0, 1, 2].map(|column| Cell::of(row.cell(column)));
        row.filled() == 3 && kinds == [Cell::Word, Cell::Word, Cell::Number]
    };
    let last = sheet.rows.iter().rfind(|row| !row.is_marked());
    sheet.rows.iter().take(MOST_TITLES).any(heads_a_list) || last.is_some_and(is_named_road)
}

pub(super) fn in_list(
    path: &Path,
    text: &str,
    options: RoadOptions,
    reader: &Reader,
) -> Result<Cities> {
    let (entries, names) = parse_edges(path, text, Weights::Lengths, reader)?;
    let cities = in_entries(path, names.count(), entries, options)?;
    let are_numbered_from_one = matches!(&names, Names::Counted(numbers) if numbers.start == 1);
    let names = (!are_numbered_from_one).then(|| names.iter().map(String::from).collect());
    Ok(Cities { names, ..cities })
}

pub(super) fn in_entries(
    path: &Path,
    cities: usize,
    entries: Vec<Entry>,
    options: RoadOptions,
) -> Result<Cities> {
    let roads = roads_of(path, entries, options)?;
    let traffic = options.traffic.map_or_else(|| traffic_of(path, &roads), Ok)?;
    from_roads(path, cities, &roads, traffic)
}

/// A sparse matrix has the roads from each row to each column, or one triangle of them.
pub(super) fn in_sparse_matrix(
    path: &Path,
    cities: usize,
    entries: Vec<Entry>,
    options: RoadOptions,
) -> Result<Cities> {
    let roads = roads_of(path, entries, options)?;
    let is_triangle = roads.iter().all(|road| road.from <= road.to)
        || roads.iter().all(|road| road.from >= road.to);
    from_roads(path, cities, &roads, if is_triangle { Traffic::TwoWay } else { Traffic::OneWay })
}

fn roads_of(path: &Path, entries: Vec<Entry>, options: RoadOptions) -> Result<Vec<Road>> {
    let road = |(from, to, length)| Road { from, to, length };
    let mut roads: Vec<Road> = entries.into_iter().map(road).collect();
    options.mark(path, roads.iter_mut().map(|road| &mut road.length))?;
    Ok(roads)
}

fn from_roads(path: &Path, cities: usize, roads: &[Road], traffic: Traffic) -> Result<Cities> {
    let instance = Instance::from_roads(cities, roads, traffic).in_file(path)?;
    let ways = if instance.is_symmetric() { "two-way" } else { "one-way" };
    Ok(Cities::new(stem(path), format!("a list of {ways} roads"), instance))
}

/// Roads run both ways if none is listed both ways. They run as listed if all are, or if the two
/// lengths of some road differ.
fn traffic_of(path: &Path, roads: &[Road]) -> Result<Traffic> {
    let ends = |road: &Road| (road.from, road.to);
    let mut sorted: Vec<Road> = roads.iter().copied().filter(|road| road.from != road.to).collect();
    sorted.sort_unstable_by_key(ends);
    let mut listed_back = 0;
    for road in &sorted {
        if let Ok(back) = sorted.binary_search_by_key(&(road.to, road.from), ends) {
            if sorted[back].length != road.length {
                return Ok(Traffic::OneWay);
            }
            listed_back += 1;
        }
    }
    match sorted.len() - listed_back {
        0 => Ok(Traffic::OneWay),
        _ if listed_back == 0 => Ok(Traffic::TwoWay),
        once => {
            let message = format!(
                "some roads are listed both ways, so the {once} listed once could be one-way"
            );
            Err(Error::new(path, message).settled_by(Remedy::Traffic))
        }
    }
}
