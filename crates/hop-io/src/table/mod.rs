//! The one reader of tables. `sheet` cuts text into cells, `outline` finds the rows of data, and
//! `layouts` tries each whole layout that the file could have.

mod contents;
mod layouts;
mod outline;
mod sheet;

pub(crate) use contents::{Contents, Table};
pub(crate) use layouts::read_table;
pub(crate) use sheet::{Row, Sheet};
