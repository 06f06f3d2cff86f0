//! The checks that gate a change.

use std::path::Path;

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

/// Crates that read files, draw, or talk to a terminal or to Python.
const FOR_FRONT_ENDS: [&str; 8] =
    ["anyhow", "clap", "csv", "ctrlc", "image", "plotters", "pyo3", "zip"];

pub fn run(shell: &Shell) -> Result<()> {
    lint_rust(shell)?;
    check_layers(shell)?;
    let python = tools::python(shell, "check-requirements")?;
    lint_python(shell, &python)?;
    cmd!(shell, "cargo test --locked --workspace").run()?;
    test_package(shell, &python)?;
    let shared = tools::root().join("../shared");
    if shared.is_dir() {
        conformance::run(&shared)?;
    }
    Ok(())
}

fn lint_rust(shell: &Shell) -> Result<()> {
    cmd!(shell, "cargo fmt --check").run()?;
    cmd!(shell, "cargo clippy --locked --workspace --all-targets -- --deny warnings").run()?;
    for package in ["hop-io", "hop-core"] {
        cmd!(shell, "cargo clippy --locked -p {package} --no-default-features -- --deny warnings")
            .run()?;
    }
    cmd!(shell, "cargo doc --locked --workspace --no-deps")
        .env("RUSTDOCFLAGS", "--deny warnings")
        .run()?;
    Ok(())
}

/// pyproject.toml gives mypy the sources, without the tests.
fn lint_python(shell: &Shell, python: &Path) -> Result<()> {
    cmd!(shell, "{python} -m ruff check .").run()?;
    cmd!(shell, "{python} -m ruff format --check python xtask").run()?;
    cmd!(shell, "{python} -m mypy").run()?;
    Ok(())
}

/// Tests the Python package as it is installed from its wheel.
fn test_package(shell: &Shell, python: &Path) -> Result<()> {
    let wheel = tools::wheel(shell, python, &["--profile=dev", "--features=reuse-test-build"])?;

    // The lab runs in a fresh environment, which has only what the wheel asks for.
    let folder = shell.create_temp_dir()?;
    let fresh_python = tools::environment(shell, &folder.path().join("venv"))?;
    cmd!(shell, "{fresh_python} -m pip install --quiet {wheel}").run()?;
    let lab = tools::root().join("python/examples/lab.py");
    let elsewhere = shell.push_dir(folder.path());
    cmd!(shell, "{fresh_python} {lab}").ignore_stdout().run()?;
    drop(elsewhere);

    tools::install(shell, python, &wheel)?;
    cmd!(shell, "{python} -m mypy.stubtest hop --mypy-config-file pyproject.toml").run()?;
    cmd!(shell, "{python} -m pytest --quiet").run()?;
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
