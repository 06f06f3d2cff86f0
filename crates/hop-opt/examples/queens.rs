//! Eight queens, with no penalty to choose: `cargo run --release --example queens`.
#![expect(clippy::print_stdout, reason = "an example shows its result")]

use hop_opt::constrained::{Problem, Relation, Sense, Settings, solve};
use hop_opt::unobserved;

/// The squares along a side of the board.
const SIZE: usize = 8;

/// A term for each square whose row and column are on a line.
fn queens(is_on_line: impl Fn(usize, usize) -> bool) -> impl Iterator<Item = (usize, f64)> {
    let squares = (0..SIZE * SIZE).filter(move |square| is_on_line(square / SIZE, square % SIZE));
    squares.map(|square| (square, 1.0))
}

fn main() -> hop_opt::Result<()> {
    let mut problem = Problem::new(Sense::Minimize);
    for square in 0..SIZE * SIZE {
        problem.add_binary(format!("square {square}"))?;
    }
    for line in 0..SIZE {
        let across = queens(|row, _| row == line);
        let down = queens(|_, column| column == line);
        problem.add_row(format!("row {line}"), across, Relation::Equal, 1.0)?;
        problem.add_row(format!("column {line}"), down, Relation::Equal, 1.0)?;
    }
    for line in 0..2 * SIZE - 1 {
        let rising = queens(|row, column| row + column == line);
        let falling = queens(|row, column| row + SIZE - 1 - column == line);
        problem.add_row(format!("rising {line}"), rising, Relation::AtMost, 1.0)?;
        problem.add_row(format!("falling {line}"), falling, Relation::AtMost, 1.0)?;
    }

    let solution = solve(&problem, &Settings::default(), &unobserved)?;
    for row in solution.values.chunks(SIZE) {
        for &square in row {
            print!("{} ", if square == 1 { 'Q' } else { '.' });
        }
        println!();
    }
    println!("broken rows: {:?}", solution.broken);
    Ok(())
}
