//! The syntax of TSPLIB files: `KEY: value` lines, and sections.

use std::collections::BTreeMap;
use std::path::Path;

use crate::error::{Error, Result};
use crate::printable::quote;
use crate::text::lines;

/// The first lines, among which a TSPLIB file has its dimension or a section.
const HEADER_LINES: usize = 100;

/// The lines of a section, each after its number.
pub(super) type Section<'a> = Vec<(usize, &'a str)>;

pub(super) struct Document<'a> {
    pub(super) path: &'a Path,
    pub(super) settings: BTreeMap<String, Setting<'a>>,
    pub(super) sections: BTreeMap<String, Section<'a>>,
}

/// A `KEY: value` line.
#[derive(Clone)]
pub(super) struct Setting<'a> {
    pub(super) line: usize,
    key: String,
    pub(super) value: &'a str,
}

/// The keyword that a line starts with, in capitals, and the rest of it.
fn keyword(line: &str) -> Option<(String, &str)> {
    let end = line.find(|c: char| !c.is_ascii_alphabetic() && c != '_').unwrap_or(line.len());
    if end == 0 {
        return None;
    }
    let word = line[..end].to_ascii_uppercase();
    let rest = line[end..].trim_start();
    let is_keyword = rest.starts_with(':') || word.ends_with("_SECTION") || word == "EOF";
    is_keyword.then(|| (word, rest.trim_start_matches(':').trim_start()))
}

pub(super) fn is_tsplib(text: &str) -> bool {
    let mut keywords = lines(text).take(HEADER_LINES).filter_map(|(_, line)| keyword(line));
    keywords.any(|(word, _)| word == "DIMENSION" || word.ends_with("_SECTION"))
}

impl<'a> Document<'a> {
    pub(super) fn parse(path: &'a Path, text: &'a str) -> Result<Self> {
        let mut settings = BTreeMap::new();
        let mut sections: Vec<(String, Section<'a>)> = Vec::new();
        for (line, text) in lines(text).filter(|(_, line)| !line.starts_with('#')) {
            let Some((key, value)) = keyword(text) else {
                // Before any section, this is a comment that runs over several lines.
                if let Some((_, section)) = sections.last_mut() {
                    section.push((line, text));
                }
                continue;
            };
            if key == "EOF" {
                break;
            } else if sections.iter().any(|(name, _)| *name == key) {
                return Err(Error::at(path, line, format!("a second {key}")));
            } else if key.ends_with("_SECTION") {
                let section = if value.is_empty() { Vec::new() } else { vec![(line, value)] };
                sections.push((key, section));
            } else {
                settings.insert(key.clone(), Setting { line, key, value });
            }
        }
        Ok(Self { path, settings, sections: sections.into_iter().collect() })
    }

    pub(super) fn setting(&self, key: &str) -> Result<&Setting<'a>> {
        let missing = || Error::new(self.path, format!("the header has no {key}"));
        self.settings.get(key).ok_or_else(missing)
    }

    pub(super) fn section(&self, name: &str) -> Result<&Section<'a>> {
        let missing = || Error::new(self.path, format!("the file has no {name}"));
        self.sections.get(name).ok_or_else(missing)
    }
}

impl Setting<'_> {
    /// The first word of the value, in capitals.
    pub(super) fn word(&self) -> String {
        self.value.split_whitespace().next().unwrap_or_default().to_ascii_uppercase()
    }

    pub(super) fn unsupported(&self, path: &Path, supported: &str) -> Error {
        let setting = format!("{} {}", self.key, quote(&self.word()));
        Error::at(path, self.line, format!("{setting} is not supported; hop reads {supported}"))
    }
}
