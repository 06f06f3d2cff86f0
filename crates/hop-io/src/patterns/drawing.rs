//! Patterns that are drawn with characters, such as `#` against `.`.

use std::path::Path;

use hop_memory::Size;
use ndarray::Array2;

use super::paragraphs::{Paragraph, paragraphs};
use crate::error::{Error, Result};
use crate::note::Part;
use crate::printable::quote;
use crate::reader::Reader;
use crate::text::lines;

const INKS: [char; 7] = ['#', '*', 'X', 'x', '@', '█', '■'];
const GROUNDS: [char; 7] = ['.', '-', '_', '·', '□', 'O', 'o'];

/// The first lines, from which a text is judged to be a drawing.
const SAMPLE: usize = 200;

/// The two characters that a text is drawn with.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    ink: char,
    /// If this is not a space, spaces only set the pixels apart.
    ground: char,
}

impl Pen {
    /// The characters of a text, if it is a drawing.
    pub(super) fn of(text: &str) -> Option<Self> {
        let sample: Vec<&str> =
            text.lines().filter(|line| !line.trim().is_empty()).take(SAMPLE).collect();
        let is_symbol =
            |c: char| INKS.contains(&c) || GROUNDS.contains(&c) || matches!(c, '?' | ' ' | '\t');
        let drawn: Vec<&str> =
            sample.iter().copied().filter(|line| line.chars().all(is_symbol)).collect();
        let ink = commonest(&INKS, &drawn)?;
        // A rule of dashes between the pictures has no ink, and so is not taken for their ground.
        let inked: Vec<&str> = drawn.iter().copied().filter(|line| line.contains(ink)).collect();
        let pen = Self { ink, ground: commonest(&GROUNDS, &inked).unwrap_or(' ') };
        let rows = sample.iter().filter(|line| pen.is_row(line)).count();
        let has_ground =
            inked.iter().any(|line| line.contains(pen.ground) || line.len() != inked[0].len());
        (has_ground && 3 * rows >= 2 * sample.len()).then_some(pen)
    }

    fn is_row(self, line: &str) -> bool {
        let is_own = |c: char| c == self.ink || c == self.ground || matches!(c, '?' | ' ' | '\t');
        self.pixels(line).next().is_some() && line.chars().all(is_own)
    }

    fn pixels(self, line: &str) -> impl Iterator<Item = char> {
        line.chars().filter(move |&c| c == self.ground || !c.is_whitespace())
    }

    /// The pictures of a text.
    pub(super) fn paragraphs<'a>(
        self,
        path: &Path,
        text: &'a str,
        reader: &Reader,
    ) -> Result<Vec<Paragraph<'a>>> {
        let paragraphs = self.split(text);
        let width = self.width(&paragraphs, None);
        let rows: usize = paragraphs.iter().map(|paragraph| paragraph.rows.len()).sum();
        let bytes = size_of::<f64>() * rows * width + 32 * text.len();
        reader.allow(path, "reading these drawings", bytes as u64)?;
        for (number, line) in lines(text).filter(|(_, line)| !self.is_row(line)) {
            let own = self.pixels(line).filter(|&c| c == self.ink || c == self.ground).count();
            if self.pixels(line).count() == width && 2 * own > width {
                let Self { ink, ground } = self;
                let message =
                    format!("{} is not drawn with only '{ink}' and '{ground}'", quote(line));
                return Err(Error::at(path, number, message));
            }
            reader.note(path, Part::Line(number), "a caption");
        }
        Ok(paragraphs)
    }

    /// A line of spaces ends a picture, unless the text shows that it is a blank row of one.
    fn split(self, text: &str) -> Vec<Paragraph<'_>> {
        let is_blank = |line: &str| line.trim().is_empty();
        let mut pictures = paragraphs(text, |line| self.is_row(line));
        pictures.retain(|picture| !picture.rows.iter().all(|row| is_blank(row)));
        let split_at_spaces = paragraphs(text, |line| self.is_row(line) && !is_blank(line));
        let are_alike = |pictures: &[Paragraph<'_>]| {
            pictures.len() > 1 && all_equal(pictures.iter().map(|picture| picture.rows.len()))
        };
        let has_blank_rows = are_alike(&pictures) || self.is_padded(&pictures);
        if has_blank_rows { pictures } else { split_at_spaces }
    }

    /// Whether every row has been filled out to one length.
    fn is_padded(self, paragraphs: &[Paragraph<'_>]) -> bool {
        let rows = paragraphs.iter().flat_map(|paragraph| &paragraph.rows);
        all_equal(rows.map(|row| self.pixels(row).count()))
    }

    /// The pixels in a row. Spaces at the end of a line cannot be seen, so they count only if they
    /// make all rows alike, or give the pictures the size that is expected.
    pub(super) fn width(self, paragraphs: &[Paragraph<'_>], expected: Option<Size>) -> usize {
        let rows = paragraphs.iter().flat_map(|paragraph| &paragraph.rows);
        let longest = |trim: fn(&str) -> &str| {
            rows.clone().map(|row| self.pixels(trim(row)).count()).max().unwrap_or(0)
        };
        let visible = longest(str::trim_end);
        let fits = |size: &Size| {
            let has_height = |picture: &Paragraph<'_>| picture.rows.len() == size.height as usize;
            visible <= size.width as usize && paragraphs.iter().all(has_height)
        };
        match expected.filter(fits) {
            Some(size) => size.width as usize,
            None if self.is_padded(paragraphs) => longest(|row| row),
            None => visible,
        }
    }

    /// Ink is 1, the ground 0, and `?` NaN. Editors drop spaces at the end of a line, so a drawing
    /// on spaces is filled out to `padded`.
    pub(super) fn values(
        self,
        path: &Path,
        paragraph: &Paragraph<'_>,
        padded: usize,
    ) -> Result<Array2<f64>> {
        let is_on_spaces = self.ground == ' ';
        let width = if is_on_spaces { padded } else { self.pixels(paragraph.rows[0]).count() };
        let mut values = Array2::zeros((paragraph.rows.len(), width));
        for (index, row) in paragraph.rows.iter().enumerate() {
            let length = self.pixels(row).count();
            if length != width && !is_on_spaces {
                let message =
                    format!("it has {length} pixels, but line {} has {width}", paragraph.line);
                return Err(Error::at(path, paragraph.line + index, message));
            }
            for (column, pixel) in self.pixels(row).take(width).enumerate() {
                values[[index, column]] =
                    if pixel == '?' { f64::NAN } else { f64::from(pixel == self.ink) };
            }
        }
        Ok(values)
    }
}

fn commonest(symbols: &[char], lines: &[&str]) -> Option<char> {
    let count =
        |symbol: &char| lines.iter().map(|line| line.matches(*symbol).count()).sum::<usize>();
    symbols.iter().copied().filter(|symbol| count(symbol) > 0).max_by_key(count)
}

fn all_equal(mut lengths: impl Iterator<Item = usize>) -> bool {
    lengths.next().is_none_or(|first| lengths.all(|length| length == first))
}
