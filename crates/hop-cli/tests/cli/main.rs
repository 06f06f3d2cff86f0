//! The `hop` command as a user runs it.

mod constrained;
mod cues;
mod faults;
mod lab;
mod manual;
mod memory;
mod optimisation;
mod outputs;
mod reading;
mod tables;

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

/// A scratch folder that holds a copy of the manual's sample files.
struct Folder(tempfile::TempDir);

fn root() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..")
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for subfolder in ["samples", "samples/digits"] {
            std::fs::create_dir(folder.path(subfolder)).unwrap();
            for file in hop_io::patterns::files(&[root().join(subfolder)]).unwrap() {
                std::fs::copy(&file, folder.path(subfolder).join(file.file_name().unwrap()))
                    .unwrap();
            }
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: &str) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.path(name)).unwrap()).into()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hop"));
        command.current_dir(self.0.path()).args(shlex::split(line).unwrap());
        command
    }

    /// Runs a command line that must end with this exit code, and returns stdout and stderr.
    #[track_caller]
    fn run(&self, line: &str, code: i32) -> [String; 2] {
        let output = self.command(line).output().unwrap();
        let streams = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "hop {line}: {streams:?}");
        streams
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"), 0)[0]).unwrap()
    }

    #[track_caller]
    fn refuses(&self, line: &str, code: i32, cause: &str) {
        let [out, error] = self.run(line, code);
        assert!(
            out.is_empty() && error.contains(cause) && error.lines().count() == 1,
            "hop {line}: {error}"
        );
    }
}

/// One key of each item of a JSON list.
fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}
