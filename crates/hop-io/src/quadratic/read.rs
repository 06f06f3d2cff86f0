//! Reading lists of `i j value` entries, and matrices.

use std::path::Path;

use hop_core::{Coding, MAX_NEURONS, check};
use hop_opt::quadratic::Model;

use super::Format;
use crate::error::InFile;
use crate::text::{finite, lines, quote, read_text, words};
use crate::{Error, MemoryLimit, Result, npy, read_matrix};

/// What solving takes for each variable and each entry, in bytes.
const VARIABLE_BYTES: u64 = 250;
const ENTRY_BYTES: u64 = 100;

type Entry = (usize, usize, f64);

/// Reads a QUBO or Ising model to minimise, in the given format or else the one that the file declares.
pub fn read_qubo(
    path: &Path,
    format: Option<Format>,
    limit: MemoryLimit,
) -> Result<(Model, Format)> {
    let text = if npy::is_array(path) { String::new() } else { read_text(path, limit)? };
    let list = List { path, text: &text, limit };
    let declared = match list.body().next() {
        Some((_, line)) if words(line).take(2).eq(["p", "qubo"]) => Some(Format::Qbsolv),
        _ if list.setting("vartype").is_some() => Some(Format::Coo),
        None if !npy::is_array(path) => return Err(Error::new(path, "the file is empty")),
        _ => Format::of_path(path),
    };
    let format = format.or(declared).ok_or_else(|| {
        Error::new(path, "the file does not say what format it is in; give --format qbsolv, biqmac, coo or matrix, or use `hop maxcut` for a graph")
    })?;
    let model = match format {
        Format::Matrix => list.matrix()?,
        Format::Qbsolv => list.qbsolv()?,
        Format::Biqmac => list.biqmac()?,
        Format::Coo => list.coo()?,
    };
    let offset =
        list.setting("offset").map_or(Ok(0.0), |(line, value)| finite(path, line, value))?;
    Ok((model.with_offset(offset).in_file(path)?, format))
}

/// Reads a graph for Max-Cut in the Gset (rudy) format: `n m`, then `i j w`, numbered from 1.
pub fn read_graph(path: &Path, limit: MemoryLimit) -> Result<Model> {
    let (nodes, edges) = List { path, text: &read_text(path, limit)?, limit }.counted(Some(1.0))?;
    Model::max_cut(nodes, edges).in_file(path)
}

struct List<'a> {
    path: &'a Path,
    text: &'a str,
    limit: MemoryLimit,
}

fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '%', 'c', 'C'])
}

/// Spaces, tabs and semicolons always separate; commas do unless they are decimal commas.
fn cells(line: &str) -> impl Iterator<Item = &str> {
    let by_commas = line.bytes().find(|byte| b",; \t".contains(byte)) == Some(b',');
    line.split(move |c: char| c.is_whitespace() || c == ';' || c == '"' || (by_commas && c == ','))
        .filter(|cell| !cell.is_empty())
}

