//! The checks that gate a change.

use anyhow::Result;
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

    let python = tools::python(shell, "lint-requirements")?;
    cmd!(shell, "{python} -m ruff check .").run()?;
    cmd!(shell, "{python} -m ruff format --check xtask").run()?;
    cmd!(shell, "{python} -m mypy --config-file xtask/peers/pyproject.toml xtask/peers").run()?;

    cmd!(shell, "cargo test --locked").run()?;
    let shared = tools::root().join("../shared");
    if shared.is_dir() { crate::conformance::run(&shared) } else { Ok(()) }
}
