//! An open file of data: on disk, in a pipe or in memory, and gzipped or not.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use flate2::bufread::MultiGzDecoder;
use hop_core::pages;

use crate::error::{Error, InFile, Result};
use crate::paths::{extension, is_image, unpacked};
use crate::reader::Reader;

/// Text is held as its bytes, as UTF-8, and with its line ends made alike.
const COPIES_OF_TEXT: u64 = 3;

/// A growing buffer may be twice its contents, and is copied once when it is full.
const COPIES_OF_A_STREAM: u64 = 3;

/// What a file holds, by its first bytes or else its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Array,
    Archive,
    Image,
    Text,
}

pub(crate) trait Bytes: BufRead + Seek {}

impl<T: BufRead + Seek> Bytes for T {}

pub(crate) struct Input<'a> {
    pub(crate) path: &'a Path,
    pub(crate) reader: &'a Reader,
    pub(crate) kind: Kind,
    pub(crate) size: u64,
    pub(crate) bytes: Box<dyn Bytes>,
}

impl<'a> Input<'a> {
    /// The name `-` stands for standard input.
    pub(crate) fn open(path: &'a Path, reader: &'a Reader) -> Result<Self> {
        let mut bytes = open_as_it_is(path, reader)?;
        if bytes.fill_buf().in_file(path)?.starts_with(b"\x1f\x8b") {
            bytes = Box::new(Cursor::new(drain(path, MultiGzDecoder::new(bytes), reader)?));
        }
        let size = bytes.seek(io::SeekFrom::End(0)).in_file(path)?;
        if size == 0 {
            return Err(Error::new(path, "the file is empty"));
        }
        bytes.rewind().in_file(path)?;
        let kind = kind_of(&unpacked(path), bytes.fill_buf().in_file(path)?);
        Ok(Self { path, reader, kind, size, bytes })
    }

    /// The whole file, if this many copies of it are within the limit on memory.
    pub(crate) fn into_bytes(mut self, copies: u64) -> Result<Vec<u8>> {
        self.reader.allow(self.path, "reading it", self.size.saturating_mul(copies))?;
        let mut bytes = pages::with_capacity(self.size as usize);
        self.bytes.read_to_end(&mut bytes).in_file(self.path)?;
        Ok(bytes)
    }

    /// The file as UTF-8, or as UTF-16 with a byte-order mark. Every line then ends in `\n`.
    pub(crate) fn into_text(self) -> Result<String> {
        let path = self.path;
        let mut text = encoding_rs::UTF_8.decode(&self.into_bytes(COPIES_OF_TEXT)?).0.into_owned();
        if text.contains('\0') {
            return Err(Error::new(path, "it is not UTF-8 text; save it as UTF-8 CSV or as .npy"));
        }
        if text.contains('\r') {
            // Python's csv module on Windows ends a line with two returns.
            text = text.replace("\r\r\n", "\n");
            text = text.replace("\r\n", "\n");
            text = text.replace('\r', "\n");
        }
        if !text.ends_with('\n') {
            text.reserve_exact(1);
            text.push('\n');
        }
        Ok(text)
    }
}

fn open_as_it_is(path: &Path, reader: &Reader) -> Result<Box<dyn Bytes>> {
    if let Some(bytes) = reader.open(path) {
        return Ok(Box::new(Cursor::new(bytes)));
    }
    let piped = if path == Path::new("-") {
        drain(path, io::stdin().lock(), reader)?
    } else {
        let file = File::open(path).in_file(path)?;
        if file.metadata().in_file(path)?.is_file() {
            return Ok(Box::new(BufReader::new(file)));
        }
        drain(path, file, reader)?
    };
    let piped: Arc<[u8]> = piped.into();
    reader.keep_bytes(path, piped.clone());
    Ok(Box::new(Cursor::new(piped)))
}

/// Reads a stream of unknown length, and stops as soon as it is past the limit on memory.
fn drain(path: &Path, stream: impl Read, reader: &Reader) -> Result<Vec<u8>> {
    let most = reader.limit().0 / COPIES_OF_A_STREAM;
    let mut bytes = Vec::new();
    stream.take(most + 1).read_to_end(&mut bytes).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::new(path, "the file is cut short"),
        _ => Error::new(path, error),
    })?;
    reader.allow(path, "reading even the start of it", COPIES_OF_A_STREAM * bytes.len() as u64)?;
    Ok(bytes)
}

fn kind_of(name: &Path, start: &[u8]) -> Kind {
    match start {
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Kind::Array,
        [b'P', b'K', 3, 4, ..] => Kind::Archive,
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => Kind::Image,
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Kind::Image,
        // A table may start with such a word too, so only a nameless file is judged by it.
        [b'P', b'1'..=b'6', b'\n', ..] | [b'B', b'M', _, _, _, _, 0, 0, ..]
            if name.extension().is_none() =>
        {
            Kind::Image
        }
        _ if is_image(name) => Kind::Image,
        _ if extension(name) == "npy" => Kind::Array,
        _ if extension(name) == "npz" => Kind::Archive,
        _ => Kind::Text,
    }
}
