//! The lines of a text, its comments and its delimiter.

use crate::numbers::is_number;

/// The bytes of text that are worth a task of their own.
const PIECE_BYTES: usize = 1 << 17;

/// A delimiter is judged from this many cells of this many lines.
const SAMPLE: usize = 20;

/// The lines that are not blank, trimmed and numbered from 1.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

pub(crate) fn count(text: &str, byte: u8) -> usize {
    memchr::memchr_iter(byte, text.as_bytes()).count()
}

/// The bytes in the longest line.
pub(crate) fn longest_line(text: &str) -> usize {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes());
    ends.map(|end| end - std::mem::replace(&mut start, end)).max().unwrap_or(text.len())
}

/// Runs of whole lines for threads to share, each with the number of its first line.
pub(crate) fn pieces(text: &str) -> Vec<(usize, &str)> {
    // A quoted cell may hold line breaks, so a text with quotes stays in one piece.
    let length = if text.contains('"') { text.len() } else { PIECE_BYTES };
    let mut pieces = Vec::new();
    let mut rest = text;
    let mut line = 1;
    while !rest.is_empty() {
        let least = rest.floor_char_boundary(length);
        let end = rest[least..].find('\n').map_or(rest.len(), |place| least + place + 1);
        pieces.push((line, &rest[..end]));
        line += count(&rest[..end], b'\n');
        rest = &rest[end..];
    }
    pieces
}

/// The mark that cuts the most numbers out of the last lines, where no title can mislead.
pub(crate) fn delimiter(text: &str) -> u8 {
    let is_plain = |line: &&str| !line.trim().is_empty() && !is_comment(line);
    let mut lines: Vec<&str> = text.lines().rev().filter(is_plain).take(SAMPLE).collect();
    if lines.is_empty() {
        lines = text.lines().rev().take(SAMPLE).collect();
    }
    let score = |marks: &[char]| -> i32 {
        lines.iter().flat_map(|line| line.split(marks).take(SAMPLE)).map(worth_as_a_cell).sum()
    };
    let last = lines.first().map_or("", |line| line.trim_end());
    let is_outside_quotes =
        |&mark: &char| last.split('"').step_by(2).any(|part| part.contains(mark));
    // Of marks with equal scores the later wins, and a semicolon is the least likely to be in a cell.
    let marks = ['|', ',', '\t', ';'].into_iter().filter(is_outside_quotes);
    match marks.max_by_key(|&mark| score(&[mark])) {
        Some(mark) if score(&[mark]) > 0 || score(&[' ', '\t']) <= 0 => mark as u8,
        _ => b' ',
    }
}

/// A lone number speaks for a delimiter, and numbers that it leaves joined speak against it.
fn worth_as_a_cell(cell: &str) -> i32 {
    let mut words = cell.split_whitespace();
    match (words.next(), words.next()) {
        (Some(only), None) if is_number(only.trim_matches('"')) => 1,
        (Some(first), Some(second)) if is_number(first) && is_number(second) => -2,
        _ => 0,
    }
}

/// Whether a line or its first cell starts as a comment does.
pub(crate) fn is_comment(start: &str) -> bool {
    let start = start.trim_start();
    ["#", "%", "//", "sep=", "```"].iter().any(|mark| start.starts_with(mark))
}

/// The value of a leading comment such as `# vartype=SPIN` or `c offset : 3`, with its line.
///
/// The key may follow other words, as dimod allows.
pub(crate) fn setting<'a>(text: &'a str, key: &str) -> Option<(usize, &'a str)> {
    let mut comments = lines(text).take_while(|(_, line)| line.starts_with(['#', '%', 'c', 'C']));
    comments.find_map(|(number, line)| Some((number, value_of(key, &line[1..])?)))
}

fn value_of<'a>(key: &str, comment: &'a str) -> Option<&'a str> {
    let follows_key = |&(place, _): &(usize, &str)| {
        let mut words = comment[..place].trim_end().rsplit([' ', '\t', ',', ';', '(', '#']);
        words.next().is_some_and(|word| word.eq_ignore_ascii_case(key))
    };
    let (place, _) = comment.match_indices(['=', ':']).find(follows_key)?;
    let value = comment[place + 1..].trim_start().split([' ', '\t', ';', ')']).next()?;
    Some(value.trim_end_matches(','))
}
