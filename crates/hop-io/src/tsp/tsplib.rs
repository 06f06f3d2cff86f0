//! Instances in the TSPLIB format (Reinelt 1991).

use std::ops::Range;
use std::path::Path;

use hop_core::check;
use hop_opt::tsp::{Instance, MAX_CITIES, Metric};
use ndarray::{Array2, Axis};

use super::cities::Cities;
use super::document::{Document, Section};
use super::roads::RoadOptions;
use crate::error::{Error, InFile, Result};
use crate::numbers::{finite_at, number, whole};
use crate::paths::stem;
use crate::printable::quote;
use crate::reader::Reader;
use crate::text::count;

const INSTANCE_SECTIONS: [&str; 4] =
    ["NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION", "FIXED_EDGES_SECTION"];

/// The bytes that a line takes as a part of its section and as a city.
const LINE_BYTES: usize = 160;

/// The cities whose neighbours show whether rounding wipes out the distances.
const SAMPLE: usize = 15;

/// The cities of a section, in the order of their numbers.
struct Nodes {
    points: Array2<f64>,
    numbers: Vec<usize>,
}

pub(super) fn parse(
    path: &Path,
    text: &str,
    options: RoadOptions,
    reader: &Reader,
) -> Result<Cities> {
    options.check_for_no_list(path)?;
    reader.allow(
        path,
        "reading these cities",
        (text.len() + LINE_BYTES * count(text, b'\n')) as u64,
    )?;
    let document = Document::parse(path, text)?;
    let cities = dimension(&document)?;
    let title = document.settings.get("NAME").map_or_else(|| stem(path), |name| name.value.into());
    let kind = document.setting("EDGE_WEIGHT_TYPE")?.word();

    let Some(metric) = metric(&document)? else {
        let mut matrix = matrix(&document, cities, reader)?;
        options.mark_matrix(path, &mut matrix)?;
        let instance = Instance::from_matrix(matrix).in_file(path)?;
        let numbers: Vec<usize> = (1..=cities).collect();
        let instance = with_fixed_edges(instance, &document, &numbers)?;
        let mut drawn = ["DISPLAY_DATA_SECTION", "NODE_COORD_SECTION"].into_iter();
        let map =
            drawn.find_map(|name| nodes(&document, name, cities, 2).ok()).map(|nodes| nodes.points);
        return Ok(Cities { map, ..Cities::new(title, kind, instance) });
    };
    options.check_for_points(path)?;
    let axes = if kind.ends_with("3D") { 3 } else { 2 };
    let Nodes { points, numbers } = nodes(&document, "NODE_COORD_SECTION", cities, axes)?;
    let instance = Instance::from_points(points.view(), metric).in_file(path)?;
    if is_rounded_away(&points, &instance) {
        let fault =
            format!("{kind} rounds the distance from most cities to their nearest down to 0");
        let message = format!(
            "{fault}; write EXACT_{axes}D for unrounded distances, or scale the coordinates up"
        );
        return Err(Error::at(path, document.setting("EDGE_WEIGHT_TYPE")?.line, message));
    }
    let instance = with_fixed_edges(instance, &document, &numbers)?;
    let are_counted = numbers[0] <= 1 && numbers[cities - 1] == numbers[0] + cities - 1;
    let names = (!are_counted).then(|| numbers.iter().map(usize::to_string).collect());
    let cities = Cities { names, ..Cities::new(title, kind, instance) };
    if metric == Metric::Geo {
        return Ok(cities.with_flat_map(&points));
    }
    Ok(Cities { map: Some(points.select(Axis(1), &[0, 1])), ..cities })
}

/// Applies the `FIXED_EDGES_SECTION`, if there is one. `numbers` has each city's number, in rising order.
fn with_fixed_edges(
    instance: Instance,
    document: &Document<'_>,
    numbers: &[usize],
) -> Result<Instance> {
    let path = document.path;
    let Some(section) = document.sections.get("FIXED_EDGES_SECTION") else { return Ok(instance) };
    let mut ends = Vec::new();
    for (line, word) in words(section).take_while(|&(_, word)| word != "-1") {
        let city = whole(word).and_then(|number| numbers.binary_search(&number).ok());
        let unknown = || {
            Error::at(path, line, format!("a fixed edge ends at {}, which is no city", quote(word)))
        };
        ends.push(city.ok_or_else(unknown)?);
    }
    let (edges, []) = ends.as_chunks() else {
        return Err(Error::new(path, "the last edge of the FIXED_EDGES_SECTION has only one city"));
    };
    instance.with_fixed_edges(edges).in_file(path)
}

/// Each word of a section, after the number of its line.
fn words<'a>(section: &Section<'a>) -> impl Iterator<Item = (usize, &'a str)> + Clone {
    section.iter().flat_map(|&(line, text)| text.split_whitespace().map(move |word| (line, word)))
}

/// The number of cities, once the file is known to be a plain instance.
fn dimension(document: &Document<'_>) -> Result<usize> {
    let path = document.path;
    if let Some(kind) = document.settings.get("TYPE")
        && !matches!(kind.word().as_str(), "TSP" | "ATSP")
    {
        return Err(kind.unsupported(path, "TSP and ATSP"));
    }
    let mut sections = document.sections.keys();
    if let Some(section) = sections.find(|name| !INSTANCE_SECTIONS.contains(&name.as_str())) {
        return Err(Error::new(path, format!("{section} is not supported")));
    }
    let dimension = document.setting("DIMENSION")?;
    let Ok(cities) = dimension.word().parse() else {
        let message = format!("DIMENSION {} is not a number of cities", quote(dimension.value));
        return Err(Error::at(path, dimension.line, message));
    };
    check::at_most("cities", cities, MAX_CITIES).in_file(path)?;
    Ok(cities)
}

