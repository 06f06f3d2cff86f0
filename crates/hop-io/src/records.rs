//! Rows of results as CSV.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::atomic::write_atomic;
use crate::error::{InFile, Result};
use crate::input::Input;
use crate::paths::delimiter_for;
use crate::printable::printable;
use crate::reader::Reader;
use crate::text::delimiter;

/// Writes rows of cells as CSV, or with tabs to a `.tsv`. Text that a spreadsheet would run as a formula gets a leading `'`.
///
/// # Errors
/// If the file cannot be written, or the rows differ in length.
pub fn write_csv(path: &Path, rows: impl IntoIterator<Item = Vec<String>>) -> Result<()> {
    write_atomic(path, |out| {
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter_for(path)).from_writer(out);
        for row in rows {
            writer.write_record(row.iter().map(|cell| inert(cell)))?;
        }
        writer.flush()
    })
}

pub(crate) fn inert(cell: &str) -> String {
    let starts_formula = cell.trim_start().starts_with(['=', '+', '-', '@']);
    let is_formula = starts_formula && cell.parse::<f64>().is_err();
    if is_formula { format!("'{}", printable(cell)) } else { printable(cell) }
}

/// Reads a CSV file with a header, such as [`write_csv`] makes, into one record a row.
///
/// # Errors
/// If the file cannot be read, or a row does not fit the record.
pub fn read_records<T: DeserializeOwned>(path: &Path, reader: &Reader) -> Result<Vec<T>> {
    let text = Input::open(path, reader)?.into_text()?;
    let mut settings = csv::ReaderBuilder::new();
    let mut records = settings.delimiter(delimiter(&text)).from_reader(text.as_bytes());
    records.deserialize().map(|record| record.in_file(path)).collect()
}
