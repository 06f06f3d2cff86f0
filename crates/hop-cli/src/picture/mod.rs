//! States as small pictures, for the terminal and for plots.

mod pixels;
mod terminal;

pub use pixels::Picture;
pub use terminal::draw_pairs;
