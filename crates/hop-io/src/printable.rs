//! Showing text that came from a file.

/// The most characters of a file's text that a message quotes.
const QUOTED: usize = 30;

/// Text with control and direction codes replaced, so that it is safe in a terminal or a plot.
pub fn printable(text: &str) -> String {
    let unsafe_code = |c: char| {
        c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.replace(unsafe_code, "\u{fffd}")
}

/// The start of some text, in quotes, for a message.
pub(crate) fn quote(text: &str) -> String {
    let start: String = text.chars().take(QUOTED).collect();
    let rest = if start.len() < text.len() { "…" } else { "" };
    format!("\"{}{rest}\"", printable(&start))
}
