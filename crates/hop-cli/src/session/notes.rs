//! What was not taken as data, for the report.

use std::path::Path;

use hop_io::{Note, Part};
use serde::Serialize;

/// The most notes that the line shows. JSON has them all.
const MOST_SHOWN: usize = 6;

#[derive(Serialize)]
pub(super) struct JsonNote<'a> {
    file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
    #[serde(rename = "as")]
    taken_as: &'a str,
}

impl<'a> From<&'a Note> for JsonNote<'a> {
    fn from(note: &'a Note) -> Self {
        Self {
            file: note.file.display().to_string(),
            line: if let Part::Line(line) = note.part { Some(line) } else { None },
            column: if let Part::Column(column) = note.part { Some(column) } else { None },
            taken_as: &note.taken_as,
        }
    }
}

/// The notes after the names of their files, as in `a.csv: line 1 as the header, column 1 as labels`.
pub(super) fn read_line(notes: &[Note]) -> String {
    if notes.is_empty() {
        return "everything as data".into();
    }
    let mut line = String::new();
    let mut last_file: Option<&Path> = None;
    for note in notes.iter().take(MOST_SHOWN) {
        let name = note.file.file_name().unwrap_or_default().display();
        line += &match last_file.replace(&note.file) {
            None => format!("{name}: {note}"),
            Some(last) if last == note.file => format!(", {note}"),
            Some(_) => format!("; {name}: {note}"),
        };
    }
    if notes.len() > MOST_SHOWN {
        line += &format!(", and {} more", notes.len() - MOST_SHOWN);
    }
    line
}
