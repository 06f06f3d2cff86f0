//! Arrays as program text: `[[1, 0], [0, 1]]`, `x1 = np.array([...])`, `[1 0; 0 1]`.

use std::path::Path;

use crate::error::{Error, InFile, Result};
use crate::note::Part;
use crate::numbers::is_number;
use crate::printable::quote;
use crate::reader::Reader;
use crate::table::{Row, Sheet};
use crate::text::{is_comment, lines};

/// What the rows take for each byte of their text, when every number is one digit.
const BYTES_PER_BYTE: u64 = 48;

/// The rows inside one outer pair of brackets, or one matrix of a stack.
pub(crate) struct Group {
    /// The variable that it is assigned to.
    pub(crate) name: Option<String>,
    pub(crate) rows: Vec<Row>,
}

/// The rows of some groups as one sheet.
pub(crate) fn sheet_of(groups: Vec<Group>) -> Sheet {
    Sheet { rows: groups.into_iter().flat_map(|group| group.rows).collect(), delimiter: b' ' }
}

/// Whether a text starts, after any comments, with an array.
pub(crate) fn has_brackets(text: &str) -> bool {
    let mut code = lines(text).filter(|(_, line)| !is_remark(line));
    let Some((_, first)) = code.next() else { return false };
    let Some(opening) = first.find(['[', '(', '{']) else { return false };
    let before = first[..opening].trim_end();
    let inside = first[opening + 1..].trim_start();
    // A label such as `(a)` or `[1]` is followed by more cells, which are outside any bracket.
    let closes_line = first.trim_end_matches([',', ';']).ends_with([']', ')', '}']);
    let after = first.rsplit([']', ')', '}']).next().unwrap_or_default();
    let is_scaled = after.trim_start_matches([' ', '.']).starts_with(['/', '*']);
    let stays_open =
        first.matches(['[', '(', '{']).count() > first.matches([']', ')', '}']).count();
    let starts_with_number = inside.split([',', ' ', ';', ']', ')']).next().is_some_and(is_number);
    let is_array =
        starts_with_number || inside.is_empty() || inside.starts_with(['[', '(', '{', '"', '\'']);
    (before.is_empty() || before.contains('=') || before.ends_with("array"))
        && is_array
        && (closes_line || stays_open || is_scaled)
}

fn is_remark(line: &str) -> bool {
    is_comment(line) || line.starts_with("import ")
}

/// The state of a pass over the text.
#[derive(Default)]
struct Parser {
    groups: Vec<Group>,
    /// The depth of the brackets that are open.
    depth: usize,
    /// The depth at which the last row of the open group was, if a group is open.
    row_depth: Option<usize>,
    name: Option<String>,
    cells: Vec<String>,
    row_line: usize,
}

/// Reads every array of a text that [`has_brackets`].
pub(crate) fn groups(path: &Path, text: &str, reader: &Reader) -> Result<Vec<Group>> {
    reader.allow(path, "reading these arrays", BYTES_PER_BYTE * text.len() as u64)?;
    hop_core::check::at_most("bytes of arrays as text", text.len(), u32::MAX as usize)
        .in_file(path)?;
    let mut parser = Parser::default();
    for (number, line) in lines(text) {
        if is_remark(line) {
            reader.note(path, Part::Line(number), "a comment");
            continue;
        }
        parser.read_line(number, line).map_err(|cause| Error::at(path, number, cause))?;
    }
    if parser.depth > 0 {
        return Err(Error::new(path, "a bracket is not closed; the file is cut short"));
    }
    if parser.groups.is_empty() {
        return Err(Error::new(path, "the brackets are empty"));
    }
    Ok(parser.groups)
}

impl Parser {
    fn read_line(&mut self, number: usize, line: &str) -> std::result::Result<(), String> {
        let mut rest = line;
        let mut has_commas = false;
        while let Some(symbol) = rest.chars().next() {
            let mut length = symbol.len_utf8();
            match symbol {
                '#' | '%' => break,
                '[' | '(' | '{' => self.depth += 1,
                ']' | ')' | '}' => self.close()?,
                ';' => self.end_row(),
                ',' => has_commas = true,
                '"' | '\'' => {
                    length = rest[1..].find(symbol).ok_or("a quote is not closed")? + 2;
                    self.push_cell(number, &rest[1..length - 1]);
                }
                _ if symbol.is_whitespace() || symbol == '=' || symbol == ':' => {}
                _ => {
                    let ends_word = |c: char| c.is_whitespace() || "[](){},;=".contains(c);
                    length = rest.find(ends_word).unwrap_or(rest.len());
                    length += self.read_word(number, &rest[..length], &rest[length..])?;
                }
            }
            rest = &rest[length..];
        }
        // MATLAB ends a row at a line break, where NumPy wraps a long one inside its own brackets.
        if self.depth == 1 && !has_commas && self.name.is_some() {
            self.end_row();
        }
        Ok(())
    }

    /// Takes a word as a cell, a name or a function. Returns how many bytes after it to pass over.
    fn read_word(
        &mut self,
        line: usize,
        word: &str,
        after: &str,
    ) -> std::result::Result<usize, String> {
        let is_assigned = after.trim_start().starts_with('=');
        match (after.strip_prefix('('), after.find(')')) {
            // NumPy shows a lone number as `np.int64(2)`.
            (Some(_), Some(end)) if is_number(&after[1..end]) => {
                self.push_cell(line, &after[1..end]);
                return Ok(end + 1);
            }
            (Some(_), _) => {}
            (_, Some(end)) if is_assigned && self.depth > 0 => return Ok(end),
            _ if is_assigned => self.name = Some(word.to_owned()),
            _ if self.depth == 0 && (word.contains(['/', '*']) || is_number(word)) => {
                let advice = "hop does no arithmetic, so put a factor into each number, as in -2/3";
                return Err(format!("{} is outside the brackets; {advice}", quote(word)));
            }
            _ if self.depth == 0 => return Err(format!("{} is outside the brackets", quote(word))),
            _ => self.push_cell(line, word),
        }
        Ok(0)
    }

    fn push_cell(&mut self, line: usize, cell: &str) {
        if self.cells.is_empty() {
            self.row_line = line;
        }
        self.cells.push(cell.to_owned());
    }

    fn close(&mut self) -> std::result::Result<(), String> {
        self.end_row();
        self.depth = self.depth.checked_sub(1).ok_or("a bracket closes that was not opened")?;
        if self.row_depth.is_some_and(|rows| self.depth == 0 || self.depth + 2 <= rows) {
            self.row_depth = None;
        }
        Ok(())
    }

    fn end_row(&mut self) {
        if self.cells.is_empty() {
            return;
        }
        if self.row_depth.replace(self.depth).is_none() {
            self.groups.push(Group { name: self.name.clone(), rows: Vec::new() });
        }
        let group = self.groups.last_mut().expect("a group is open");
        group.rows.push(Row::new(
            self.row_line,
            &self.cells.concat(),
            self.cells.iter().map(String::len),
        ));
        self.cells.clear();
    }
}

/// The cells of a text that holds one table, whether in brackets or not.
pub(crate) fn one_sheet(path: &Path, text: &str, reader: &Reader) -> Result<Sheet> {
    if !has_brackets(text) {
        return Sheet::split(path, text, reader);
    }
    let groups = groups(path, text, reader)?;
    if let [_, second, ..] = &groups[..]
        && groups.iter().any(|group| group.rows.len() > 1)
    {
        return Err(Error::at(
            path,
            second.rows[0].line,
            "a second array starts here; keep only one",
        ));
    }
    Ok(sheet_of(groups))
}
