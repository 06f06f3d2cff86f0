//! Edge lists with no counts, whose nodes have any numbers or names.

use std::collections::HashMap;
use std::path::Path;

use rayon::prelude::*;

use super::edge_table::{EdgeTable, MOST_TITLES, Weights};
use super::names::Names;
use super::networkx;
use crate::brackets::{has_brackets, one_sheet};
use crate::error::{Error, Result};
use crate::headings::names_entries;
use crate::list::Entry;
use crate::numbers::{Cell, in_table, is_no_road, shows_decimal_comma, whole};
use crate::printable::quote;
use crate::reader::Reader;
use crate::table::{Row, Sheet};
use crate::text::{is_comment, lines};

/// Whether a text has, at its top or below a title, the header of a list of entries.
pub(crate) fn has_header_of_entries(text: &str) -> bool {
    let mut head = lines(text).filter(|(_, line)| !is_comment(line)).take(MOST_TITLES);
    head.any(|(_, line)| names_entries(line.split([',', ';', '|', '\t', ' ', '"'])))
}

/// The edges between nodes numbered from 0, and what the file calls each node.
pub(crate) fn parse(
    path: &Path,
    text: &str,
    kind: Weights,
    reader: &Reader,
) -> Result<(Vec<Entry>, Names)> {
    if networkx::is_adjacency_list(text) {
        return Err(Error::new(
            path,
            "this is an adjacency list; save the graph with write_edgelist",
        ));
    }
    // A node that is a tuple starts with a round bracket too.
    let sheet = if has_brackets(text) && !text.starts_with('(') {
        one_sheet(path, text, reader)?
    } else {
        Sheet::split(path, &networkx::as_table(path, text, reader)?, reader)?
    };
    let table = EdgeTable::of(path, &sheet, kind, reader)?;
    let weights = weights(path, &table, kind, sheet.delimiter)?;
    let [source, target] = table.ends;
    let numbered = |(row, &weight): (&&Row, &f64)| {
        Some((whole(row.cell(source))?, whole(row.cell(target))?, weight))
    };
    if let Some(mut edges) =
        table.rows.par_iter().zip(&weights).map(numbered).collect::<Option<Vec<_>>>()
    {
        let names = Names::renumber(&mut edges);
        return Ok((edges, names));
    }
    check_for_lost_numbers(path, &table)?;
    between_names(path, &table, &weights)
}

/// Where every other node is a number, a word such as NaN is a missing one, and no name.
fn check_for_lost_numbers(path: &Path, table: &EdgeTable<'_>) -> Result<()> {
    let ends = table.rows.iter().flat_map(|row| table.ends.map(|column| (row, row.cell(column))));
    let mut words = ends.filter(|(_, cell)| whole(cell).is_none());
    match words.clone().next() {
        Some((row, cell)) if words.all(|(_, cell)| Cell::of(cell) == Cell::Missing) => {
            Err(Error::at(path, row.line, format!("{} is not the number of a node", quote(cell))))
        }
        _ => Ok(()),
    }
}

fn weights(path: &Path, table: &EdgeTable<'_>, kind: Weights, delimiter: u8) -> Result<Vec<f64>> {
    let Some(column) = table.weight else { return Ok(vec![1.0; table.rows.len()]) };
    let has_decimal_commas = table.rows.par_iter().any(|row| shows_decimal_comma(row.cell(column)));
    let weight = |row: &Row| match row.cell(column) {
        cell if kind == Weights::Lengths && is_no_road(cell) => Ok(f64::INFINITY),
        cell => in_table(cell, delimiter, || has_decimal_commas),
    };
    if let Some(weights) = table.rows.par_iter().map(|row| weight(row).ok()).collect() {
        return Ok(weights);
    }
    let fault = table.rows.iter().find_map(|row| Some((row, weight(row).err()?)));
    let (row, cause) = fault.expect("the first pass met a fault");
    Err(Error::at(path, row.line, format!("the weight {} {cause}", quote(row.cell(column)))))
}

/// Nodes are numbered as they first occur.
fn between_names(
    path: &Path,
    table: &EdgeTable<'_>,
    weights: &[f64],
) -> Result<(Vec<Entry>, Names)> {
    let mut places: HashMap<&str, usize> = HashMap::new();
    let mut names = Vec::new();
    let mut edges = Vec::with_capacity(weights.len());
    for (row, &weight) in table.rows.iter().zip(weights) {
        let ends = table.ends.map(|column| row.cell(column));
        if ends.contains(&"") {
            return Err(Error::at(path, row.line, "an edge needs two nodes"));
        }
        let [source, target] = ends.map(|name| {
            *places.entry(name).or_insert_with(|| {
                names.push(name.to_owned());
                names.len() - 1
            })
        });
        edges.push((source, target, weight));
    }
    Ok((edges, Names::Listed(names)))
}
