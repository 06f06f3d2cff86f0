//! Ctrl-C and SIGTERM. They end the program at once, unless the command has a partial result to save first.

use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::exit::Exit;

/// Signals closer than this are one request: `timeout` sends its own to the program and to its group.
const ECHO: Duration = Duration::from_millis(100);

static FIRST_PRESS: OnceLock<Instant> = OnceLock::new();
static IS_DEFERRED: AtomicBool = AtomicBool::new(false);

pub(super) fn install_handler() -> anyhow::Result<()> {
    ctrlc::set_handler(press)?;
    // ctrlc could take SIGTERM too, but only together with SIGHUP, which `nohup` needs ignored.
    #[cfg(unix)]
    {
        let mut signals = signal_hook::iterator::Signals::new([signal_hook::consts::SIGTERM])?;
        std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| press()))?;
    }
    Ok(())
}

fn press() {
    let is_second_press = FIRST_PRESS.get_or_init(Instant::now).elapsed() > ECHO;
    if is_second_press || !IS_DEFERRED.load(Ordering::Relaxed) {
        quit();
    }
}

/// From now on, the first Ctrl-C only asks the command to finish early.
pub(super) fn defer() {
    IS_DEFERRED.store(true, Ordering::Relaxed);
}

/// Whether the command has been asked to finish early.
pub(super) fn was_pressed() -> bool {
    IS_DEFERRED.load(Ordering::Relaxed) && FIRST_PRESS.get().is_some()
}

fn quit() -> ! {
    // If stderr is closed, the exit code still tells.
    let _ = writeln!(io::stderr(), "interrupted; each output is either whole or as it was");
    let _no_more_writes = hop_io::abandon_writes();
    std::process::exit(Exit::Interrupted as i32)
}
