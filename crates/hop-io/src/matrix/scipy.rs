//! The `.npz` files of SciPy's sparse matrices.

use std::collections::HashMap;

use ndarray::ArrayD;

use super::stored::Values;
use crate::error::{Error, Result};
use crate::list::Entry;
use crate::npy::Arrays;
use crate::numbers::as_whole;

pub(crate) fn is_sparse(arrays: &Arrays<'_>) -> bool {
    ["format", "shape", "data"].iter().all(|name| arrays.contains(name))
}

pub(super) fn read(arrays: Arrays<'_>) -> Result<Values> {
    let path = arrays.path;
    let parts = Parts(arrays.read_all()?.into_iter().collect());
    let layout: String = parts.0["format"].iter().map(|&letter| char::from(letter as u8)).collect();
    let entries = match layout.as_str() {
        "coo" => parts.coordinates(),
        "csr" => parts.compressed(),
        "csc" => parts.compressed().map(transposed),
        "dia" => parts.diagonals(),
        _ => return Err(Error::new(path, "this sparse layout is not read; save it with tocsr()")),
    };
    let damaged = || Error::new(path, "the sparse matrix is damaged");
    let entries = entries.ok_or_else(damaged)?;
    let Some(&[rows @ 1..=usize::MAX, columns @ 1..=usize::MAX]) =
        parts.indices("shape").as_deref()
    else {
        return Err(damaged());
    };
    if entries.iter().any(|&(row, column, _)| row >= rows || column >= columns) {
        return Err(damaged());
    }
    Ok(Values::Sparse { rows, columns, entries })
}

fn transposed(entries: Vec<Entry>) -> Vec<Entry> {
    entries.into_iter().map(|(row, column, value)| (column, row, value)).collect()
}

/// The arrays of the file by name. Each method gives nothing if they do not fit together.
struct Parts(HashMap<String, ArrayD<f64>>);

impl Parts {
    fn indices(&self, name: &str) -> Option<Vec<usize>> {
        self.0.get(name)?.iter().map(|&index| as_whole(index)).collect()
    }

    fn with_data(&self, rows: &[usize], columns: &[usize]) -> Option<Vec<Entry>> {
        let data = self.0["data"].as_slice()?;
        if rows.len() != data.len() || columns.len() != data.len() {
            return None;
        }
        Some((0..data.len()).map(|entry| (rows[entry], columns[entry], data[entry])).collect())
    }

    fn coordinates(&self) -> Option<Vec<Entry>> {
        if let Some(both) = self.indices("coords") {
            let (rows, columns) = both.split_at(both.len() / 2);
            return self.with_data(rows, columns);
        }
        self.with_data(&self.indices("row")?, &self.indices("col")?)
    }

    fn compressed(&self) -> Option<Vec<Entry>> {
        let columns = self.indices("indices")?;
        let mut rows = Vec::with_capacity(columns.len());
        for (row, &end) in self.indices("indptr")?.iter().skip(1).enumerate() {
            if !(rows.len()..=columns.len()).contains(&end) {
                return None;
            }
            rows.resize(end, row);
        }
        self.with_data(&rows, &columns)
    }

    /// Each diagonal is stored at the full width, with padding where it leaves the matrix.
    fn diagonals(&self) -> Option<Vec<Entry>> {
        let [rows, columns] = self.indices("shape")?[..] else { return None };
        let offsets = self.0.get("offsets")?;
        let data = &self.0["data"];
        if data.ndim() != 2 || data.shape()[0] != offsets.len() {
            return None;
        }
        let mut entries = Vec::new();
        for (diagonal, offset) in data.outer_iter().zip(offsets) {
            for (column, &value) in diagonal.iter().take(columns).enumerate() {
                if let Some(row) = as_whole(column as f64 - offset).filter(|&row| row < rows) {
                    entries.push((row, column, value));
                }
            }
        }
        Some(entries)
    }
}
