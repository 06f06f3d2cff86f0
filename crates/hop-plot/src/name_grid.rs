//! The table that names such as `x_Ann_3_late` or `x[2,5]` spell out.

use std::collections::HashMap;

/// What stands between the parts of a name.
const SEPARATORS: [char; 7] = ['_', ',', '.', '[', ']', '(', ')'];

/// The most parts that a row's name has.
const MOST_PARTS: usize = 4;

/// Names that are cut in two: the start gives the row, and the rest the column.
pub(crate) struct NameGrid {
    pub(crate) rows: Vec<String>,
    pub(crate) columns: Vec<String>,
    /// The row and the column of each name.
    pub(crate) cells: Vec<[usize; 2]>,
}

impl NameGrid {
    /// The squarest table that these names fill at least half of, if there is one.
    pub(crate) fn of(names: &[&str]) -> Option<Self> {
        let grids = (1..=MOST_PARTS).filter_map(|parts| Self::cut_after(parts, names));
        grids.min_by_key(|grid| grid.rows.len().max(grid.columns.len()))
    }

    fn cut_after(parts: usize, names: &[&str]) -> Option<Self> {
        let halves: Vec<[&str; 2]> =
            names.iter().map(|name| cut(name, parts)).collect::<Option<_>>()?;
        let rows = Labels::of(halves.iter().map(|&[start, _]| start));
        let columns = Labels::of(halves.iter().map(|&[_, rest]| rest));
        let [height, width] = [rows.in_order.len(), columns.in_order.len()];
        if height < 2 || width < 2 || height * width > 2 * names.len() {
            return None;
        }
        let cell = |[start, rest]: [&str; 2]| [rows.places[start], columns.places[rest]];
        Some(Self {
            cells: halves.into_iter().map(cell).collect(),
            rows: rows.shown(),
            columns: columns.shown(),
        })
    }
}

/// The two halves of a name, on either side of the separator that follows this many parts.
fn cut(name: &str, parts: usize) -> Option<[&str; 2]> {
    let (place, _) = name.match_indices(SEPARATORS).nth(parts - 1)?;
    Some([&name[..place], &name[place + 1..]])
}

/// The labels along one side of the table.
struct Labels<'a> {
    in_order: Vec<&'a str>,
    places: HashMap<&'a str, usize>,
}

impl<'a> Labels<'a> {
    /// Labels are in the order of the numbers in them, and otherwise as they first occur.
    fn of(labels: impl Iterator<Item = &'a str>) -> Self {
        let mut places = HashMap::new();
        let mut in_order: Vec<&str> =
            labels.filter(|&label| places.insert(label, 0).is_none()).collect();
        in_order.sort_by_cached_key(|label| numbers_in(label));
        places.extend(in_order.iter().copied().zip(0..));
        Self { in_order, places }
    }

    fn shown(&self) -> Vec<String> {
        let tidy = |label: &&str| label.trim_matches(SEPARATORS).replace(['[', '('], " ");
        self.in_order.iter().map(tidy).collect()
    }
}

fn numbers_in(label: &str) -> Vec<u64> {
    let digits = label.split(|letter: char| !letter.is_ascii_digit());
    digits.filter_map(|number| number.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::NameGrid;

    #[test]
    fn a_roster_has_a_row_for_each_person_whatever_the_order() {
        let names = ["x_Ann_10_E", "x_Bob_2_E", "x_Ann_2_E", "x_Ann_2_L", "x_Bob_10_E"];
        let grid = NameGrid::of(&names).unwrap();
        assert_eq!(grid.rows, ["x_Ann", "x_Bob"]);
        assert_eq!(grid.columns, ["2_E", "2_L", "10_E"]);
        assert_eq!(grid.cells, [[0, 2], [1, 0], [0, 0], [0, 1], [1, 2]]);
        assert!(NameGrid::of(&["x_1", "x_2", "x_3"]).is_none());
    }
}
