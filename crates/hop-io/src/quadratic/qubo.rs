//! Reading QUBO and Ising models.

use std::path::Path;

use hop_core::Coding;
use hop_opt::quadratic::Model;

use super::counted::{Counts, check_matrix, check_size, check_square};
use super::edge_table::Weights;
use super::edges::{self, has_header_of_entries};
use super::format::Format;
use super::names::{Names, occurring};
use super::write::entries;
use crate::dimod;
use crate::error::{Error, InFile, Remedy, Result};
use crate::input::{Input, Kind};
use crate::list::{Entry, List, cells};
use crate::matrix::{self, Matrix, Values};
use crate::note::Part;
use crate::npy::Arrays;
use crate::numbers::{finite_at, whole};
use crate::printable::quote;
use crate::reader::Reader;
use crate::text::setting;

/// What a file of a quadratic model may leave unsaid.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct QuboOptions {
    /// The format, in place of the one that the file declares.
    pub format: Option<Format>,
    /// Whether the variables are binary or spins.
    pub vartype: Option<Coding>,
    /// Which problem of an OR-Library file to read, counted from 1.
    pub problem: Option<usize>,
}

/// A QUBO or Ising model as its file describes it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Qubo {
    /// The model, to be minimised.
    pub model: Model,
    /// The format that it was read in.
    pub format: Format,
    /// What the file calls each variable.
    pub names: Names,
}

impl Qubo {
    /// The model of a matrix that is in no file. Errors call it by `name`.
    ///
    /// # Errors
    /// If the matrix is not square or not finite, has a diagonal though its variables are spins, or
    /// is past the reader's limit.
    pub fn of_matrix(name: &str, values: Values, coding: Coding, reader: &Reader) -> Result<Self> {
        let (model, names) = from_matrix(Path::new(name), values.into(), coding, reader)?;
        Ok(Self { model, format: Format::Matrix, names })
    }
}

/// Reads a QUBO or Ising model to minimise.
///
/// ```
/// use std::path::Path;
/// use hop_io::quadratic::{QuboOptions, read_qubo};
///
/// let reader = hop_io::Reader::default().with_bytes("m.coo", "# vartype=SPIN\n0 1 -2");
/// let qubo = read_qubo(Path::new("m.coo"), QuboOptions::default(), &reader)?;
/// assert_eq!(qubo.model.value(&"11".parse()?)?, -2.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be read, or neither it nor the options say what format it is in and what its
/// variables are.
pub fn read_qubo(path: &Path, options: QuboOptions, reader: &Reader) -> Result<Qubo> {
    let mut input = Input::open(path, reader)?;
    dimod::refuse(&mut input)?;
    let is_text = input.kind == Kind::Text;
    let (text, array) = if is_text {
        (input.into_text()?, None)
    } else {
        (String::new(), Some(matrix::in_arrays(Arrays::open(input)?)?))
    };
    let list = List::new(path, &text, reader);
    let format = match options.format {
        Some(format) if !is_text && format != Format::Matrix => {
            return Err(Error::new(
                path,
                format!("an array holds a matrix, and the {format} format is text"),
            ));
        }
        Some(format) => format,
        None if is_text => declared_format(&text, &list)?,
        None => Format::Matrix,
    };
    let coding = coding(path, &text, format, options.vartype)?;
    if options.problem.is_some() && format != Format::Biqmac {
        return Err(Error::new(path, "only a file from OR-Library has problems to choose from"));
    }
    let (model, names) = match (format, array) {
        (Format::Matrix, Some(array)) => from_matrix(path, array, coding, reader)?,
        (Format::Matrix, None) => {
            let table = matrix::in_text(path, &text, reader, |shape| check_square(path, shape))?;
            from_matrix(path, table, coding, reader)?
        }
        (Format::Qbsolv, _) => qbsolv(list)?,
        (Format::Biqmac, _) => biqmac(list, options.problem)?,
        (Format::Coo, _) if has_header_of_entries(&text) => {
            headed_coo(path, &text, coding, reader)?
        }
        (Format::Coo, _) => coo(list, coding)?,
    };
    Ok(Qubo { model: with_comments(path, &text, model, reader)?, format, names })
}

fn declared_format(text: &str, list: &List<'_>) -> Result<Format> {
    let first = list.lines().next().ok_or_else(|| Error::new(list.path, "the file is empty"))?;
    if cells(first).take(2).eq(["p", "qubo"]) {
        return Ok(Format::Qbsolv);
    }
    if matrix::is_sparse_text(text) {
        return Ok(Format::Matrix);
    }
    if setting(text, "vartype").is_some() {
        return Ok(Format::Coo);
    }
    let undeclared = Error::new(list.path, "the file does not say what format it is in");
    match Format::of_path(list.path) {
        Some(Format::Matrix) if has_header_of_entries(text) => Ok(Format::Coo),
        by_name => by_name.ok_or(undeclared.settled_by(Remedy::QuboFormat)),
    }
}

fn coding(path: &Path, text: &str, format: Format, asked: Option<Coding>) -> Result<Coding> {
    let declared = match setting(text, "vartype") {
        None => None,
        Some((line, vartype)) => match vartype.to_lowercase().trim_start_matches("vartype.") {
            "binary" => Some(Coding::Binary),
            "spin" => Some(Coding::Bipolar),
            _ => {
                return Err(Error::at(
                    path,
                    line,
                    format!("vartype {} is neither BINARY nor SPIN", quote(vartype)),
                ));
            }
        },
    };
    match (declared.or(asked), format) {
        (Some(coding), _) if asked.is_some_and(|asked| asked != coding) => {
            Err(Error::new(path, "the file declares another vartype than the one that was given"))
        }
        (None, Format::Coo) => {
            let doubt =
                Error::new(path, "the file does not say whether its variables are binary or spins");
            Err(doubt.settled_by(Remedy::Vartype))
        }
        (Some(Coding::Bipolar), Format::Qbsolv | Format::Biqmac) => Err(Error::new(
            path,
            format!("the {format} format is binary; write a model of spins as COO"),
        )),
        (coding, _) => Ok(coding.unwrap_or(Coding::Binary)),
    }
}

