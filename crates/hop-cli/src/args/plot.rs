//! The flags of a plot.

use std::path::PathBuf;

use anyhow::Result;
use hop_memory::Size;
use hop_plot::Figure;

use crate::session::Session;

#[derive(clap::Args, Default)]
pub struct Plot {
    /// Draw a plot, as .svg, .png or .gif; a GIF of a recall or a tour is animated
    #[arg(id = "plot", long = "plot", value_name = "FILE", value_parser = plot_path)]
    pub path: Option<PathBuf>,
    /// The plot's size in pixels, such as 1920x1080 [default: 1200 wide]
    #[arg(id = "plot_size", long = "plot-size", value_name = "WxH", requires = "plot", value_parser = plot_size)]
    size: Option<Size>,
}

impl Plot {
    pub fn is_animated(&self) -> bool {
        self.path.as_deref().is_some_and(|path| hop_io::extension(path) == "gif")
    }

    /// Makes the figure and writes it, if a plot was asked for.
    pub fn save(&self, session: &Session, figure: impl FnOnce() -> Result<Figure>) {
        session.save(self.path.as_deref(), |path| match self.size {
            Some(size) => figure()?.with_size(size)?.save(path),
            None => figure()?.save(path),
        });
    }
}

fn plot_path(text: &str) -> Result<PathBuf, &'static str> {
    match hop_io::extension(text.as_ref()).as_str() {
        "svg" | "png" | "gif" => Ok(text.into()),
        _ if hop_io::is_stream(text.as_ref()) => Ok(text.into()),
        _ => Err("a plot's name ends in .svg or .png, or in .gif for an animation"),
    }
}

/// A size that no figure takes is refused before any work is done.
fn plot_size(text: &str) -> Result<Size, String> {
    let size = text.parse()?;
    Figure::default().with_size(size).map(|_| size).map_err(|error| error.to_string())
}
