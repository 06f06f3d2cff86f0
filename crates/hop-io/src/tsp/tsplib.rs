//! The TSPLIB format (Reinelt 1991).

use std::collections::HashMap;
use std::path::Path;

use hop_opt::tsp::{Instance, MAX_CITIES, Metric};
use ndarray::{Array2, Axis};

use super::{Cities, flat_map};
use crate::error::InFile;
use crate::numbers::finite_at;
use crate::paths::stem;
use crate::text::{lines, quote};
use crate::{Error, MemoryLimit, Result};

const INSTANCE_SECTIONS: [&str; 4] =
    ["NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION", "FIXED_EDGES_SECTION"];

type Lines<'a> = Vec<(usize, &'a str)>;

/// A file's `KEY: value` lines and its sections, with their line numbers.
pub(super) struct Document<'a> {
    path: &'a Path,
    keys: HashMap<String, (usize, &'a str)>,
    pub(super) sections: HashMap<String, Lines<'a>>,
}

/// The keyword that a line starts with, in capitals, and the rest of it.
fn keyword(line: &str) -> Option<(String, &str)> {
    let end = line.find(|c: char| !(c.is_ascii_alphabetic() || c == '_')).unwrap_or(line.len());
    let (word, rest) = (line[..end].to_ascii_uppercase(), line[end..].trim_start());
    (end > 0 && (rest.starts_with(':') || word.ends_with("_SECTION") || word == "EOF"))
        .then(|| (word, rest.trim_start_matches(':').trim_start()))
}

pub(super) fn is_tsplib(text: &str) -> bool {
    lines(text)
        .take(100)
        .filter_map(|(_, line)| keyword(line))
        .any(|(word, _)| word == "DIMENSION" || word.ends_with("_SECTION"))
}

