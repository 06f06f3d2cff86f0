//! Plots. A [`Figure`] is rows of panels. It is drawn once, as SVG, and a PNG or a GIF is rendered from that.

mod axis;
mod chart;
mod draw_chart;
mod figure;
mod gallery;
mod gif;
mod heat;
mod keys;
mod marks;
mod panel;
mod png;
mod series;

pub use chart::{Chart, MOST_NAMED_ROWS};
pub use figure::Figure;
pub use gallery::Gallery;
pub use heat::{Heat, Scale};
pub use series::{Series, Style};
