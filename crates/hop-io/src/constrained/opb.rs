//! The OPB format: statements that end in a semicolon, over 0/1 variables and their negations.

use std::path::Path;

use hop_opt::constrained::{Relation, Sense};

use super::draft::Draft;
use super::parts::Constraint;
use crate::error::{Error, Result};
use crate::printable::quote;
use crate::reader::Reader;
use crate::text::lines;

/// From here on, neighbouring whole numbers are one `f64`.
const FIRST_INEXACT: f64 = 9_007_199_254_740_992.0;

/// A variable, or one less it: `constant + slope · variable`.
#[derive(Clone, Copy)]
struct Literal {
    variable: usize,
    constant: f64,
    slope: f64,
}

/// The statement that is being read.
#[derive(Default)]
struct Statement {
    /// The line that it starts on, once it has.
    line: Option<usize>,
    is_objective: bool,
    constant: f64,
    terms: Vec<(usize, f64)>,
    relation: Option<Relation>,
    /// The number that was read last, which is a coefficient or, after the relation, the limit.
    number: Option<f64>,
    literals: Vec<Literal>,
}

struct Parser<'a> {
    draft: Draft<'a>,
    statement: Statement,
    has_objective: bool,
}

pub(super) fn parse<'a>(path: &'a Path, text: &'a str, reader: &'a Reader) -> Result<Draft<'a>> {
    let mut draft = Draft::new(path, text, reader)?;
    // Naming them first keeps x2 before x10, and keeps a variable that nothing uses.
    let variables = promised(text, "#variable=").filter(|&count| count <= text.len());
    if text.contains("x1") {
        for number in 1..=variables.unwrap_or(0) {
            draft.variable(format!("x{number}"), 1);
        }
    }
    let mut parser = Parser { draft, statement: Statement::default(), has_objective: false };
    for (number, line) in lines(text).filter(|(_, line)| !line.starts_with('*')) {
        for word in words(line) {
            parser.word(word, number).map_err(|cause| Error::at(path, number, cause))?;
        }
    }
    if let Some(line) = parser.statement.line {
        return Err(Error::at(
            path,
            line,
            "this statement has no semicolon; the file may be cut short",
        ));
    }
    let mut draft = parser.draft;
    let found = draft.constraints.len();
    if let Some(count) = promised(text, "#constraint=").filter(|&count| count > found) {
        let message = format!(
            "the header promises {count} constraints, but there are {found}; the file may be cut short"
        );
        return Err(Error::at(path, 1, message));
    }
    for column in &mut draft.columns {
        column.is_integer = true;
        column.upper = 1.0;
    }
    Ok(draft)
}

/// A count in the header.
fn promised(text: &str, key: &str) -> Option<usize> {
    let (_, header) = lines(text).next()?;
    header.split_once(key)?.1.split_whitespace().next()?.parse().ok()
}

/// The words of a line. A relation, a colon or a semicolon needs no space beside it.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let pieces = line.split_whitespace().flat_map(|word| word.split_inclusive([':', '=', ';']));
    let halves = pieces.flat_map(|piece| {
        let (before, mark) =
            piece.split_at(piece.find(['<', '>', '=', ';']).unwrap_or(piece.len()));
        [before, mark]
    });
    halves.filter(|word| !word.is_empty())
}

type Parsed = std::result::Result<(), String>;

impl<'a> Parser<'a> {
    fn word(&mut self, word: &'a str, line: usize) -> Parsed {
        let is_first = self.statement.line.is_none();
        self.statement.line.get_or_insert(line);
        match word {
            "min:" | "max:" if is_first && !self.has_objective => {
                self.draft.sense = if word == "min:" { Sense::Minimize } else { Sense::Maximize };
                self.statement.is_objective = true;
                self.has_objective = true;
                Ok(())
            }
            ";" => self.end_statement(),
            "<=" => self.relation(Relation::AtMost),
            "=" => self.relation(Relation::Equal),
            ">=" => self.relation(Relation::AtLeast),
            _ if word.starts_with(|letter: char| letter.is_alphabetic() || letter == '~')
                && !word.ends_with(':') =>
            {
                self.literal(word, line)
            }
            _ => self.number(word),
        }
    }

    fn relation(&mut self, relation: Relation) -> Parsed {
        if self.statement.is_objective || self.statement.relation.is_some() {
            return Err("a semicolon is missing before this constraint".into());
        }
        self.end_term()?;
        self.statement.relation = Some(relation);
        Ok(())
    }

    fn number(&mut self, word: &str) -> Parsed {
        let number: f64 =
            word.parse().map_err(|_| format!("expected a term, found {}", quote(word)))?;
        if number.is_nan() || number.abs() >= FIRST_INEXACT {
            return Err(format!("{} is too large to be exact; the limit is 9e15", quote(word)));
        }
        if self.statement.relation.is_some() && self.statement.number.is_some() {
            return Err(format!("expected a semicolon, found {}", quote(word)));
        }
        self.end_term()?;
        self.statement.number = Some(number);
        Ok(())
    }

    fn literal(&mut self, word: &'a str, line: usize) -> Parsed {
        if self.statement.number.is_none() || self.statement.relation.is_some() {
            return Err(format!("expected a number, found {}", quote(word)));
        }
        let name = word.strip_prefix('~');
        let variable = self.draft.variable(name.unwrap_or(word), line);
        let slope = if name.is_some() { -1.0 } else { 1.0 };
        self.statement.literals.push(Literal {
            variable,
            constant: f64::from(name.is_some()),
            slope,
        });
        Ok(())
    }

    fn end_term(&mut self) -> Parsed {
        let statement = &mut self.statement;
        let Some(size) = statement.number.take() else { return Ok(()) };
        match statement.literals[..] {
            [] => statement.constant += size,
            [only] => {
                statement.constant += size * only.constant;
                statement.terms.push((only.variable, size * only.slope));
            }
            [first, second] if statement.is_objective => {
                statement.constant += size * first.constant * second.constant;
                statement.terms.push((first.variable, size * first.slope * second.constant));
                statement.terms.push((second.variable, size * second.slope * first.constant));
                self.draft.products.push((
                    first.variable,
                    second.variable,
                    size * first.slope * second.slope,
                ));
            }
            _ if statement.is_objective => {
                return Err("hop takes products of at most two variables".into());
            }
            _ => {
                let number = self.draft.constraints.len() + 1;
                return Err(format!(
                    "the constraint R{number} has a product; hop takes only linear constraints"
                ));
            }
        }
        statement.literals.clear();
        Ok(())
    }

    fn end_statement(&mut self) -> Parsed {
        if self.statement.is_objective {
            self.end_term()?;
        }
        let Statement { line, is_objective, constant, terms, relation, number, .. } =
            std::mem::take(&mut self.statement);
        if is_objective {
            self.draft.constant = constant;
            for (variable, coefficient) in terms {
                self.draft.columns[variable].cost += coefficient;
            }
            return Ok(());
        }
        let (Some(line), Some(relation), Some(limit)) = (line, relation, number) else {
            return Err("a constraint ends in >=, = or <=, and a number".into());
        };
        self.draft.constraints.push(Constraint {
            name: None,
            line,
            terms,
            range: relation.range(limit - constant),
        });
        Ok(())
    }
}