impl<'a> Document<'a> {
    pub(super) fn parse(path: &'a Path, text: &'a str) -> Result<Self> {
        let (mut keys, mut sections) = (HashMap::new(), Vec::<(String, Lines<'a>)>::new());
        for (number, line) in lines(text).filter(|(_, line)| !line.starts_with('#')) {
            match keyword(line) {
                Some((word, _)) if word == "EOF" => break,
                Some((word, _)) if sections.iter().any(|(name, _)| *name == word) => {
                    return Err(Error::at(path, number, format!("a second {word}")));
                }
                Some((word, rest)) if word.ends_with("_SECTION") => sections
                    .push((word, Vec::from_iter((!rest.is_empty()).then_some((number, rest))))),
                Some((word, rest)) => _ = keys.insert(word, (number, rest)),
                // Before any section, this is a comment that runs over several lines.
                None => {
                    sections.last_mut().into_iter().for_each(|(_, body)| body.push((number, line)))
                }
            }
        }
        Ok(Self { path, keys, sections: sections.into_iter().collect() })
    }

    /// The line of a key and the first word of its value, in capitals.
    fn word(&self, key: &str) -> Option<(usize, String)> {
        self.keys.get(key).map(|&(line, value)| {
            (line, value.split_whitespace().next().unwrap_or_default().to_ascii_uppercase())
        })
    }

    fn required(&self, key: &str) -> Result<(usize, String)> {
        self.word(key).ok_or_else(|| Error::new(self.path, format!("the header has no {key}")))
    }

    fn section(&self, name: &str) -> Result<&Lines<'a>> {
        self.sections
            .get(name)
            .ok_or_else(|| Error::new(self.path, format!("the file has no {name}")))
    }

    fn unsupported(&self, key: &str, (line, value): (usize, String), supported: &str) -> Error {
        Error::at(
            self.path,
            line,
            format!("{key} {} is not supported; hop reads {supported}", quote(&value)),
        )
    }

    /// Lines of an id and its coordinates, in the order of the file.
    fn points(&self, section: &str, cities: usize, axes: usize) -> Result<Array2<f64>> {
        let body = self.section(section)?;
        if body.len() != cities {
            let hint = if body.len() < cities { "; the file is cut short" } else { "" };
            return Err(Error::new(
                self.path,
                format!("DIMENSION is {cities}, but {section} has {} cities{hint}", body.len()),
            ));
        }
        let mut values = Vec::with_capacity(cities * axes);
        for &(line, text) in body {
            let before = values.len();
            text.split_whitespace().skip(1).try_for_each(|word| {
                finite_at(self.path, line, word).map(|value| values.push(value))
            })?;
            if values.len() != before + axes {
                return Err(Error::at(
                    self.path,
                    line,
                    format!("expected a city's number and {axes} coordinates"),
                ));
            }
        }
        Array2::from_shape_vec((cities, axes), values).in_file(self.path)
    }

    fn matrix(&self, cities: usize, limit: MemoryLimit) -> Result<Array2<f64>> {
        let format = self.required("EDGE_WEIGHT_FORMAT")?;
        // A symmetric matrix by columns is the opposite triangle by rows.
        let columns: fn(usize, usize) -> std::ops::Range<usize> = match format.1.as_str() {
            "FULL_MATRIX" => |_, cities| 0..cities,
            "UPPER_ROW" | "LOWER_COL" => |row, cities| row + 1..cities,
            "UPPER_DIAG_ROW" | "LOWER_DIAG_COL" => |row, cities| row..cities,
            "LOWER_ROW" | "UPPER_COL" => |row, _| 0..row,
            "LOWER_DIAG_ROW" | "UPPER_DIAG_COL" => |row, _| 0..row + 1,
            _ => {
                return Err(self.unsupported(
                    "EDGE_WEIGHT_FORMAT",
                    format,
                    "FULL_MATRIX and the eight triangular layouts",
                ));
            }
        };
        let entries = self
            .section("EDGE_WEIGHT_SECTION")?
            .iter()
            .flat_map(|&(line, text)| text.split_whitespace().map(move |word| (line, word)));
        let (expected, found) = (
            (0..cities).map(|row| columns(row, cities).len()).sum::<usize>(),
            entries.clone().count(),
        );
        if expected != found {
            let hint = if found < expected { "; the file is cut short" } else { "" };
            return Err(Error::new(
                self.path,
                format!(
                    "{} of {cities} cities has {expected} numbers, but there are {found}{hint}",
                    format.1
                ),
            ));
        }
        limit.allow("the distance matrix", 8 * (cities as u64).pow(2)).in_file(self.path)?;
        let mut matrix = Array2::zeros((cities, cities));
        let places =
            (0..cities).flat_map(|row| columns(row, cities).map(move |column| (row, column)));
        for ((row, column), (line, word)) in
            places.zip(entries).filter(|((row, column), _)| row != column)
        {
            matrix[[row, column]] = finite_at(self.path, line, word)?;
            if expected < cities * cities {
                matrix[[column, row]] = matrix[[row, column]];
            }
        }
        Ok(matrix)
    }
}

pub(super) fn parse(path: &Path, text: &str, limit: MemoryLimit) -> Result<Cities> {
    let document = Document::parse(path, text)?;
    if let Some(kind) = document.word("TYPE").filter(|(_, kind)| kind != "TSP" && kind != "ATSP") {
        return Err(document.unsupported("TYPE", kind, "TSP and ATSP"));
    }
    if let Some(section) =
        document.sections.keys().filter(|name| !INSTANCE_SECTIONS.contains(&name.as_str())).min()
    {
        return Err(Error::new(path, format!("{section} is not supported")));
    }
    let (line, dimension) = document.required("DIMENSION")?;
    let cities = dimension.parse().map_err(|_| {
        Error::at(path, line, format!("DIMENSION {} is not a number of cities", quote(&dimension)))
    })?;
    hop_core::check::at_most("cities", cities, MAX_CITIES).in_file(path)?;

    let kind = document.required("EDGE_WEIGHT_TYPE")?;
    let metric = match kind.1.as_str() {
        "EXPLICIT" => None,
        "EUC_2D" | "EUC_3D" => Some(Metric::Rounded),
        "MAN_2D" | "MAN_3D" => Some(Metric::Manhattan),
        "MAX_2D" | "MAX_3D" => Some(Metric::Maximum),
        "CEIL_2D" => Some(Metric::Ceiling),
        "ATT" => Some(Metric::Att),
        "GEO" => Some(Metric::Geo),
        _ => {
            return Err(document.unsupported(
                "EDGE_WEIGHT_TYPE",
                kind,
                "EUC, MAN and MAX in 2D and 3D, CEIL_2D, ATT, GEO and EXPLICIT",
            ));
        }
    };
    let (instance, map) = match metric {
        Some(metric) => {
            let points = document.points(
                "NODE_COORD_SECTION",
                cities,
                if kind.1.ends_with("3D") { 3 } else { 2 },
            )?;
            let map = if metric == Metric::Geo {
                flat_map(&points)
            } else {
                points.select(Axis(1), &[0, 1])
            };
            (Instance::from_points(points.view(), metric), Some(map))
        }
        None => {
            let drawn = ["DISPLAY_DATA_SECTION", "NODE_COORD_SECTION"]
                .iter()
                .find_map(|section| document.points(section, cities, 2).ok());
            (Instance::from_matrix(document.matrix(cities, limit)?), drawn)
        }
    };
    let title = document.keys.get("NAME").map_or_else(|| stem(path), |(_, name)| name.to_string());
    let has_fixed_edges = document
        .sections
        .get("FIXED_EDGES_SECTION")
        .is_some_and(|edges| edges.iter().any(|(_, edge)| *edge != "-1"));
    Ok(Cities { map, has_fixed_edges, ..Cities::new(title, kind.1, instance.in_file(path)?) })
}
