//! Pictures drawn with block characters.

use hop_plot::picture::{Picture, Sampled, TERMINAL_SIDE, sample};
use unicode_width::UnicodeWidthStr;

use crate::text::pad;

/// The columns of a standard terminal.
const LINE_WIDTH: usize = 80;

/// No more pictures are begun after this many lines, so that the report fits about a screen.
const MOST_LINES: usize = 20;

/// The characters of a caption that are kept even above a narrower picture.
const CAPTION_LENGTH: usize = 12;

/// The space between two pairs.
const GAP: &str = "    ";

/// Ink this near to 0 or 1 counts as white or black.
const FAINT_INK: f32 = 0.05;

const SHADES: [char; 5] = [' ', '░', '▒', '▓', '█'];

/// Captioned pairs side by side with an arrow between, for as many as fit in about a screen.
pub fn draw_pairs(pairs: impl Iterator<Item = [(String, Picture); 2]>) -> String {
    let arrow = [String::new(), " → ".into()];
    let mut bands: Vec<Vec<String>> = Vec::new();
    for pair in pairs {
        let [left, right] = pair.map(|(caption, picture)| framed(&picture, &caption));
        let block = side_by_side(&[&left, &arrow, &right]);
        let lines_so_far: usize = bands.iter().map(Vec::len).sum();
        match bands.last_mut() {
            Some(band) if widest(band) + GAP.len() + widest(&block) <= LINE_WIDTH => {
                *band = side_by_side(&[band, &[GAP.into()], &block]);
            }
            _ if lines_so_far >= MOST_LINES => break,
            _ => bands.push(block),
        }
    }
    bands.iter().flatten().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// The picture in a frame, with a caption in its top edge.
fn framed(picture: &Picture, caption: &str) -> Vec<String> {
    let lines = match picture {
        Picture::Word(word) => vec![word.clone()],
        Picture::Pixels { width, ink, .. } => {
            blocks(&sample(*width, ink.len() / width, TERMINAL_SIDE, |pixel| ink[pixel]))
        }
    };
    let longest_caption = widest(&lines).max(CAPTION_LENGTH);
    let caption: String = hop_io::printable(caption).chars().take(longest_caption).collect();
    let width = widest(&lines).max(caption.width());

    let mut frame = vec![format!("┌{caption}{}┐", "─".repeat(width - caption.width()))];
    frame.extend(lines.iter().map(|line| format!("│{}│", pad(line, width))));
    frame.push(format!("└{}┘", "─".repeat(width)));
    frame
}

/// Lines of text, with two rows of pixels to a line.
fn blocks(picture: &Sampled) -> Vec<String> {
    let has_greys = picture.ink.iter().any(|&ink| ink > FAINT_INK && ink < 1.0 - FAINT_INK);
    let line = |two_rows: &[f32]| {
        let top = &two_rows[..picture.width];
        // An odd last row is its own bottom.
        let bottom = &two_rows[two_rows.len() - picture.width..];
        top.iter().zip(bottom).map(|(&top, &bottom)| block(top, bottom, has_greys)).collect()
    };
    picture.ink.chunks(2 * picture.width).map(line).collect()
}

/// The character for two pixels, one above the other.
fn block(top: f32, bottom: f32, has_greys: bool) -> char {
    let mean = (top + bottom) / 2.0;
    if mean.is_nan() {
        return '?';
    }
    if has_greys {
        let shade = (mean * SHADES.len() as f32) as usize;
        return SHADES[shade.min(SHADES.len() - 1)];
    }
    match (top > 0.5, bottom > 0.5) {
        (false, false) => ' ',
        (false, true) => '▄',
        (true, false) => '▀',
        (true, true) => '█',
    }
}

fn side_by_side(blocks: &[&[String]]) -> Vec<String> {
    let height = blocks.iter().map(|block| block.len()).max().unwrap_or(0);
    let mut lines = vec![String::new(); height];
    for block in blocks {
        let width = widest(block);
        for (row, line) in lines.iter_mut().enumerate() {
            *line += &pad(block.get(row).map_or("", String::as_str), width);
        }
    }
    lines
}

fn widest(lines: &[String]) -> usize {
    lines.iter().map(|line| line.width()).max().unwrap_or(0)
}
