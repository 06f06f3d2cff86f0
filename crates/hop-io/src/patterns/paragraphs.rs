//! Pictures in text: runs of rows between blank lines or captions.

/// The rows of one picture.
pub(super) struct Paragraph<'a> {
    /// The line of its first row.
    pub(super) line: usize,
    pub(super) rows: Vec<&'a str>,
    /// The last line with a letter or digit since the picture before it.
    pub(super) caption: Option<&'a str>,
}

/// Gathers the lines that `is_row` accepts. Any other line ends a paragraph.
pub(super) fn paragraphs<'a>(text: &'a str, is_row: impl Fn(&str) -> bool) -> Vec<Paragraph<'a>> {
    let mut paragraphs: Vec<Paragraph<'a>> = Vec::new();
    let mut caption = None;
    for (number, line) in (1..).zip(text.lines()) {
        if !is_row(line) {
            let words = line.trim_matches(|c: char| !c.is_alphanumeric());
            if !words.is_empty() {
                caption = Some(words);
            }
            continue;
        }
        match paragraphs.last_mut() {
            Some(open) if open.line + open.rows.len() == number => open.rows.push(line),
            _ => paragraphs.push(Paragraph {
                line: number,
                rows: vec![line],
                caption: caption.take(),
            }),
        }
    }
    paragraphs
}

/// The captions as labels, if every picture has its own.
pub(super) fn captions(paragraphs: &[Paragraph<'_>]) -> Option<Vec<String>> {
    paragraphs.iter().map(|paragraph| paragraph.caption.map(String::from)).collect()
}
