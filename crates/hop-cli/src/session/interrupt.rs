//! Ctrl-C. It ends the program at once, unless the command has a partial result to save first.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use super::exit::Exit;

static WAS_PRESSED: AtomicBool = AtomicBool::new(false);
static IS_DEFERRED: AtomicBool = AtomicBool::new(false);

pub(super) fn install_handler() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(|| {
        let is_second_press = WAS_PRESSED.swap(true, Ordering::Relaxed);
        if is_second_press || !IS_DEFERRED.load(Ordering::Relaxed) {
            quit();
        }
    })
}

/// From now on, the first Ctrl-C only asks the command to finish early.
pub(super) fn defer() {
    IS_DEFERRED.store(true, Ordering::Relaxed);
}

/// Whether the command has been asked to finish early.
pub(super) fn was_pressed() -> bool {
    IS_DEFERRED.load(Ordering::Relaxed) && WAS_PRESSED.load(Ordering::Relaxed)
}

fn quit() -> ! {
    // If stderr is closed, the exit code still tells.
    let _ = writeln!(io::stderr(), "interrupted; each output is either whole or as it was");
    let _no_more_writes = hop_io::abandon_writes();
    std::process::exit(Exit::Interrupted as i32)
}
