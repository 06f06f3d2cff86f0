//! Eight queens as a QUBO: `cargo run --release --example queens`.
#![expect(clippy::print_stdout, reason = "an example shows its result")]

use hop_opt::quadratic::{Constraint, Problem, Settings, solve};
use hop_opt::unobserved;

const SIZE: usize = 8;

fn main() -> hop_core::Result<()> {
    let squares = |on_line: &dyn Fn(usize, usize) -> bool| {
        (0..SIZE * SIZE).filter(|square| on_line(square / SIZE, square % SIZE)).collect::<Vec<_>>()
    };
    let mut problem = Problem::new(SIZE * SIZE);
    for line in 0..SIZE {
        problem.require(
            format!("row {line}"),
            Constraint::one_hot(squares(&|row, _| row == line)),
            1.0,
        )?;
        problem.require(
            format!("column {line}"),
            Constraint::one_hot(squares(&|_, column| column == line)),
            1.0,
        )?;
    }
    for line in 0..2 * SIZE - 1 {
        let rising = squares(&|row, column| row + column == line);
        let falling = squares(&|row, column| row + SIZE - 1 - column == line);
        problem.require(format!("rising diagonal {line}"), Constraint::at_most_one(rising), 1.0)?;
        problem.require(
            format!("falling diagonal {line}"),
            Constraint::at_most_one(falling),
            1.0,
        )?;
    }

    let settings = Settings { target: Some(0.0), ..Settings::default() };
    let board = solve(&problem.to_model()?, &settings, &unobserved)?.state;
    for row in 0..SIZE {
        println!(
            "{}",
            (0..SIZE)
                .map(|column| if board.get(row * SIZE + column) { "Q " } else { ". " })
                .collect::<String>()
        );
    }
    println!("broken constraints: {:?}", problem.broken(&board)?);
    Ok(())
}
