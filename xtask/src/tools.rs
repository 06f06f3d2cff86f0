//! The folders that tasks work in, and Python in its own environment.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

/// Where a virtual environment has its Python.
const PYTHON: &str = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };

pub fn root() -> PathBuf {
    let own_folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    own_folder.parent().expect("xtask is inside the workspace").into()
}

/// The folder of release builds, which holds this program.
pub fn release_folder() -> Result<PathBuf> {
    Ok(std::env::current_exe()?.parent().context("xtask has no folder")?.into())
}

/// A folder of this name for files that are made, under the target folder.
pub fn scratch(shell: &Shell, name: &str) -> Result<PathBuf> {
    Ok(shell.create_dir(release_folder()?.with_file_name(name))?)
}

/// Python in a virtual environment that holds the pinned packages of `xtask/peers/NAME.txt`.
pub fn python(shell: &Shell, name: &str) -> Result<PathBuf> {
    let folder = scratch(shell, &format!("venv-{name}"))?;
    let pins = format!("xtask/peers/{name}.txt");
    let installed_pins = folder.join("installed.txt");

    let is_current =
        installed_pins.exists() && shell.read_file(&installed_pins)? == shell.read_file(&pins)?;
    if !is_current {
        let python = environment(shell, &folder)?;
        cmd!(shell, "{python} -m pip install --quiet -r {pins}").run()?;
        shell.copy_file(pins, installed_pins)?;
    }
    Ok(folder.join(PYTHON))
}

/// Makes a virtual environment in this folder, and returns its Python.
pub fn environment(shell: &Shell, folder: &Path) -> Result<PathBuf> {
    let system_python = if cfg!(windows) { "python" } else { "python3" };
    cmd!(shell, "{system_python} -m venv {folder}").run()?;
    Ok(folder.join(PYTHON))
}

/// Builds the Python package for this machine, with the maturin that this Python has.
pub fn wheel(shell: &Shell, python: &Path, flags: &[&str]) -> Result<PathBuf> {
    let folder = scratch(shell, "wheel")?;
    shell.remove_path(&folder)?;
    cmd!(shell, "{python} -m maturin build --locked --auditwheel skip {flags...}")
        .args(["--interpreter".as_ref(), python, "--out".as_ref(), &folder])
        .run()?;
    shell.read_dir(folder)?.pop().context("maturin made no wheel")
}

/// Installs a wheel in place of any earlier build of the same version.
pub fn install(shell: &Shell, python: &Path, wheel: &Path) -> Result<()> {
    Ok(cmd!(shell, "{python} -m pip install --quiet --force-reinstall --no-deps {wheel}").run()?)
}
