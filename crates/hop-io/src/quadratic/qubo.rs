//! Reading QUBO and Ising models.

use std::path::Path;

use hop_core::Coding;
use hop_opt::quadratic::Model;

use super::Format;
use super::list::List;
use crate::error::InFile;
use crate::numbers::{finite_at, whole};
use crate::text::{quote, read_text};
use crate::{Error, MemoryLimit, Result, npy};

/// Reads a QUBO or Ising model to minimise, in the given format or else the one that the file declares.
pub fn read_qubo(
    path: &Path,
    format: Option<Format>,
    limit: MemoryLimit,
) -> Result<(Model, Format)> {
    let text = if npy::is_array(path) { String::new() } else { read_text(path, limit)? };
    let list = &List { path, text: &text, limit };
    let declared = match list.body().next() {
        Some((_, line)) if line.split_whitespace().take(2).eq(["p", "qubo"]) => {
            Some(Format::Qbsolv)
        }
        _ if list.setting("vartype").is_some() => Some(Format::Coo),
        None if !npy::is_array(path) => return Err(Error::new(path, "the file is empty")),
        _ => Format::of_path(path),
    };
    let format = format.or(declared).ok_or_else(|| {
        let advice = "give --format qbsolv, biqmac, coo or matrix, or use `hop maxcut` for a graph";
        Error::new(path, format!("the file does not say what format it is in; {advice}"))
    })?;
    let model = match format {
        Format::Matrix => matrix(list)?,
        Format::Qbsolv => qbsolv(list)?,
        Format::Biqmac => biqmac(list)?,
        Format::Coo => coo(list)?,
    };
    let offset =
        list.setting("offset").map_or(Ok(0.0), |(line, value)| finite_at(path, line, value))?;
    Ok((model.with_offset(offset).in_file(path)?, format))
}

fn matrix(list: &List<'_>) -> Result<Model> {
    if coding(list)? == Coding::Bipolar {
        let message = "a matrix is read as xᵀQx over 0 and 1; write a model of spins as COO";
        return Err(Error::new(list.path, message));
    }
    Model::from_matrix(list.matrix()?.view()).in_file(list.path)
}

fn biqmac(list: &List<'_>) -> Result<Model> {
    let (variables, entries) = list.counted(None)?;
    let terms =
        entries.into_iter().map(|(a, b, value)| (a, b, if a == b { value } else { 2.0 * value }));
    Model::new(variables, Coding::Binary, terms).in_file(list.path)
}

fn qbsolv(list: &List<'_>) -> Result<Model> {
    let (line, header) = list.body().next().unwrap_or_default();
    let counts: Option<Vec<usize>> = header
        .starts_with('p')
        .then(|| header.split_whitespace().skip(3).map_while(whole).collect());
    let Some(&[variables, diagonal, couplers]) = counts.as_deref() else {
        let message =
            format!("expected `p qubo 0 VARIABLES DIAGONALS COUPLERS`, found {}", quote(header));
        return Err(Error::at(list.path, line, message));
    };
    list.check_size(variables, couplers.min(list.text.len() / 4))?;
    let entries = list.entries(1, 0..variables, None)?;
    list.check_count(diagonal.saturating_add(couplers), entries.len())?;
    Model::new(variables, Coding::Binary, entries).in_file(list.path)
}

fn coo(list: &List<'_>) -> Result<Model> {
    let (variables, entries) = list.uncounted(None)?;
    Model::new(variables, coding(list)?, entries).in_file(list.path)
}

fn coding(list: &List<'_>) -> Result<Coding> {
    match list.setting("vartype") {
        Some((_, vartype)) if vartype.eq_ignore_ascii_case("spin") => Ok(Coding::Bipolar),
        Some((line, vartype)) if !vartype.eq_ignore_ascii_case("binary") => Err(Error::at(
            list.path,
            line,
            format!("vartype {} is neither BINARY nor SPIN", quote(vartype)),
        )),
        _ => Ok(Coding::Binary),
    }
}
