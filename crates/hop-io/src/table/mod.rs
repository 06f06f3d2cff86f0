//! The one reader of tables.
//!
//! A [`Sheet`] is the text cut into cells. `outline` finds its comments, titles and rows of data.
//! [`read_table`] then tries each whole layout that the file could have, and asks if two fit.

mod contents;
mod layouts;
mod outline;
mod sheet;

pub(crate) use contents::{Contents, Table};
pub(crate) use layouts::read_table;
pub(crate) use sheet::{Block, Row, Sheet};
