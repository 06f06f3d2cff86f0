//! Where the bytes that are written to a path end up.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// The most links that are followed from one name, as on Linux.
const MOST_LINKS: usize = 40;

/// What a path stands for as an output. Two paths with equal destinations are one output.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Destination {
    /// Standard output, which `-` and `/dev/stdout` name.
    Stdout,
    /// A device, a pipe or an open descriptor, which is written to and never replaced.
    Stream(PathBuf),
    /// A file, which need not exist, with every link followed.
    File(PathBuf),
}

impl Destination {
    /// Follows a path's links, even one whose target does not exist yet.
    ///
    /// # Errors
    /// If its folder does not exist, or its links form a loop.
    pub fn of(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Stdout);
        }
        let mut path = std::path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
                return Ok(Self::File(path));
            };
            let folder = folder.canonicalize()?;
            // Opening a descriptor by name would start at the top of its file, or replace it.
            let is_system = folder.starts_with("/proc") || folder.starts_with("/dev");
            let is_descriptor = is_system && folder.ends_with("fd");
            if is_descriptor && name == "1" {
                return Ok(Self::Stdout);
            }
            let file = folder.join(name);
            match fs::symlink_metadata(&file) {
                _ if is_descriptor => return Ok(Self::Stream(file)),
                Ok(entry) if entry.is_symlink() => path = folder.join(fs::read_link(&file)?),
                Ok(entry) if !entry.is_file() && !entry.is_dir() => return Ok(Self::Stream(file)),
                Ok(_) => return Ok(Self::File(file.canonicalize()?)),
                Err(_) => return Ok(Self::File(file)),
            }
        }
        Err(io::Error::other("its links form a loop"))
    }
}

/// Whether a path names standard output, a device or a pipe, whose name says nothing of a format.
pub fn is_stream(path: &Path) -> bool {
    matches!(Destination::of(path), Ok(Destination::Stdout | Destination::Stream(_)))
}
