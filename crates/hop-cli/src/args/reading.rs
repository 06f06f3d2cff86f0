//! The flags that settle how a file is read.

use hop_io::{LabelColumn, Polarity, Reader, Setting};

use super::values::named;
use crate::session::{Session, Usage};

#[derive(clap::Args)]
pub struct Reading {
    /// The first row of a table names its columns, or counts its rows
    #[arg(long)]
    header: bool,
    /// The first row of a table is data
    #[arg(long, conflicts_with = "header")]
    no_header: bool,
    /// The column of labels in a table: its name, its number from 1, or none
    #[arg(long, value_name = "COLUMN")]
    labels: Option<LabelColumn>,
}

/// The reading flags of patterns that meet stored ones.
#[derive(clap::Args)]
pub struct PatternReading {
    #[command(flatten)]
    tables: Reading,
    /// Take the bits as they are read, or flip them [default: between images and arrays, the better fit]
    #[arg(long, value_parser = named::<Polarity>(&["same", "inverse"]))]
    polarity: Option<Polarity>,
}

impl Reading {
    /// Reads files with these flags, and refuses a flag that none of the files had a use for.
    pub fn read<T>(
        &self,
        session: &Session,
        read: impl FnOnce(&Reader) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        self.read_with(session.reader().clone(), read)
    }

    fn read_with<T>(
        &self,
        reader: Reader,
        read: impl FnOnce(&Reader) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let header = (self.header || self.no_header).then_some(self.header);
        let reader = reader.with_header(header).with_labels(self.labels.clone());
        let contents = read(&reader)?;
        let unused = match reader.unused_setting() {
            None => return Ok(contents),
            Some(Setting::Header) if self.header => Usage::no_effect("--header", "without a table"),
            Some(Setting::Header) => Usage::no_effect("--no-header", "without a table"),
            Some(Setting::Labels) => {
                Usage::no_effect("--labels", "without a table that has labels")
            }
            Some(Setting::Polarity) => {
                Usage::no_effect("--polarity", "without files of bits for a stored model")
            }
        };
        Err(unused.into())
    }
}

impl PatternReading {
    /// As [`Reading::read`].
    pub fn read<T>(
        &self,
        session: &Session,
        read: impl FnOnce(&Reader) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        self.tables.read_with(session.reader().clone().with_polarity(self.polarity), read)
    }
}
