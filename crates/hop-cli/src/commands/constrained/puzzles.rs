//! The constrained problems of `hop demo`.

use hop_opt::Result;
use hop_opt::constrained::{Problem, Relation, Sense};

/// Each thing's name, worth and weight.
const THINGS: [(&str, f64, f64); 8] = [
    ("tent", 40.0, 6.0),
    ("stove", 22.0, 3.0),
    ("water", 30.0, 4.0),
    ("food", 35.0, 5.0),
    ("camera", 12.0, 2.0),
    ("book", 5.0, 1.0),
    ("guitar", 25.0, 7.0),
    ("map", 15.0, 1.0),
];

pub const MOST_WEIGHT: f64 = 15.0;

/// Each country of South America, with those of its neighbours that come later in the list.
const BORDERS: [(&str, &[&str]); 12] = [
    ("Argentina", &["Bolivia", "Brazil", "Chile", "Paraguay", "Uruguay"]),
    ("Bolivia", &["Brazil", "Chile", "Paraguay", "Peru"]),
    ("Brazil", &["Colombia", "Guyana", "Paraguay", "Peru", "Suriname", "Uruguay", "Venezuela"]),
    ("Chile", &["Peru"]),
    ("Colombia", &["Ecuador", "Peru", "Venezuela"]),
    ("Ecuador", &["Peru"]),
    ("Guyana", &["Suriname", "Venezuela"]),
    ("Paraguay", &[]),
    ("Peru", &[]),
    ("Suriname", &[]),
    ("Uruguay", &[]),
    ("Venezuela", &[]),
];

const COLOURS: [&str; 4] = ["red", "green", "blue", "yellow"];

/// Arto Inkala's puzzle of 2012, on which propagation alone gets nowhere.
const SUDOKU: [&str; 9] = [
    "8........",
    "..36.....",
    ".7..9.2..",
    ".5...7...",
    "....457..",
    "...1...3.",
    "..1....68",
    "..85...1.",
    ".9....4..",
];

pub fn knapsack() -> Result<Problem> {
    let mut problem = Problem::new(Sense::Maximize);
    let mut weights = Vec::new();
    for (name, worth, weight) in THINGS {
        let thing = problem.add_binary(name)?;
        problem.add_linear(thing, worth)?;
        weights.push((thing, weight));
    }
    problem.add_row("weight", weights, Relation::AtMost, MOST_WEIGHT)?;
    Ok(problem)
}

/// A variable for each country in each colour.
pub fn colouring() -> Result<Problem> {
    let mut problem = Problem::new(Sense::Minimize);
    for (country, _) in BORDERS {
        let mut choices = Vec::new();
        for colour in COLOURS {
            choices.push((problem.add_binary(format!("{country}_{colour}"))?, 1.0));
        }
        problem.add_row(country, choices, Relation::Equal, 1.0)?;
    }
    for (first, (country, neighbours)) in BORDERS.into_iter().enumerate() {
        for neighbour in neighbours {
            let second =
                BORDERS.iter().position(|(name, _)| name == neighbour).expect("it is listed");
            for (shade, colour) in COLOURS.into_iter().enumerate() {
                let both = [first, second].map(|place| (place * COLOURS.len() + shade, 1.0));
                problem.add_row(
                    format!("{country}_{neighbour}_{colour}"),
                    both,
                    Relation::AtMost,
                    1.0,
                )?;
            }
        }
    }
    Ok(problem)
}

/// A variable for each digit in each cell, by rows.
pub fn sudoku() -> Result<Problem> {
    let mut problem = Problem::new(Sense::Minimize);
    for (cell, given) in SUDOKU.concat().chars().enumerate() {
        let name = format!("r{}c{}", cell / 9 + 1, cell % 9 + 1);
        let mut choices = Vec::new();
        for digit in '1'..='9' {
            let least = i64::from(digit == given);
            choices.push((problem.add_integer(format!("{name}_{digit}"), least..=1)?, 1.0));
        }
        problem.add_row(name, choices, Relation::Equal, 1.0)?;
    }
    let row_of = |cell: usize| cell / 9;
    let column_of = |cell: usize| cell % 9;
    let box_of = |cell: usize| cell / 27 * 3 + cell % 9 / 3;
    for (kind, unit_of) in
        [("row", row_of as fn(usize) -> usize), ("column", column_of), ("box", box_of)]
    {
        for unit in 0..9 {
            for digit in 0..9 {
                let cells = (0..81).filter(|&cell| unit_of(cell) == unit);
                let name = format!("{kind}{}_{}", unit + 1, digit + 1);
                problem.add_row(
                    name,
                    cells.map(|cell| (9 * cell + digit, 1.0)),
                    Relation::Equal,
                    1.0,
                )?;
            }
        }
    }
    Ok(problem)
}

/// The puzzle beside the digits that the values of [`sudoku`] put in it.
pub fn sudoku_grids(values: &[i64]) -> String {
    let digit =
        |cell: &[i64]| ('1'..='9').zip(cell).find(|&(_, &value)| value == 1).map_or('.', |it| it.0);
    let spaced = |digits: Vec<char>| {
        let boxes = digits.chunks(3).map(|three| format!("{} {} {}", three[0], three[1], three[2]));
        boxes.collect::<Vec<_>>().join("  ")
    };
    let mut text = String::new();
    for (row, (given, solved)) in SUDOKU.iter().zip(values.chunks(81)).enumerate() {
        let gap = if row % 3 == 0 { "\n" } else { "" };
        let solved = spaced(solved.chunks(9).map(digit).collect());
        text += &format!("\n{gap}{}        {solved}", spaced(given.chars().collect()));
    }
    text
}
