//! Finding the header and the columns of a table of edges, whose nodes may be words.

use std::path::Path;

use crate::error::{Error, Remedy, Result};
use crate::headings::{SOURCES, TARGETS, index_columns, is_one_of, names_entries, names_totals};
use crate::note::Part;
use crate::numbers::{Cell, is_number, whole};
use crate::printable::quote;
use crate::reader::{LabelColumn, Reader};
use crate::table::{Row, Sheet};

const WEIGHTS: [&str; 6] = ["w", "length", "cost", "distance", "value", "weights"];

/// The first rows, among which a header is looked for.
pub(super) const MOST_TITLES: usize = 10;

/// The last rows, from which the nodes are judged to be numbers.
const SAMPLE: usize = 200;

/// What the numbers on the edges are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Weights {
    /// Any finite numbers. A list may have none.
    Couplings,
    /// Finite numbers, which a list must have, under any heading.
    Values,
    /// The lengths of roads, which a list must have, under any heading. One may be infinite or blank.
    Lengths,
}

/// The rows of the edges, and the columns that they are read from.
pub(super) struct EdgeTable<'a> {
    pub(super) rows: Vec<&'a Row>,
    pub(super) ends: [usize; 2],
    pub(super) weight: Option<usize>,
}

/// What the rows of edges look like.
struct Shape<'a> {
    path: &'a Path,
    reader: &'a Reader,
    width: usize,
    has_numbered_nodes: bool,
    delimiter: u8,
}

impl<'a> EdgeTable<'a> {
    pub(super) fn of(
        path: &'a Path,
        sheet: &'a Sheet,
        weights: Weights,
        reader: &'a Reader,
    ) -> Result<Self> {
        let mut all: Vec<&Row> = sheet.rows.iter().collect();
        drop_surroundings(path, &mut all, reader);
        let sample = || all.iter().rev().filter(|row| !row.is_marked()).take(SAMPLE);
        let last = sample().next().ok_or_else(|| Error::new(path, "the file has no edges"))?;
        if last.filled() < 2 {
            return Err(Error::at(
                path,
                last.line,
                "an edge needs two nodes, and each has a line of its own",
            ));
        }
        let numbered = sample().filter(|row| has_numbered_ends(row)).count();
        let shape = Shape {
            path,
            reader,
            width: match weights {
                Weights::Couplings | Weights::Values => cells_before_a_comment(last),
                // The last length may be blank.
                Weights::Lengths => cells_before_a_comment(last).max(last.len().min(3)),
            },
            has_numbered_nodes: has_numbered_ends(last) && 2 * numbered >= sample().count(),
            delimiter: sheet.delimiter,
        };
        let mut rows = Vec::with_capacity(all.len());
        for (index, &row) in all.iter().enumerate() {
            if row.is_marked() && !shape.has_marked_node(row)? {
                reader.note(path, Part::Line(row.line), "a comment");
            } else if shape.fits(row) {
                rows.push(row);
            } else if rows.is_empty() && shape.is_heading(row, all.len() - index - 1) {
                reader.note(
                    path,
                    Part::Line(row.line),
                    if is_number(row.cell(0)) { "a count" } else { "a title" },
                );
            } else {
                return Err(row.wrong_width(path, shape.width));
            }
        }
        let header = if shape.starts_with_header(&rows)? { Some(rows.remove(0)) } else { None };
        if let Some(header) = header {
            reader.note(path, Part::Line(header.line), "the header");
        }
        if rows.is_empty() {
            return Err(Error::new(path, "the file has no edges"));
        }
        shape.with_columns(header, rows, weights)
    }
}

/// Drops what a spreadsheet has around its edges: titles above the header, units below it, and totals.
fn drop_surroundings(path: &Path, rows: &mut Vec<&Row>, reader: &Reader) {
    let is_blank = |row: &Row, column| Cell::of(row.cell(column)) == Cell::Blank;
    let mut head = rows.iter().take(MOST_TITLES);
    if let Some(header) =
        head.position(|row| heads_a_list(row) && !row.is_marked() && !row.cells().any(is_number))
    {
        for title in rows.drain(..header) {
            reader.note(path, Part::Line(title.line), "a title");
        }
        let is_units = |row: &Row| is_blank(row, 0) && !row.cells().any(is_number);
        if rows.get(1).is_some_and(|row| is_units(row)) {
            reader.note(path, Part::Line(rows.remove(1).line), "units");
        }
    }
    if let Some(totals) = rows.pop_if(|row| names_totals(row.cell(0)) && is_blank(row, 1)) {
        reader.note(path, Part::Line(totals.line), "totals");
    }
}

pub(crate) fn heads_a_list(row: &Row) -> bool {
    let has_one_of = |names: &[&str]| row.cells().any(|cell| is_one_of(cell, names));
    (has_one_of(&SOURCES) && has_one_of(&TARGETS)) || names_entries(row.cells())
}

fn has_numbered_ends(row: &Row) -> bool {
    whole(row.cell(0)).is_some() && whole(row.cell(1)).is_some()
}

fn cells_before_a_comment(row: &Row) -> usize {
    (2..row.filled()).find(|&column| row.cell(column).starts_with('#')).unwrap_or(row.filled())
}

