//! Random tables in every layout that the manual allows come back as they were, or are refused.

use hop_io::patterns::read_real_patterns;
use ndarray::Array2;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::common::holding;

const CASES: usize = 20_000;

const AWKWARD_LABELS: [&str; 24] = [
    "#A12",
    "# 7 Main St",
    "% Arabica",
    "//x",
    "#",
    "sum",
    "Total",
    "mean",
    "NA",
    "nan",
    "None",
    "x",
    "name",
    "a, b",
    "a;b",
    "a|b",
    "say \"hi\"",
    "New York",
    "Zürich",
    "=1+1",
    "1st",
    "3 Oaks",
    "(a)",
    "-",
];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Header {
    None,
    Words,
    /// pandas' `0,1,2`.
    Counted,
    Years,
    /// NumPy's, after a `#`.
    Commented,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Labels {
    None,
    Left,
    Right,
    /// pandas' row numbers, under an empty heading.
    Index,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Numbers {
    Bits,
    Spins,
    Whole,
    Real,
}

#[derive(Debug)]
struct Layout {
    delimiter: char,
    line_end: &'static str,
    start: &'static str,
    header: Header,
    labels: Labels,
    numbers: Numbers,
    has_totals: bool,
    /// A line that is put in after the first row.
    aside: Option<&'static str>,
}

prop_compose! {
    fn layouts()(
        delimiter in select(vec![',', ';', '\t', '|', ' ']),
        line_end in select(vec!["\n", "\r\n", "\r"]),
        start in select(vec!["", "", "\u{feff}", "Measurements\n", "# saved in 2027\n", "Table 1\n\n"]),
        header in select(vec![Header::None, Header::Words, Header::Counted, Header::Years, Header::Commented]),
        labels in select(vec![Labels::None, Labels::Left, Labels::Right, Labels::Index]),
        numbers in select(vec![Numbers::Bits, Numbers::Spins, Numbers::Whole, Numbers::Real]),
        has_totals in any::<bool>(),
        aside in select(vec![None, None, Some(""), Some("# checked")]),
    ) -> Layout {
        // Only pandas writes numbers as headings, and it separates no cells by spaces.
        let is_numeric = matches!(header, Header::Counted | Header::Years);
        let delimiter = if is_numeric && delimiter == ' ' { ',' } else { delimiter };
        let is_headed = header != Header::None && header != Header::Commented;
        let labels = if labels == Labels::Index && (!is_headed || delimiter == ' ') { Labels::None } else { labels };
        let has_totals = has_totals && matches!(labels, Labels::Left | Labels::Right);
        Layout { delimiter, line_end, start, header, labels, numbers, has_totals, aside }
    }
}

impl Layout {
    fn value(&self, draw: u8) -> f32 {
        match self.numbers {
            Numbers::Bits => f32::from(draw % 2),
            Numbers::Spins => 2.0 * f32::from(draw % 2) - 1.0,
            Numbers::Whole => f32::from(draw),
            Numbers::Real => f32::from(draw) / 4.0 - 20.0,
        }
    }

    fn number(&self, value: f32) -> String {
        match (self.numbers, self.delimiter) {
            (Numbers::Real, ';') => format!("{value:?}").replace('.', ","),
            (Numbers::Real, _) => format!("{value:?}"),
            _ => value.to_string(),
        }
    }

    fn line(&self, label: &str, cells: impl Iterator<Item = String>) -> String {
        let needs_quotes = label.contains([self.delimiter, '"']);
        let label =
            if needs_quotes { format!("\"{}\"", label.replace('"', "\"\"")) } else { label.into() };
        let mut cells: Vec<String> = cells.collect();
        match self.labels {
            Labels::None => {}
            Labels::Left | Labels::Index => cells.insert(0, label),
            Labels::Right => cells.push(label),
        }
        cells.join(&self.delimiter.to_string()) + "\n"
    }

    fn write(&self, values: &Array2<f32>, labels: &[&str]) -> String {
        let corner = if self.labels == Labels::Index { "" } else { "name" };
        let header =
            |heading: fn(usize) -> String| self.line(corner, (0..values.ncols()).map(heading));
        let mut text = self.start.to_owned();
        text += &match self.header {
            Header::None => String::new(),
            Header::Words => header(|column| format!("p{column}")),
            Header::Counted => header(|column| column.to_string()),
            Header::Years => header(|column| (2019 + column).to_string()),
            Header::Commented => format!("# {}", header(|column| format!("p{column}"))),
        };
        for (index, row) in values.outer_iter().enumerate() {
            let label =
                if self.labels == Labels::Index { index.to_string() } else { labels[index].into() };
            text += &self.line(&label, row.iter().map(|&value| self.number(value)));
            if let Some(aside) = self.aside.filter(|_| index == 0) {
                text += &format!("{aside}\n");
            }
        }
        if self.has_totals {
            let totals = values.sum_axis(ndarray::Axis(0));
            text += &self.line("Total", totals.iter().map(|&total| self.number(total)));
        }
        text.replace('\n', self.line_end)
    }
}

#[test]
fn a_table_comes_back_as_it_was_or_is_refused() {
    let labels = prop_oneof![select(&AWKWARD_LABELS[..]), select(&["Ann", "Bob", "Cy"][..])];
    let tables = (
        layouts(),
        2..7_usize,
        2..7_usize,
        prop::collection::vec(any::<u8>(), 36),
        prop::collection::vec(labels, 6),
    );
    let mut runner = TestRunner::deterministic();
    let mut refused = 0;
    let mut misread = Vec::new();
    for _ in 0..CASES {
        let (layout, rows, columns, draws, labels) =
            tables.new_tree(&mut runner).unwrap().current();
        let values = Array2::from_shape_fn((rows, columns), |(row, column)| {
            layout.value(draws[6 * row + column])
        });
        let text = layout.write(&values, &labels);
        match read_real_patterns(&["p".into()], &holding(&text)) {
            Ok((read, _)) if read == values => {}
            Ok(_) => misread.push(text),
            Err(_) => refused += 1,
        }
    }
    assert!(misread.is_empty(), "{misread:#?}");
    // A reader that refused everything would pass the rest of this test.
    assert!(2 * refused < CASES, "{refused} of {CASES} were refused");
}