/// The formula for distances, or none if they are listed.
fn metric(document: &Document<'_>) -> Result<Option<Metric>> {
    let kind = document.setting("EDGE_WEIGHT_TYPE")?;
    Ok(Some(match kind.word().as_str() {
        "EXPLICIT" => return Ok(None),
        "EUC_2D" | "EUC_3D" => Metric::Rounded,
        "EXACT_2D" | "EXACT_3D" => Metric::Euclidean,
        "MAN_2D" | "MAN_3D" => Metric::Manhattan,
        "MAX_2D" | "MAX_3D" => Metric::Maximum,
        "CEIL_2D" => Metric::Ceiling,
        "ATT" => Metric::Att,
        "GEO" => Metric::Geo,
        _ => {
            let supported = "EUC, EXACT, MAN and MAX in 2D and 3D, CEIL_2D, ATT, GEO and EXPLICIT";
            return Err(kind.unsupported(document.path, supported));
        }
    }))
}

/// Reads lines of a city's number and its coordinates.
fn nodes(document: &Document<'_>, name: &str, cities: usize, axes: usize) -> Result<Nodes> {
    let path = document.path;
    let section = document.section(name)?;
    if section.len() != cities {
        let found = format!("{name} has {} cities{}", section.len(), hint(section.len(), cities));
        return Err(Error::new(path, format!("DIMENSION is {cities}, but {found}")));
    }
    let mut numbers = Vec::with_capacity(cities);
    let mut values = Vec::with_capacity(cities * axes);
    for &(line, text) in section {
        let malformed =
            || Error::at(path, line, format!("expected a city's number and {axes} coordinates"));
        let mut words = text.split_whitespace();
        numbers.push(words.next().and_then(whole).ok_or_else(malformed)?);
        for word in words {
            values.push(finite_at(path, line, word)?);
        }
        if values.len() != numbers.len() * axes {
            return Err(malformed());
        }
    }
    let mut order: Vec<usize> = (0..cities).collect();
    order.sort_by_key(|&place| numbers[place]);
    if let Some(&[_, repeat]) = order.array_windows().find(|[a, b]| numbers[*a] == numbers[*b]) {
        return Err(Error::at(
            path,
            section[repeat].0,
            format!("city {} is listed twice", numbers[repeat]),
        ));
    }
    let mut points = Array2::from_shape_vec((cities, axes), values).in_file(path)?;
    if !numbers.is_sorted() {
        points = points.select(Axis(0), &order);
        numbers.sort_unstable();
    }
    Ok(Nodes { points, numbers })
}

fn hint(found: usize, expected: usize) -> &'static str {
    if found < expected { "; the file is cut short" } else { "" }
}

/// Whether most cities are at distance 0 from one that lies elsewhere.
fn is_rounded_away(points: &Array2<f64>, instance: &Instance) -> bool {
    if points.iter().all(|coordinate| coordinate.fract() == 0.0) {
        return false;
    }
    let cities = instance.cities();
    let has_false_twin = |&city: &usize| {
        (0..cities).any(|other| {
            instance.distance(city, other) == 0.0 && points.row(city) != points.row(other)
        })
    };
    let sample = (0..cities).step_by(cities.div_ceil(SAMPLE));
    2 * sample.clone().filter(has_false_twin).count() > sample.len()
}

fn matrix(document: &Document<'_>, cities: usize, reader: &Reader) -> Result<Array2<f64>> {
    let path = document.path;
    let format = document.setting("EDGE_WEIGHT_FORMAT")?;
    // A symmetric matrix by columns is the opposite triangle by rows.
    let columns: fn(usize, usize) -> Range<usize> = match format.word().as_str() {
        "FULL_MATRIX" => |_, cities| 0..cities,
        "UPPER_ROW" | "LOWER_COL" => |row, cities| row + 1..cities,
        "UPPER_DIAG_ROW" | "LOWER_DIAG_COL" => |row, cities| row..cities,
        "LOWER_ROW" | "UPPER_COL" => |row, _| 0..row,
        "LOWER_DIAG_ROW" | "UPPER_DIAG_COL" => |row, _| 0..row + 1,
        _ => return Err(format.unsupported(path, "FULL_MATRIX and the eight triangular layouts")),
    };
    let entries = words(document.section("EDGE_WEIGHT_SECTION")?);
    let expected: usize = (0..cities).map(|row| columns(row, cities).len()).sum();
    let found = entries.clone().count();
    if expected != found {
        let need = format!("{} of {cities} cities has {expected} numbers", format.word());
        return Err(Error::new(
            path,
            format!("{need}, but there are {found}{}", hint(found, expected)),
        ));
    }
    reader.allow(path, "the distance matrix", (size_of::<f64>() * cities * cities) as u64)?;
    let is_triangle = expected < cities * cities;
    let mut matrix = Array2::zeros((cities, cities));
    let places = (0..cities).flat_map(|row| columns(row, cities).map(move |column| (row, column)));
    for ((row, column), (line, word)) in places.zip(entries) {
        if row != column {
            matrix[[row, column]] = match number(word) {
                Some(f64::INFINITY) => f64::INFINITY,
                _ => finite_at(path, line, word)?,
            };
        }
        if is_triangle {
            matrix[[column, row]] = matrix[[row, column]];
        }
    }
    Ok(matrix)
}
