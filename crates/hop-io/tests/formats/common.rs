//! What the tests share.

use std::path::PathBuf;

use hop_core::{Coding, Matrix, Memory, Rule};
use hop_io::patterns::{Options, read_patterns};
use hop_io::{ErrorKind, Model, Reader, Remedy};

/// A folder of files that lasts as long as the value.
pub struct Files(tempfile::TempDir);

impl Files {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(result: hop_io::Result<T>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause) && !message.contains('\n'), "{message}");
}

pub fn npy(descriptor: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!(
        "{{'descr': '{descriptor}', 'fortran_order': {}, 'shape': {shape}, }}\n",
        if fortran { "True" } else { "False" }
    );
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

/// Requires a question that this setting answers.
#[track_caller]
pub fn assert_asks<T: std::fmt::Debug>(result: hop_io::Result<T>, remedy: Remedy) {
    let error = result.unwrap_err();
    assert_eq!((error.kind, error.remedy), (ErrorKind::Ambiguous, Some(remedy)), "{error}");
}

#[track_caller]
pub fn assert_remedy<T: std::fmt::Debug>(result: hop_io::Result<T>, remedy: Remedy) {
    let error = result.unwrap_err();
    assert_eq!(error.remedy, Some(remedy), "{error}");
}

pub fn notes(reader: &Reader) -> Vec<String> {
    reader.notes().iter().map(ToString::to_string).collect()
}

pub fn bits(path: PathBuf, options: Options) -> hop_io::Result<Vec<String>> {
    Ok(read_patterns(&[path], &options)?.0.iter().map(String::from).collect())
}

/// Options under which the name `p` stands for this text.
pub fn holding(text: impl AsRef<[u8]>) -> Options {
    Options { reader: Reader::default().with_bytes("p", text), ..Options::default() }
}

pub fn sized(size: &str, options: Options) -> Options {
    Options { size: size.parse().ok(), ..options }
}

/// A model with this many neurons and no patterns, to read cues for.
pub fn blank_network(neurons: usize) -> Model {
    let weights = ndarray::Array2::<f64>::zeros((neurons, neurons));
    Model::Network(Matrix::new(weights.view(), Coding::Bipolar).unwrap())
}

pub fn stored(path: PathBuf, options: &Options) -> Model {
    let (patterns, catalog) = read_patterns(&[path], options).unwrap();
    Model::Memory(Memory::store(patterns, Rule::Hebb).unwrap(), catalog)
}

pub fn npz(arrays: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, array) in arrays {
        archive
            .start_file(format!("{name}.npy"), zip::write::SimpleFileOptions::default())
            .unwrap();
        std::io::Write::write_all(&mut archive, array).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
