//! The settings that every format is read with, and what reading has found so far.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hop_core::MemoryLimit;
use hop_memory::Polarity;

use crate::error::{InFile, Result};

use crate::note::{Note, Part};

/// How to read files. It also keeps a [`Note`] of each line and column that was not data.
///
/// A clone shares its notes and its files in memory with the original.
///
/// ```
/// use std::path::Path;
///
/// let reader = hop_io::Reader::default().with_bytes("w.csv", "a,b\n0,1\n1,0");
/// let weights = hop_io::read_matrix(Path::new("w.csv"), &reader)?;
/// assert_eq!(weights.dim(), (2, 2));
/// assert_eq!(reader.notes()[0].to_string(), "line 1 as the header");
/// # Ok::<(), hop_io::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Reader {
    limit: MemoryLimit,
    header: Option<bool>,
    labels: Option<LabelColumn>,
    polarity: Option<Polarity>,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Debug, Default)]
struct Shared {
    /// The bytes that the caller gave, and those of pipes, which can be read only once.
    in_memory: HashMap<PathBuf, Arc<[u8]>>,
    notes: BTreeSet<Note>,
    has_read: bool,
    used_header: bool,
    used_labels: bool,
    used_polarity: bool,
}

/// A setting of a [`Reader`] that only some files have a use for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    /// [`Reader::with_header`].
    Header,
    /// [`Reader::with_labels`].
    Labels,
    /// [`Reader::with_polarity`].
    Polarity,
}

/// The column of a table that holds its labels.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LabelColumn {
    /// Every column is data.
    None,
    /// The column with this number, counted from 1.
    Number(usize),
    /// The column with this heading.
    Name(String),
}

impl LabelColumn {
    /// Whether it is the column at this place, counted from 0, which has these headings.
    pub(crate) fn names<'a>(
        &self,
        place: usize,
        mut headings: impl Iterator<Item = &'a str>,
    ) -> bool {
        match self {
            Self::None => false,
            Self::Number(number) => place + 1 == *number,
            Self::Name(name) => headings.any(|heading| heading.eq_ignore_ascii_case(name)),
        }
    }
}

impl FromStr for LabelColumn {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        match text.parse() {
            Ok(0) => Err("columns are numbered from 1"),
            Ok(number) => Ok(Self::Number(number)),
            Err(_) if text == "none" => Ok(Self::None),
            Err(_) => Ok(Self::Name(text.into())),
        }
    }
}

impl Reader {
    /// A reader that refuses any file that would take more memory than this.
    pub fn new(limit: MemoryLimit) -> Self {
        Self { limit, ..Self::default() }
    }

    /// Makes `name` stand for these bytes, so that no file of that name is opened.
    ///
    /// The name's extension counts as a file's would.
    #[must_use]
    pub fn with_bytes(self, name: impl Into<PathBuf>, bytes: impl AsRef<[u8]>) -> Self {
        self.shared().in_memory.insert(name.into(), bytes.as_ref().into());
        self
    }

    /// Says whether the first row of a table names its columns. `None` leaves it to the table.
    #[must_use]
    pub fn with_header(self, header: Option<bool>) -> Self {
        Self { header, ..self }
    }

    /// Says which column of a table holds its labels. `None` leaves it to the table.
    #[must_use]
    pub fn with_labels(self, labels: Option<LabelColumn>) -> Self {
        Self { labels, ..self }
    }

    /// Says how cues and appended patterns relate to the stored ones. `None` leaves it to their overlaps.
    #[must_use]
    pub fn with_polarity(self, polarity: Option<Polarity>) -> Self {
        Self { polarity, ..self }
    }

    /// This reader without its header and label column, for a second file such as a mask or a tour.
    pub fn for_side_file(&self) -> Self {
        Self { header: None, labels: None, ..self.clone() }
    }

    /// The limit on memory.
    pub fn limit(&self) -> MemoryLimit {
        self.limit
    }

    /// The notes on everything read so far, by file and place.
    pub fn notes(&self) -> Vec<Note> {
        self.shared().notes.iter().cloned().collect()
    }

    /// Whether any file has been opened.
    pub fn has_read(&self) -> bool {
        self.shared().has_read
    }

    /// A setting that was given, but that nothing read so far had a use for.
    pub fn unused_setting(&self) -> Option<Setting> {
        let shared = self.shared();
        if self.header.is_some() && !shared.used_header {
            Some(Setting::Header)
        } else if self.labels.is_some() && !shared.used_labels {
            Some(Setting::Labels)
        } else if self.polarity.is_some() && !shared.used_polarity {
            Some(Setting::Polarity)
        } else {
            None
        }
    }

    pub(crate) fn header(&self) -> Option<bool> {
        self.shared().used_header |= self.header.is_some();
        self.header
    }

    pub(crate) fn labels(&self) -> Option<&LabelColumn> {
        self.shared().used_labels |= self.labels.is_some();
        self.labels.as_ref()
    }

    pub(crate) fn polarity(&self) -> Option<Polarity> {
        self.shared().used_polarity = true;
        self.polarity
    }

    pub(crate) fn note(&self, path: &Path, part: Part, taken_as: impl Into<String>) {
        self.shared().notes.insert(Note::new(path, part, taken_as));
    }

    /// Records that a file is opened, and gives its bytes if they are in memory.
    pub(crate) fn open(&self, path: &Path) -> Option<Arc<[u8]>> {
        let mut shared = self.shared();
        shared.has_read = true;
        shared.in_memory.get(path).cloned()
    }

    pub(crate) fn keep_bytes(&self, path: &Path, bytes: Arc<[u8]>) {
        self.shared().in_memory.insert(path.into(), bytes);
    }

    /// Refuses a file whose reading would take more than the limit.
    pub(crate) fn allow(&self, path: &Path, job: &str, bytes: u64) -> Result<()> {
        self.limit.allow(job, bytes).in_file(path)
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
