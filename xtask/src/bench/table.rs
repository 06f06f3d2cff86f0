//! Results, printed in Markdown as they come.

use serde_json::Value;

/// The significant digits of a measurement. Timings are no more exact than that.
const SIGNIFICANT_DIGITS: f64 = 3.0;

/// The most decimals, so that a rounding error does not stretch its column.
const MOST_DECIMALS: f64 = 9.0;

#[derive(Default)]
pub(super) struct Table {
    header: Vec<String>,
    rows: Vec<Value>,
}

impl Table {
    /// Prints a JSON object as a row, under a new header if its keys are new.
    pub(super) fn add(&mut self, row: Value) {
        let fields = row.as_object().expect("a row is an object");
        let header: Vec<String> = fields.keys().cloned().collect();
        if header != self.header {
            println!("\n| {} |\n|{}", header.join(" | "), "---|".repeat(header.len()));
            self.header = header;
        }
        let cells: Vec<String> = fields.values().map(cell).collect();
        println!("| {} |", cells.join(" | "));
        self.rows.push(row);
    }

    pub(super) fn rows(&self) -> &[Value] {
        &self.rows
    }
}

fn cell(value: &Value) -> String {
    if let Some(text) = value.as_str() {
        return text.into();
    }
    match value.as_f64() {
        Some(0.0) => "0".into(),
        Some(real) if value.is_f64() => {
            let whole_digits = real.abs().log10().floor() + 1.0;
            let decimals = (SIGNIFICANT_DIGITS - whole_digits).clamp(0.0, MOST_DECIMALS) as usize;
            format!("{real:.decimals$}")
        }
        _ => value.to_string(),
    }
}
