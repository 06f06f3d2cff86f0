//! Eight queens as a QUBO: `cargo run --release --example queens`.
#![expect(clippy::print_stdout, reason = "an example shows its result")]

use hop_opt::quadratic::{Constraint, Problem, Settings, solve};
use hop_opt::unobserved;

/// The squares along a side of the board.
const SIZE: usize = 8;

/// The cost of breaking a constraint. With no objective to outweigh, any positive weight does.
const WEIGHT: f64 = 1.0;

/// The variables of the squares whose row and column are on a line.
fn squares(is_on_line: impl Fn(usize, usize) -> bool) -> impl Iterator<Item = usize> {
    (0..SIZE * SIZE).filter(move |square| is_on_line(square / SIZE, square % SIZE))
}

fn main() -> hop_opt::Result<()> {
    let mut problem = Problem::new(SIZE * SIZE);
    for line in 0..SIZE {
        let row = Constraint::one_hot(squares(|row, _| row == line));
        problem.require(format!("row {line}"), row, WEIGHT)?;
        let column = Constraint::one_hot(squares(|_, column| column == line));
        problem.require(format!("column {line}"), column, WEIGHT)?;
    }
    for line in 0..2 * SIZE - 1 {
        let rising = squares(|row, column| row + column == line);
        let falling = squares(|row, column| row + SIZE - 1 - column == line);
        problem.require(format!("rising {line}"), Constraint::at_most_one(rising), WEIGHT)?;
        problem.require(format!("falling {line}"), Constraint::at_most_one(falling), WEIGHT)?;
    }

    let settings = Settings { target: Some(0.0), ..Settings::default() };
    let board = solve(&problem.to_model()?, &settings, &unobserved)?.state;
    for row in 0..SIZE {
        for column in 0..SIZE {
            let has_queen = board.get(row * SIZE + column);
            print!("{} ", if has_queen { 'Q' } else { '.' });
        }
        println!();
    }
    println!("broken constraints: {:?}", problem.broken(&board)?);
    Ok(())
}