impl<'a> List<'a> {
    fn body(&self) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        lines(self.text).filter(|(_, line)| {
            !is_comment(line) && !line.trim_start_matches([',', ';']).is_empty()
        })
    }

    /// The value of a leading comment such as `# vartype=SPIN`.
    fn setting(&self, key: &str) -> Option<(usize, &'a str)> {
        lines(self.text).take_while(|(_, line)| is_comment(line)).find_map(|(number, line)| {
            let (name, value) = line[1..].split_once(['=', ':'])?;
            name.trim().eq_ignore_ascii_case(key).then(|| (number, value.trim()))
        })
    }

    /// The entries after `skipped` header lines, renumbered from 0. A missing value is `default`, if there is one.
    fn entries(
        &self,
        skipped: usize,
        range: std::ops::Range<usize>,
        default: Option<f64>,
    ) -> Result<Vec<Entry>> {
        let entry = |(line, text): (usize, &str)| {
            let malformed = || {
                Error::at(
                    self.path,
                    line,
                    format!("expected two indices and a value, found {}", quote(text)),
                )
            };
            let mut cells = cells(text).take_while(|cell| !cell.starts_with('#'));
            let mut index = || match cells.next().and_then(whole).ok_or_else(malformed)? {
                index if range.contains(&index) => Ok(index - range.start),
                index => Err(Error::at(
                    self.path,
                    line,
                    format!(
                        "index {index} is outside {} to {}, the range of this format",
                        range.start,
                        range.end - 1
                    ),
                )),
            };
            let (a, b) = (index()?, index()?);
            match (cells.next(), cells.next()) {
                (Some(value), None) => Ok((a, b, finite(self.path, line, value)?)),
                (None, _) => default
                    .filter(|_| {
                        self.body()
                            .nth(skipped)
                            .is_some_and(|(_, first)| self::cells(first).count() == 2)
                    })
                    .map(|value| (a, b, value))
                    .ok_or_else(malformed),
                _ => Err(malformed()),
            }
        };
        self.body().skip(skipped).map(entry).collect()
    }

    fn check_size(&self, variables: usize, entries: usize) -> Result<()> {
        check::that(variables > 0, "there must be at least one variable")
            .and(check::at_most("variables", variables, MAX_NEURONS))
            .in_file(self.path)?;
        let bytes = VARIABLE_BYTES * variables as u64 + ENTRY_BYTES * entries as u64;
        self.limit.allow(&format!("a problem of {variables} variables"), bytes).in_file(self.path)
    }

    fn check_count(&self, promised: usize, found: usize) -> Result<()> {
        let hint = if found < promised { "; the file is cut short" } else { "" };
        check::that(
            promised == found,
            &format!("the header promises {promised} entries, but there are {found}{hint}"),
        )
        .in_file(self.path)
    }

    /// A header of `n m`, and m entries numbered from 1.
    fn counted(&self, default: Option<f64>) -> Result<(usize, Vec<Entry>)> {
        let (line, header) =
            self.body().next().ok_or_else(|| Error::new(self.path, "the file is empty"))?;
        let [size, count] = cells(header).map_while(whole).collect::<Vec<_>>()[..] else {
            return Err(Error::at(
                self.path,
                line,
                format!(
                    "expected a header of two numbers, the nodes and the entries, found {}",
                    quote(header)
                ),
            ));
        };
        self.check_size(size, count.min(self.text.len() / 4))?;
        let entries = self.entries(1, 1..size + 1, default)?;
        self.check_count(count, entries.len())?;
        Ok((size, entries))
    }

    fn matrix(&self) -> Result<Model> {
        if self.coding()? == Coding::Bipolar {
            return Err(Error::new(
                self.path,
                "a matrix is read as xᵀQx over 0 and 1; write a model of spins as COO",
            ));
        }
        let matrix = read_matrix(self.path, self.limit)?;
        self.check_size(matrix.nrows(), matrix.iter().filter(|&&entry| entry != 0.0).count())?;
        Model::from_matrix(matrix.view()).in_file(self.path)
    }

    fn biqmac(&self) -> Result<Model> {
        let (variables, entries) = self.counted(None)?;
        Model::new(
            variables,
            Coding::Binary,
            entries
                .into_iter()
                .map(|(a, b, value)| (a, b, if a == b { value } else { 2.0 * value })),
        )
        .in_file(self.path)
    }

    fn qbsolv(&self) -> Result<Model> {
        let (line, header) = self.body().next().unwrap_or_default();
        let counts: Option<Vec<usize>> =
            header.starts_with('p').then(|| words(header).skip(3).map_while(whole).collect());
        let Some(&[variables, diagonal, couplers]) = counts.as_deref() else {
            return Err(Error::at(
                self.path,
                line,
                format!(
                    "expected `p qubo 0 VARIABLES DIAGONALS COUPLERS`, found {}",
                    quote(header)
                ),
            ));
        };
        self.check_size(variables, couplers.min(self.text.len() / 4))?;
        let entries = self.entries(1, 0..variables, None)?;
        self.check_count(diagonal.saturating_add(couplers), entries.len())?;
        Model::new(variables, Coding::Binary, entries).in_file(self.path)
    }

    fn coding(&self) -> Result<Coding> {
        match self.setting("vartype") {
            Some((_, vartype)) if vartype.eq_ignore_ascii_case("spin") => Ok(Coding::Bipolar),
            Some((line, vartype)) if !vartype.eq_ignore_ascii_case("binary") => Err(Error::at(
                self.path,
                line,
                format!("vartype {} is neither BINARY nor SPIN", quote(vartype)),
            )),
            _ => Ok(Coding::Binary),
        }
    }

    fn coo(&self) -> Result<Model> {
        let entries = self.entries(0, 0..MAX_NEURONS, None)?;
        let variables = entries.iter().map(|&(a, b, _)| a.max(b) + 1).max().unwrap_or(0);
        self.check_size(variables, entries.len())?;
        Model::new(variables, self.coding()?, entries).in_file(self.path)
    }
}

/// NumPy writes indices as `1.0e+00`.
fn whole(word: &str) -> Option<usize> {
    word.parse().ok().or_else(|| {
        word.parse::<f64>()
            .ok()
            .filter(|value| *value >= 0.0 && value.fract() == 0.0)
            .map(|value| value as usize)
    })
}
