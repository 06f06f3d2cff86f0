//! The checks that gate a change.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::{conformance, tools};

/// Each mathematical crate, with the crates of this workspace that it may use.
const LAYERS: [(&str, &[&str]); 5] = [
    ("hop-core", &[]),
    ("hop-dynamics", &["hop-core"]),
    ("hop-bam", &["hop-core", "hop-dynamics"]),
    ("hop-opt", &["hop-core", "hop-dynamics"]),
    ("hop-memory", &["hop-core", "hop-dynamics", "hop-bam"]),
];

/// Crates that read files, draw, or talk to a terminal.
const FOR_FRONT_ENDS: [&str; 7] = ["anyhow", "clap", "csv", "ctrlc", "image", "plotters", "zip"];

pub fn run(shell: &Shell) -> Result<()> {
    lint_rust(shell)?;
    check_layers(shell)?;
    lint_python(shell)?;
    cmd!(shell, "cargo test --locked").run()?;
    let shared = tools::root().join("../shared");
    if shared.is_dir() {
        conformance::run(&shared)?;
    }
    Ok(())
}

fn lint_rust(shell: &Shell) -> Result<()> {
    cmd!(shell, "cargo fmt --check").run()?;
    cmd!(shell, "cargo clippy --locked --all-targets -- --deny warnings").run()?;
    for package in ["hop-io", "hop-core"] {
        cmd!(shell, "cargo clippy --locked -p {package} --no-default-features -- --deny warnings")
            .run()?;
    }
    cmd!(shell, "cargo doc --locked --no-deps").env("RUSTDOCFLAGS", "--deny warnings").run()?;
    Ok(())
}

fn lint_python(shell: &Shell) -> Result<()> {
    let python = tools::python(shell, "lint-requirements")?;
    cmd!(shell, "{python} -m ruff check .").run()?;
    cmd!(shell, "{python} -m ruff format --check xtask").run()?;
    cmd!(shell, "{python} -m mypy --config-file xtask/peers/pyproject.toml xtask/peers").run()?;
    Ok(())
}

/// Dependencies point down only, and the mathematics pulls in nothing that a front end needs.
fn check_layers(shell: &Shell) -> Result<()> {
    for (package, below) in LAYERS {
        for name in dependencies(shell, package)? {
            let name = name.as_str();
            let is_allowed = if name.starts_with("hop-") {
                below.contains(&name)
            } else {
                !FOR_FRONT_ENDS.contains(&name)
            };
            ensure!(is_allowed, "{package} depends on {name}");
        }
    }
    let has_faer = dependencies(shell, "hop-opt")?.iter().any(|name| name == "faer");
    ensure!(!has_faer, "hop-opt depends on faer, which is slow to build and of no use to it");
    Ok(())
}

/// The names of all the crates that linking a package builds, other than itself.
fn dependencies(shell: &Shell, package: &str) -> Result<Vec<String>> {
    let tree =
        cmd!(shell, "cargo tree --locked -p {package} --edges normal --prefix none").read()?;
    let names = tree.lines().skip(1).filter_map(|line| line.split(' ').next());
    Ok(names.map(String::from).collect())
}
