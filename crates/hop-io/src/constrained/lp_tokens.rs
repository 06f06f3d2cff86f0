//! The words of an LP file.

use hop_opt::constrained::{Relation, Sense};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Section {
    Objective(Sense),
    Constraints,
    Bounds,
    Binaries,
    Integers,
    /// One that hop cannot take unless it is empty, with what it holds.
    Unsupported(&'static str),
    End,
}

/// The headings, in lower case. One that starts like another comes before it.
const HEADINGS: [(&[&str], Section); 10] = [
    (&["minimize", "minimise", "minimum", "min"], Section::Objective(Sense::Minimize)),
    (&["maximize", "maximise", "maximum", "max"], Section::Objective(Sense::Maximize)),
    (
        &["subject to", "such that", "s.t.", "st.", "st", "lazy constraints", "user cuts"],
        Section::Constraints,
    ),
    (&["bounds", "bound"], Section::Bounds),
    (&["binaries", "binary", "bin"], Section::Binaries),
    (
        &["general constraints", "pwlobj", "pwl"],
        Section::Unsupported("constraints that are not linear"),
    ),
    (&["generals", "general", "gen", "integers", "integer"], Section::Integers),
    (&["semi-continuous", "semis", "semi"], Section::Unsupported("semi-continuous variables")),
    (&["sos"], Section::Unsupported("special ordered sets")),
    (&["end"], Section::End),
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    Section(Section),
    /// A name with a colon after it.
    Label(&'a str),
    Name(&'a str),
    Number(f64),
    /// Digits with a comma among them, which no place in the format takes.
    NumberWithComma,
    Relation(Relation),
    /// One of `+ - * ^ / [ ] :`.
    Mark(u8),
    /// The `->` of an indicator constraint.
    Arrow,
    EndOfFile,
}

/// The tokens of a text, with the next one in view.
pub(super) struct Tokens<'a> {
    text: &'a str,
    place: usize,
    pub(super) next: Token<'a>,
    /// The next token as it is written.
    pub(super) spelling: &'a str,
    pub(super) line: usize,
    /// Whether the next token is the first of its line.
    pub(super) starts_line: bool,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut tokens = Self {
            text,
            place: 0,
            next: Token::EndOfFile,
            spelling: "",
            line: 1,
            starts_line: true,
        };
        tokens.advance();
        tokens
    }

    /// Passes the next token if it is this mark.
    pub(super) fn take(&mut self, mark: u8) -> bool {
        let is_next = self.next == Token::Mark(mark);
        if is_next {
            self.advance();
        }
        is_next
    }

    pub(super) fn advance(&mut self) {
        let is_first = self.place == 0;
        let line_before = self.line;
        self.skip_blanks();
        self.starts_line = is_first || self.line > line_before;
        let rest = &self.text[self.place..];
        if rest.is_empty() {
            self.line = line_before;
        }
        let is_at_margin = is_first || self.text.as_bytes()[self.place - 1] == b'\n';
        let heading = if self.starts_line { heading(rest, is_at_margin) } else { None };
        let (token, length) = heading.unwrap_or_else(|| self.word(rest));
        self.next = token;
        self.spelling = &rest[..length];
        self.place += length;
    }

    fn skip_blanks(&mut self) {
        while let Some(letter) = self.text[self.place..].chars().next() {
            let rest = &self.text[self.place..];
            match letter {
                _ if starts_comment(rest) => self.place += rest.find('\n').unwrap_or(rest.len()),
                _ if letter.is_whitespace() => self.place += letter.len_utf8(),
                _ => break,
            }
            self.line += usize::from(letter == '\n');
        }
    }

    fn word(&self, rest: &'a str) -> (Token<'a>, usize) {
        let relation = |relation, length| (Token::Relation(relation), length);
        match *rest.as_bytes() {
            [] => (Token::EndOfFile, 0),
            [b'<', b'=', ..] | [b'=', b'<', ..] => relation(Relation::AtMost, 2),
            [b'>', b'=', ..] | [b'=', b'>', ..] => relation(Relation::AtLeast, 2),
            [b'=', b'=', ..] => relation(Relation::Equal, 2),
            [b'<', ..] => relation(Relation::AtMost, 1),
            [b'>', ..] => relation(Relation::AtLeast, 1),
            [b'=', ..] => relation(Relation::Equal, 1),
            [b'-', b'>', ..] => (Token::Arrow, 2),
            [b'/', ..] if self.next == Token::Mark(b']') => (Token::Mark(b'/'), 1),
            [mark @ (b'+' | b'-' | b'*' | b'^' | b'[' | b']' | b':'), ..] => (Token::Mark(mark), 1),
            _ => self.name_or_number(rest),
        }
    }

    fn name_or_number(&self, rest: &'a str) -> (Token<'a>, usize) {
        let name = &rest[..name_length(rest)];
        let after = rest[name.len()..].trim_start_matches([' ', '\t']);
        if after.starts_with(':') {
            return (Token::Label(name), rest.len() - after.len() + 1);
        }
        let digits = number_length(rest.as_bytes());
        match rest[..digits].parse() {
            Ok(_) if matches!(rest.as_bytes()[digits..], [b',', b'0'..=b'9', ..]) => {
                (Token::NumberWithComma, digits + 1 + number_length(&rest.as_bytes()[digits + 1..]))
            }
            Ok(number) => (Token::Number(number), digits),
            Err(_) => (Token::Name(name), name.len()),
        }
    }
}

/// A backslash starts a comment. So do other languages' marks before a space, since a name may start with them.
fn starts_comment(rest: &str) -> bool {
    if !rest.starts_with(['#', '%', '/']) {
        return rest.starts_with('\\');
    }
    let after = rest.strip_prefix("//").unwrap_or(rest.trim_start_matches(['#', '%']));
    after.starts_with(char::is_whitespace)
}

/// A heading stands alone on its line, or starts at the margin. Elsewhere its word may be a variable.
fn heading(rest: &str, is_at_margin: bool) -> Option<(Token<'static>, usize)> {
    let first = rest.bytes().next()?.to_ascii_lowercase();
    for (spellings, section) in HEADINGS {
        for spelling in spellings.iter().filter(|spelling| spelling.as_bytes()[0] == first) {
            let Some((start, after)) = rest.split_at_checked(spelling.len()) else { continue };
            if !start.eq_ignore_ascii_case(spelling) {
                continue;
            }
            let following = after.trim_start_matches([' ', '\t']);
            // A heading of two words cannot be a row's name, so it may have a colon.
            if spelling.contains(' ') && following.starts_with(':') {
                return Some((Token::Section(section), rest.len() - following.len() + 1));
            }
            let is_alone = following.starts_with('\n') || starts_comment(following);
            let is_used =
                following.starts_with([':', '<', '>', '=']) || following.len() == after.len();
            if is_alone || (is_at_margin && !is_used) {
                return Some((Token::Section(section), spelling.len()));
            }
        }
    }
    None
}

/// Brackets that open within a name belong to it, as in `x[1,-2]`.
fn name_length(rest: &str) -> usize {
    let mut depth = 0_usize;
    for (place, letter) in rest.char_indices() {
        match letter {
            '[' => depth += 1,
            ']' if depth > 0 => depth -= 1,
            '+' | '-' | '*' | '^' | ':' | '<' | '>' | '=' | ']' | '\\' if depth == 0 => {
                return place;
            }
            _ if letter.is_whitespace() => return place,
            _ => {}
        }
    }
    rest.len()
}

/// An `e` is an exponent only before digits, so `2e` is twice the variable `e`.
fn number_length(rest: &[u8]) -> usize {
    let run = |from: usize, is_part: fn(&u8) -> bool| {
        from + rest[from..].iter().take_while(|byte| is_part(byte)).count()
    };
    let mantissa = run(0, |byte| byte.is_ascii_digit() || *byte == b'.');
    match rest[mantissa..] {
        _ if mantissa == 0 => 0,
        [b'e' | b'E', b'0'..=b'9', ..] => run(mantissa + 1, u8::is_ascii_digit),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => run(mantissa + 2, u8::is_ascii_digit),
        _ => mantissa,
    }
}
