//! One observer over the stages of a call.

use std::ops::ControlFlow;

use hop_core::{Observer, Status};

/// The observer of the stage with this index, among `count` that take equal shares of the progress.
pub(crate) fn stage(
    observer: Observer<'_>,
    index: usize,
    count: usize,
) -> impl Fn(Status<'_>) -> ControlFlow<()> + Sync {
    move |status| observer(Status::new((index as f64 + status.fraction) / count as f64))
}
