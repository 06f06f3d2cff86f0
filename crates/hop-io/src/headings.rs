//! The names that people give to columns.

use std::collections::HashMap;

/// Headings of a column of labels, even when its cells are numbers.
const LABELS: [&str; 11] =
    ["#", "label", "name", "id", "index", "class", "pattern", "city", "node", "no.", "unnamed: 0"];

/// Headings that a column of whole numbers has as often when it is labels as when it is data.
const LABELS_OR_DATA: [&str; 10] =
    ["no", "nr", "number", "target", "digit", "category", "sample", "subject", "year", "total"];

/// Words that mark a row below a header as more of the header, and not as data with faults.
const SECOND_HEADINGS: [&str; 11] =
    ["unit", "units", "text", "string", "str", "from", "to", "origin", "y", "lat", "latitude"];

pub(crate) fn is_one_of(heading: &str, names: &[&str]) -> bool {
    names.iter().any(|name| heading.eq_ignore_ascii_case(name))
}

/// The words of a heading in lower case: `LatDeg` and `lat_deg` both have `lat` and `deg`.
pub(crate) fn words(heading: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower_case = false;
    for letter in heading.chars() {
        if after_lower_case && letter.is_uppercase() {
            spaced.push(' ');
        }
        after_lower_case = letter.is_lowercase();
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

pub(crate) fn names_labels(heading: &str) -> bool {
    is_one_of(heading, &LABELS) || words(heading).last().is_some_and(|last| last == "id")
}

pub(crate) fn may_name_labels(heading: &str) -> bool {
    is_one_of(heading, &LABELS_OR_DATA)
}

/// Whether a heading is that of the labels that say the most.
pub(crate) fn names_names(heading: &str) -> bool {
    is_one_of(heading, &["name", "city", "label"])
}

pub(crate) fn names_totals(label: &str) -> bool {
    is_one_of(label.trim_end_matches(':'), &["total", "totals", "grand total", "sum"])
}

pub(crate) fn may_follow_a_header(cell: &str) -> bool {
    is_one_of(cell, &SECOND_HEADINGS) || names_labels(cell)
}

/// The headings in a comment, where NumPy puts them, if it has one for each column.
pub(crate) fn in_comment<'a>(cells: impl Iterator<Item = &'a str>, width: usize) -> Vec<&'a str> {
    let mut cells: Vec<&str> = cells.collect();
    cells[0] = cells[0].trim_start_matches(['#', '%', '/', ' ']);
    let words: Vec<&str> = cells.iter().flat_map(|cell| cell.split_whitespace()).collect();
    [words, cells].into_iter().find(|headings| headings.len() == width).unwrap_or_default()
}

/// For each row of a matrix, the place of the column with its name, if that column exists.
pub(crate) fn match_names(rows: &[String], columns: &[&str]) -> Vec<Option<usize>> {
    let exact = match_keys(rows, columns, str::to_owned);
    if exact.contains(&None) { match_keys(rows, columns, str::to_lowercase) } else { exact }
}

/// Rows that share a name take the columns of that name in order.
fn match_keys(rows: &[String], columns: &[&str], key: fn(&str) -> String) -> Vec<Option<usize>> {
    let mut places: HashMap<String, Vec<usize>> = HashMap::new();
    for (place, name) in columns.iter().enumerate().rev() {
        places.entry(key(name)).or_default().push(place);
    }
    rows.iter().map(|name| places.get_mut(&key(name))?.pop()).collect()
}
