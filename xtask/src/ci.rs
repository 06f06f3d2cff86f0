//! The checks that gate a change.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::tools;

pub fn run(shell: &Shell) -> Result<()> {
    cmd!(shell, "cargo fmt --check").run()?;
    cmd!(shell, "cargo clippy --locked --all-targets -- --deny warnings").run()?;
    cmd!(shell, "cargo clippy --locked --package hop-io --no-default-features -- --deny warnings")
        .run()?;
    cmd!(
        shell,
        "cargo clippy --locked --package hop-core --no-default-features -- --deny warnings"
    )
    .run()?;
    cmd!(shell, "cargo doc --locked --no-deps").env("RUSTDOCFLAGS", "--deny warnings").run()?;

    check_layers(shell)?;

    let python = tools::python(shell, "lint-requirements")?;
    cmd!(shell, "{python} -m ruff check .").run()?;
    cmd!(shell, "{python} -m ruff format --check xtask").run()?;
    cmd!(shell, "{python} -m mypy --config-file xtask/peers/pyproject.toml xtask/peers").run()?;

    cmd!(shell, "cargo test --locked").run()?;
    let shared = tools::root().join("../shared");
    if shared.is_dir() { crate::conformance::run(&shared) } else { Ok(()) }
}

/// The mathematical crates pull in nothing that reads files, draws, or talks to a terminal.
fn check_layers(shell: &Shell) -> Result<()> {
    for package in ["hop-core", "hop-dynamics", "hop-bam", "hop-opt"] {
        let tree =
            cmd!(shell, "cargo tree --locked --package {package} --edges normal --prefix none")
                .read()?;
        for banned in ["hop-io", "anyhow", "clap", "csv", "ctrlc", "image", "plotters", "zip"] {
            ensure!(
                !tree.lines().any(|line| line.split(' ').next() == Some(banned)),
                "{package} depends on {banned}"
            );
        }
    }
    Ok(())
}
