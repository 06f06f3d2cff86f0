//! The rows of a sweep as a table, as CSV and as JSON.

use std::path::Path;

use anyhow::Result;
use hop_memory::capacity::Row;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::session::Report;
use crate::text::{number, percent, table_of};

/// The most rows that are printed. The rows are the whole result, so this is far above a screen.
const SHOWN_ROWS: usize = 1000;

#[derive(Serialize)]
pub(super) struct Measured {
    pub(super) rows: Vec<Row>,
    pub(super) seconds: f64,
}

impl Measured {
    /// The columns are the rows' JSON keys, so that a shard reads back as the same rows.
    pub(super) fn write(&self, path: &Path) -> Result<()> {
        let cell = |value: Value| match value {
            Value::Null => String::new(),
            Value::String(text) => text,
            number => number.to_string(),
        };
        let header = fields(&Row::default()).keys().cloned().collect();
        let rows = self.rows.iter().map(|row| fields(row).into_values().map(cell).collect());
        Ok(hop_io::write_csv(path, std::iter::once(header).chain(rows))?)
    }
}

fn fields(row: &Row) -> Map<String, Value> {
    let Value::Object(fields) = json!(row) else { unreachable!("a row is a struct") };
    fields
}

impl Report for Measured {
    fn text(&self) -> String {
        let header = [
            "rule",
            "load",
            "patterns",
            "noise",
            "temperature",
            "overlap",
            "error",
            "theory",
            "exact",
        ];
        table_of(&header, self.rows.iter().map(cells), SHOWN_ROWS)
    }

    fn json(&self) -> impl Serialize {
        self
    }
}

fn cells(row: &Row) -> Vec<String> {
    let decimals = |value: Option<f64>| value.map_or("-".into(), |value| format!("{value:.4}"));
    vec![
        row.rule.clone(),
        number(row.load),
        row.patterns.to_string(),
        number(row.noise),
        number(row.temperature),
        decimals(row.mean_overlap),
        decimals(row.overlap_error),
        decimals(row.theory),
        row.exact.map_or("-".into(), percent),
    ]
}