impl Shape<'_> {
    fn fits(&self, row: &Row) -> bool {
        // Rudy's and DIMACS's comments start with this word, which among names is a node.
        let is_remark = self.has_numbered_nodes && row.cell(0) == "c" && !is_number(row.cell(1));
        !is_remark
            && row.filled() > 1
            && (row.has_width(self.width) || cells_before_a_comment(row) == self.width)
    }

    /// Whether a row that starts like a comment is an edge from a node such as `#rust`.
    fn has_marked_node(&self, row: &Row) -> Result<bool> {
        let could_be_edge = !self.has_numbered_nodes
            && row.cell(0).len() > 1
            && row.has_width(self.width)
            && (self.width == 2 || is_number(row.cell(2)));
        if !could_be_edge
            || row.starts_quoted
            || self.reader.labels() == Some(&LabelColumn::Number(1))
        {
            return Ok(could_be_edge);
        }
        let message = format!("{} could be a node, or a comment to delete", quote(row.cell(0)));
        Err(Error::at(self.path, row.line, message).settled_by(Remedy::KeepRow(1)))
    }

    /// Whether a row above the edges, and of another width, is a title or a count, and no faulty edge.
    fn is_heading(&self, row: &Row, rows_below: usize) -> bool {
        let is_count = row.filled() == 1 || whole(row.cell(1)) == Some(rows_below);
        if is_number(row.cell(0)) {
            return is_count && row.filled() < self.width;
        }
        self.has_numbered_nodes || row.filled() == 1
    }

    fn starts_with_header(&self, rows: &[&Row]) -> Result<bool> {
        let Some((first, below)) = rows.split_first() else { return Ok(false) };
        if let Some(told) = self.reader.header() {
            return Ok(told);
        }
        let has_number = first.cells().any(is_number);
        let is_above_numbers = self.has_numbered_nodes
            || below.iter().take(1).any(|row| row.cells().skip(2).any(is_number));
        let has_faulty_weight = Cell::of(first.cell(2)) == Cell::Missing;
        if (heads_a_list(first) && !has_number)
            || first.cell(0).is_empty()
            || (is_above_numbers && !has_number && !has_faulty_weight)
        {
            return Ok(true);
        }
        let is_count = self.width == 2 && whole(first.cell(1)) == Some(below.len()) && {
            let nodes = whole(first.cell(0));
            below.iter().all(|row| whole(row.cell(0)).max(whole(row.cell(1))) <= nodes)
        };
        let counts_columns =
            first.cells().zip(0..).all(|(cell, column)| cell.parse() == Ok(column));
        // Collections of graphs put a tab between the nodes, and often start with the edge from 0 to 1.
        let is_pandas =
            counts_columns && first.line == 1 && (self.delimiter != b'\t' || self.width > 2);
        let is_stranger =
            |name: &str| !below.iter().any(|row| row.cell(0) == name || row.cell(1) == name);
        let is_unrelated =
            || !has_number && is_stranger(first.cell(0)) && is_stranger(first.cell(1));
        if !below.is_empty()
            && (is_count || (self.delimiter != b' ' && (is_pandas || is_unrelated())))
        {
            let doubt =
                Error::at(self.path, first.line, "this row could be an edge, or a header or count");
            return Err(doubt.settled_by(Remedy::Header));
        }
        Ok(false)
    }

    fn with_columns<'a>(
        &self,
        header: Option<&Row>,
        rows: Vec<&'a Row>,
        weights: Weights,
    ) -> Result<EdgeTable<'a>> {
        let heading = |column: usize| header.map_or("?", |header| header.cell(column));
        let headed = |names: &[&str]| -> Vec<usize> {
            (0..self.width).filter(|&column| is_one_of(heading(column), names)).collect()
        };
        let in_doubt = || {
            let advice = match weights {
                Weights::Couplings => "head them source, target and weight, or keep only the nodes",
                Weights::Values => "keep only the two indices and the value",
                Weights::Lengths => {
                    "head the ends \"from\" and \"to\", and the length to use \"weight\""
                }
            };
            Error::new(self.path, format!("the columns are in doubt; {advice}"))
        };
        let is_required = weights != Weights::Couplings;
        // pandas leaves its index without a heading.
        let first = usize::from(heading(0).is_empty());
        let named_ends = headed(&SOURCES).first().copied().zip(headed(&TARGETS).first().copied());
        let headings: Vec<&str> = (0..self.width).map(heading).collect();
        let indices = index_columns(&headings).filter(|_| names_entries(headings.iter().copied()));
        let ends = named_ends.map(<[usize; 2]>::from).or(indices).unwrap_or([first, first + 1]);
        let others: Vec<usize> =
            (first..self.width).filter(|column| !ends.contains(column)).collect();
        let numeric: Vec<usize> =
            others.iter().copied().filter(|&column| is_number(rows[0].cell(column))).collect();
        let is_unnamed = header.is_none() || is_number(heading(ends[0]));
        let weight = match (&headed(&["weight"])[..], &headed(&WEIGHTS)[..], &others[..]) {
            _ if ends[1] >= self.width => {
                return Err(Error::at(self.path, rows[0].line, "an edge needs two nodes"));
            }
            (&[column], ..) | ([], &[column], _) if others.contains(&column) => Some(column),
            (.., &[column]) if is_unnamed || is_required => Some(column),
            ([], [], _) if is_required && numeric.len() == 1 => Some(numeric[0]),
            (.., []) if weights == Weights::Lengths => {
                return Err(Error::at(self.path, rows[0].line, "a road needs a length"));
            }
            _ if is_required => return Err(in_doubt()),
            ([], [], _) if numeric.is_empty() && (others.is_empty() || !is_unnamed) => None,
            _ => return Err(in_doubt()),
        };
        for column in (0..first).chain(others).filter(|&column| Some(column) != weight) {
            self.reader.note(self.path, Part::Column(column + 1), "unused");
        }
        Ok(EdgeTable { rows, ends, weight })
    }
}
