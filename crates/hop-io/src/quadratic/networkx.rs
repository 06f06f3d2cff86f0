//! The Python in NetworkX's edge lists.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::note::Part;
use crate::numbers::number;
use crate::printable::quote;
use crate::reader::Reader;
use crate::text::{is_comment, lines};

/// The attribute that NetworkX itself weighs edges by.
const WEIGHT: &str = "weight";

/// NetworkX stamps its adjacency lists with the time, and its edge lists with nothing.
pub(super) fn is_adjacency_list(text: &str) -> bool {
    text.starts_with('#') && text.lines().nth(1).is_some_and(|line| line.starts_with("# GMT "))
}

/// The attribute that weighs a graph's edges, among the names of those that hold numbers.
///
/// It is `weight`, or else the only one. Errors call the graph by `name`.
///
/// # Errors
/// If there are several, and none is `weight`.
pub fn weight_attribute<'a>(name: &Path, numeric: &[&'a str]) -> Result<Option<&'a str>> {
    match numeric {
        _ if numeric.contains(&WEIGHT) => Ok(Some(WEIGHT)),
        [] => Ok(None),
        [only] => Ok(Some(only)),
        [first, second, ..] => {
            let both = format!("{} and {}", quote(first), quote(second));
            let message =
                format!("the attributes {both} could each weigh the edges; call one \"weight\"");
            Err(Error::new(name, message))
        }
    }
}

/// Rewrites `(0, 1) b {'weight': np.int64(2)}` as `"(0, 1)" b 2`, on the same line.
///
/// As in NetworkX, an edge with no `weight` among its attributes has 1. Any other attribute that
/// weighs the edges must be on them all.
pub(super) fn as_table<'a>(path: &Path, text: &'a str, reader: &Reader) -> Result<Cow<'a, str>> {
    if !text.contains(['{', '(']) {
        return Ok(Cow::Borrowed(text));
    }
    let is_numeric =
        |attribute: &Attribute<'_>| attribute.name == WEIGHT || number(attribute.value).is_some();
    let all = text.lines().filter_map(split_edge).flat_map(|edge| edge.attributes());
    let numeric: BTreeSet<&str> = all.filter(is_numeric).map(|attribute| attribute.name).collect();
    let name = weight_attribute(path, &Vec::from_iter(numeric))?.unwrap_or(WEIGHT);
    if name != WEIGHT {
        let lacks_it = |line| split_edge(line).is_some_and(|edge| edge.value_of(name).is_none());
        if let Some((line, _)) = lines(text).find(|&(_, line)| lacks_it(line)) {
            return Err(Error::at(path, line, format!("this edge has no {}", quote(name))));
        }
        reader.note(path, Part::Whole, format!("the attribute {} as the weights", quote(name)));
    }
    Ok(Cow::Owned(text.par_lines().map(|line| as_row(line, name) + "\n").collect()))
}

/// A line that ends in a dictionary.
#[derive(Clone, Copy)]
struct Edge<'a> {
    nodes: &'a str,
    /// What is between the braces.
    dictionary: &'a str,
}

struct Attribute<'a> {
    name: &'a str,
    value: &'a str,
}

fn is_plain(line: &str) -> bool {
    is_comment(line) || line.starts_with('"')
}

fn split_edge(line: &str) -> Option<Edge<'_>> {
    let (nodes, rest) = line.split_once('{').filter(|_| !is_plain(line))?;
    Some(Edge { nodes, dictionary: rest.trim_end().strip_suffix('}')? })
}

impl<'a> Edge<'a> {
    fn attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        self.dictionary.split(',').filter_map(|item| {
            let (name, value) = item.split_once(':')?;
            // NumPy shows a number as `np.float64(2.5)`.
            let call = value.trim().strip_suffix(')').and_then(|call| call.split_once('('));
            let value = call.map_or(value, |(_, argument)| argument);
            Some(Attribute { name: unquoted(name), value: unquoted(value) })
        })
    }

    fn value_of(self, name: &str) -> Option<&'a str> {
        Some(self.attributes().find(|attribute| attribute.name == name)?.value)
    }
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['\'', '"'])
}

fn as_row(line: &str, weight_name: &str) -> String {
    if is_plain(line) {
        return line.to_owned();
    }
    let (nodes, weight) = match split_edge(line) {
        Some(edge) => (edge.nodes, edge.value_of(weight_name).unwrap_or("1")),
        None => (line, ""),
    };
    if nodes.starts_with('(') && !nodes.contains('"') {
        return nodes.replace('(', "\"(").replace(')', ")\"") + weight;
    }
    format!("{nodes}{weight}")
}
