//! The names that people give to columns.

/// Headings of a column of labels, even when its cells are numbers.
const LABELS: [&str; 11] =
    ["#", "label", "name", "id", "index", "class", "pattern", "city", "node", "no.", "unnamed: 0"];

/// Headings that a column of whole numbers has as often when it is labels as when it is data.
const LABELS_OR_DATA: [&str; 10] =
    ["no", "nr", "number", "target", "digit", "category", "sample", "subject", "year", "total"];

/// Words that mark a row below a header as more of the header, and not as data with faults.
const SECOND_HEADINGS: [&str; 11] =
    ["unit", "units", "text", "string", "str", "from", "to", "origin", "y", "lat", "latitude"];

/// Headings of the column in which each edge starts.
pub(crate) const SOURCES: [&str; 7] =
    ["source", "from", "src", "node1", "node_1", "fromnodeid", "origin"];

/// Headings of the column in which each edge ends.
pub(crate) const TARGETS: [&str; 7] =
    ["target", "to", "dst", "node2", "node_2", "tonodeid", "destination"];

/// Headings of the two indices of an entry. Variables have such names too.
const INDICES: [[&str; 2]; 4] = [["i", "j"], ["u", "v"], ["row", "col"], ["row", "column"]];

/// Headings of the value of an entry, which no variable is likely to have.
const ENTRY_VALUES: [&str; 12] = [
    "value",
    "val",
    "weight",
    "bias",
    "coefficient",
    "coeff",
    "coef",
    "data",
    "flow",
    "cost",
    "distance",
    "length",
];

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

/// Whether a header is that of a list of entries, such as `i,j,value` or `from,to,flow`, in any order.
pub(crate) fn names_entries<'a>(headings: impl Iterator<Item = &'a str>) -> bool {
    let start: Vec<&str> = headings.filter(|heading| !heading.is_empty()).take(3).collect();
    let has_one_of = |names: &[&str]| start.iter().any(|heading| is_one_of(heading, names));
    let has_ends = start.len() == 3 && has_one_of(&SOURCES) && has_one_of(&TARGETS);
    has_ends || (index_columns(&start).is_some() && has_one_of(&ENTRY_VALUES))
}

/// The places of two headings such as `i` and `j`.
pub(crate) fn index_columns(headings: &[&str]) -> Option<[usize; 2]> {
    let place = |name| headings.iter().position(|heading| heading.eq_ignore_ascii_case(name));
    INDICES.iter().find_map(|&[row, column]| Some([place(row)?, place(column)?]))
}

/// The headings in a comment, where NumPy puts them, if it has one for each column.
pub(crate) fn in_comment<'a>(cells: impl Iterator<Item = &'a str>, width: usize) -> Vec<&'a str> {
    let mut cells: Vec<&str> = cells.collect();
    cells[0] = cells[0].trim_start_matches(['#', '%', '/', ' ']);
    let words: Vec<&str> = cells.iter().flat_map(|cell| cell.split_whitespace()).collect();
    [words, cells].into_iter().find(|headings| headings.len() == width).unwrap_or_default()
}
