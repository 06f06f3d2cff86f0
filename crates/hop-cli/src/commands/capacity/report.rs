//! The rows of a sweep as a table, as CSV and as JSON.

use std::path::Path;

use anyhow::Result;
use hop_memory::capacity::{Row, Variable};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::session::Report;
use crate::text::{number, percent, some_of, table_of};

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
        // The other settings get a column only if some row has them, and the size only if it varies.
        let usual = [Variable::Load, Variable::Patterns, Variable::Noise, Variable::Temperature];
        let has_column = |variable: &Variable| match variable.values(&self.rows).len() {
            values if *variable == Variable::Neurons => values > 1,
            values => values > 0 && !usual.contains(variable),
        };
        let others = Variable::ALL.into_iter().filter(has_column);
        let variables: Vec<Variable> = usual.into_iter().chain(others).collect();
        let mut header = vec!["rule"];
        header.extend(variables.iter().map(|variable| variable.name()));
        header.extend(["overlap", "error", "theory", "exact", "bit error"]);
        let mut text =
            table_of(&header, self.rows.iter().map(|row| cells(row, &variables)), SHOWN_ROWS);
        for row in self.rows.iter().take(SHOWN_ROWS) {
            let Some(histogram) = &row.histogram else { continue };
            let counts: Vec<String> =
                histogram.0.iter().map(|[wrong, cues]| format!("{cues} with {wrong}")).collect();
            text += &format!("row {}, cues by wrong bits: {}\n", row.row, some_of(&counts));
        }
        text
    }

    fn json(&self) -> impl Serialize {
        self
    }
}

fn cells(row: &Row, variables: &[Variable]) -> Vec<String> {
    let decimals = |value: Option<f64>| value.map_or("-".into(), |value| format!("{value:.4}"));
    let mut cells = vec![match row.similarity.zip(row.separation) {
        Some((similarity, separation)) => format!("{separation} {similarity}"),
        None => row.rule.clone(),
    }];
    cells.extend(variables.iter().map(|variable| variable.of(row).map_or("-".into(), number)));
    cells.extend([row.mean_overlap, row.overlap_error, row.theory].map(decimals));
    cells.push(row.exact.map_or("-".into(), percent));
    cells.push(decimals(row.bit_error));
    cells
}
