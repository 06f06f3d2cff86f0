//! Tables of patterns whose cells are `+` and `-`.

/// What stands between the cells of a table.
const SEPARATORS: [char; 6] = [' ', '\t', ',', ';', '|', '\n'];

/// The text with 1 for `+` and -1 for `-`, if its last row is made of those.
pub(super) fn as_numbers(text: &str) -> Option<String> {
    if !is_row_of_signs(text.trim_end().lines().next_back()?) || !text.contains('+') {
        return None;
    }
    let mut numbers = String::new();
    for line in text.split_inclusive('\n') {
        if !is_row_of_signs(line) {
            numbers += line;
            continue;
        }
        for piece in line.split_inclusive(SEPARATORS) {
            let cell = piece.trim_end_matches(SEPARATORS);
            numbers += match cell {
                "+" => "1",
                "-" => "-1",
                other => other,
            };
            numbers += &piece[cell.len()..];
        }
    }
    Some(numbers)
}

/// A row may have one other cell, which is its label.
fn is_row_of_signs(line: &str) -> bool {
    let cells = line.split(SEPARATORS).filter(|cell| !cell.is_empty());
    let is_sign = |cell: &&str| matches!(*cell, "+" | "-" | "?");
    let has_two_others = cells.clone().filter(|cell| !is_sign(cell)).nth(1).is_some();
    !has_two_others && cells.filter(is_sign).nth(1).is_some()
}
