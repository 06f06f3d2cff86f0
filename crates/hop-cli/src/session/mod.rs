//! What every command shares: the global flags, printing, progress, Ctrl-C and exit codes.

mod exit;
mod global;
mod interrupt;
mod notes;
mod outputs;
mod progress;
mod report;

pub use exit::{Exit, Usage, refuse_flags};
pub use global::{Global, Session};
pub use outputs::refuse_clashes;
pub use progress::{Job, timed};
pub use report::{Fact, Prepared, Report, Streamed, print, render};