/// Applies the leading comments, by which the objective is `scale · (value + offset)`.
fn with_comments(path: &Path, text: &str, mut model: Model, reader: &Reader) -> Result<Model> {
    if let Some((line, offset)) = setting(text, "offset") {
        model = model.with_offset(finite_at(path, line, offset)?).in_file(path)?;
    }
    let Some((line, scale)) = setting(text, "scale") else { return Ok(model) };
    let scale = finite_at(path, line, scale)?;
    reader.note(path, Part::Whole, format!("every value and the offset as scaled by {scale}"));
    let terms = entries(&model).map(|(row, column, value)| (row, column, scale * value));
    let scaled = Model::new(model.variables(), model.coding(), terms).in_file(path)?;
    scaled.with_offset(scale * model.offset()).in_file(path)
}

fn from_matrix(
    path: &Path,
    matrix: Matrix,
    coding: Coding,
    reader: &Reader,
) -> Result<(Model, Names)> {
    check_matrix(path, &matrix.values, reader)?;
    let [variables, _] = matrix.values.shape();
    let model = match matrix.values {
        Values::Sparse { entries, .. } => Model::new(variables, coding, entries),
        full @ Values::Full(_) => Model::from_owned_matrix(full.into_finite(path, reader)?, coding),
    };
    let model = model.in_file(path)?;
    // Some tools put the fields there, and others a constant.
    if coding == Coding::Bipolar && model.linear().iter().any(|&value| value != 0.0) {
        let message =
            "the diagonal of a matrix over spins has no one meaning; list its terms, as COO does";
        return Err(Error::new(path, message));
    }
    let model = model.with_offset(matrix.offset.unwrap_or(0.0)).in_file(path)?;
    Ok((model, Names::of_rows(matrix.names, variables)))
}

fn biqmac(file: List<'_>, problem: Option<usize>) -> Result<(Model, Names)> {
    let mut list = chosen_problem(file, problem)?;
    let counts = Counts::take(&mut list)?;
    let entries = counts.read(&list, 1, None)?;
    list.check_count(counts.entries, entries.len())?;
    let doubled = |(row, column, value): Entry| {
        (row, column, if row == column { value } else { 2.0 * value })
    };
    let model = Model::new(counts.variables, Coding::Binary, entries.into_iter().map(doubled));
    Ok((model.in_file(list.path)?, Names::Counted(1..counts.variables + 1)))
}

/// The lines of one problem. OR-Library starts a file with the number of its problems.
fn chosen_problem(file: List<'_>, problem: Option<usize>) -> Result<List<'_>> {
    let mut rest = file;
    let first_line: Vec<_> = cells(rest.take_line()?).map(whole).collect();
    let [Some(count)] = first_line[..] else {
        let only_one = Error::new(file.path, "the file has only one problem");
        return if problem.is_none_or(|problem| problem == 1) { Ok(file) } else { Err(only_one) };
    };
    let holds = Error::new(file.path, format!("the file holds {count} problems"));
    let problem = match problem {
        None if count == 1 => 1,
        Some(problem) if (1..=count).contains(&problem) => problem,
        _ => return Err(holds.settled_by(Remedy::Problem)),
    };
    file.reader.note(
        file.path,
        Part::Whole,
        format!("problem {problem} of {count}, as OR-Library lists them"),
    );
    let mut chosen = rest;
    for _ in 0..problem {
        let entries = Counts::take(&mut rest.clone())?.entries;
        chosen = rest.take_lines(entries.saturating_add(1));
    }
    Ok(chosen)
}

fn qbsolv(mut list: List<'_>) -> Result<(Model, Names)> {
    let header = list.take_line()?;
    let numbers: Vec<usize> = cells(header).skip(3).map_while(whole).collect();
    let (true, &[variables, diagonals, couplers]) = (header.starts_with('p'), &numbers[..]) else {
        return Err(list.expected("`p qubo 0 VARIABLES DIAGONALS COUPLERS`", header));
    };
    let counts = Counts { variables, entries: diagonals.saturating_add(couplers) };
    let entries = counts.read(&list, 0, None)?;
    list.check_count(counts.entries, entries.len())?;
    let model = Model::new(variables, Coding::Binary, entries).in_file(list.path)?;
    Ok((model, Names::Counted(0..variables)))
}

fn coo(list: List<'_>, coding: Coding) -> Result<(Model, Names)> {
    let mut entries = list.entries(0..usize::MAX, None)?;
    let indices = occurring(&entries);
    let largest =
        *indices.last().ok_or_else(|| Error::new(list.path, "the file has no entries"))?;
    // dimod leaves out a variable with no bias, so a few gaps are variables too.
    let has_few_gaps = largest < 2 * indices.len();
    let names =
        if has_few_gaps { Names::Counted(0..largest + 1) } else { Names::renumber(&mut entries) };
    check_size(list.path, names.count(), entries.len(), list.reader)?;
    Ok((Model::new(names.count(), coding, entries).in_file(list.path)?, names))
}

/// A table under a header such as `i,j,value`, whose variables may have names.
fn headed_coo(path: &Path, text: &str, coding: Coding, reader: &Reader) -> Result<(Model, Names)> {
    let (entries, names) = edges::parse(path, text, Weights::Values, reader)?;
    check_size(path, names.count(), entries.len(), reader)?;
    Ok((Model::new(names.count(), coding, entries).in_file(path)?, names))
}
