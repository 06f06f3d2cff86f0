//! The MPS format. Fields are split at spaces, which reads both its free and its fixed layout.

use std::path::Path;

use foldhash::HashMap;
use hop_opt::constrained::{Relation, Sense};

use super::draft::{Draft, limit};
use super::parts::Constraint;
use crate::error::{Error, Result};
use crate::note::Part;
use crate::printable::quote;
use crate::reader::Reader;

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Name,
    Sense,
    Rows,
    Columns,
    Limits,
    Ranges,
    Bounds,
    /// The matrix Q of `xᵀQx / 2`, of which one triangle is given, or all.
    Products {
        is_triangle: bool,
    },
    End,
}

/// What a row's name stands for.
#[derive(Clone, Copy)]
enum Target {
    Objective,
    /// A further row of type N, which constrains nothing.
    Free,
    Constraint(usize),
}

/// A constraint's limits, as the file spreads them over three sections.
struct Sides {
    relation: Relation,
    limit: f64,
    width: Option<f64>,
}

struct Parser<'a> {
    draft: Draft<'a>,
    line: usize,
    targets: HashMap<&'a str, Target>,
    objective: Option<&'a str>,
    sides: Vec<Sides>,
    is_within_integers: bool,
    has_bound: Vec<bool>,
}

pub(super) fn parse<'a>(path: &'a Path, text: &'a str, reader: &'a Reader) -> Result<Draft<'a>> {
    let mut parser = Parser {
        draft: Draft::new(path, text, reader)?,
        line: 0,
        targets: HashMap::default(),
        objective: None,
        sides: Vec::new(),
        is_within_integers: false,
        has_bound: Vec::new(),
    };
    let mut section = Section::Name;
    let mut fields = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        parser.line = number;
        // PuLP gives the sense only in this comment.
        if let Some(sense) = line.strip_prefix("*SENSE:") {
            parser.sense(sense.trim())?;
        }
        fields.clear();
        fields.extend(line.split_whitespace());
        if fields.is_empty() || fields[0].starts_with('*') {
            continue;
        }
        let heading = if line.starts_with([' ', '\t']) { None } else { parser.heading(&fields)? };
        match heading {
            Some(next) => section = next,
            None => parser.entry(section, &fields)?,
        }
    }
    if section != Section::End {
        return Err(parser.fault("there is no ENDATA; the file may be cut short"));
    }
    Ok(parser.finish())
}

impl<'a> Parser<'a> {
    fn fault(&self, message: impl std::fmt::Display) -> Error {
        Error::at(self.draft.path, self.line, message)
    }

    /// The section that a line at the margin opens, if it is a heading and not data.
    fn heading(&mut self, fields: &[&str]) -> Result<Option<Section>> {
        let word = fields[0].to_ascii_uppercase();
        Ok(Some(match (word.as_str(), &fields[1..]) {
            ("NAME", _) => Section::Name,
            ("OBJSENSE", []) => Section::Sense,
            ("OBJSENSE", [sense]) => self.sense(sense).map(|()| Section::Sense)?,
            ("ROWS", []) => Section::Rows,
            ("COLUMNS", []) => Section::Columns,
            ("RHS", []) => Section::Limits,
            ("RANGES", []) => Section::Ranges,
            ("BOUNDS", []) => Section::Bounds,
            ("QUADOBJ", []) => Section::Products { is_triangle: true },
            ("QMATRIX", []) => Section::Products { is_triangle: false },
            ("QSECTION", &[row]) if Some(row) == self.objective => {
                Section::Products { is_triangle: true }
            }
            ("QSECTION" | "QCMATRIX", [row]) => {
                let row = quote(row);
                return Err(self.fault(format!(
                    "the constraint {row} is quadratic; hop takes only linear constraints"
                )));
            }
            ("ENDATA", []) => Section::End,
            ("MAX" | "MIN" | "MAXIMIZE" | "MINIMIZE", []) => return Ok(None),
            (_, []) => {
                return Err(
                    self.fault(format!("hop does not take the section {}", quote(fields[0])))
                );
            }
            _ => return Ok(None),
        }))
    }

    fn entry(&mut self, section: Section, fields: &[&'a str]) -> Result<()> {
        match (section, fields) {
            (Section::Sense, [sense]) => self.sense(sense),
            (Section::Rows, [kind, name]) => self.row(kind, name),
            (Section::Columns, [_, "'MARKER'" | "MARKER", marker]) if marker.contains("INT") => {
                self.is_within_integers = marker.contains("INTORG");
                Ok(())
            }
            (Section::Columns, [name, pairs @ ..]) if matches!(pairs.len(), 2 | 4) => {
                self.column(name, pairs)
            }
            // The name of the set may be left out.
            (Section::Limits | Section::Ranges, _) if (2..=5).contains(&fields.len()) => {
                self.limits(section, &fields[fields.len() % 2..])
            }
            (Section::Bounds, [kind, rest @ ..]) if (1..=3).contains(&rest.len()) => {
                self.bound(kind, rest)
            }
            (Section::Products { is_triangle }, [first, second, value]) => {
                let first = self.known(first)?;
                let second = self.known(second)?;
                let share = if is_triangle && first != second { 1.0 } else { 0.5 };
                self.draft.products.push((first, second, share * self.number(value)?));
                Ok(())
            }
            (Section::Name, _) => Err(self.fault("expected a section such as ROWS")),
            (Section::End, _) => Err(self.fault("expected nothing after ENDATA")),
            _ => {
                Err(self.fault("the line has too many fields or too few; a name may hold no space"))
            }
        }
    }

    fn number(&self, word: &str) -> Result<f64> {
        let number = word.parse::<f64>().ok().filter(|number| !number.is_nan());
        number.ok_or_else(|| self.fault(format!("{} is not a number", quote(word))))
    }

    fn known(&self, name: &str) -> Result<usize> {
        self.draft
            .find(name)
            .ok_or_else(|| self.fault(format!("{} is not among the columns", quote(name))))
    }

    fn target(&self, name: &str) -> Result<Target> {
        let target = self.targets.get(name).copied();
        target.ok_or_else(|| self.fault(format!("{} is not among the rows", quote(name))))
    }

    fn sense(&mut self, word: &str) -> Result<()> {
        self.draft.sense = match word.to_ascii_uppercase().as_str() {
            "MAX" | "MAXIMIZE" | "MAXIMISE" => Sense::Maximize,
            "MIN" | "MINIMIZE" | "MINIMISE" => Sense::Minimize,
            _ => {
                return Err(
                    self.fault(format!("the sense must be MAX or MIN, not {}", quote(word)))
                );
            }
        };
        Ok(())
    }

    fn row(&mut self, kind: &str, name: &'a str) -> Result<()> {
        let relation = match kind {
            "N" | "n" => None,
            "L" | "l" => Some(Relation::AtMost),
            "E" | "e" => Some(Relation::Equal),
            "G" | "g" => Some(Relation::AtLeast),
            _ => {
                return Err(
                    self.fault(format!("a row's type is N, L, E or G, not {}", quote(kind)))
                );
            }
        };
        let line = self.line;
        let target = if let Some(relation) = relation {
            self.sides.push(Sides { relation, limit: 0.0, width: None });
            self.draft.constraints.push(Constraint {
                name: Some(name),
                line,
                terms: Vec::new(),
                range: 0.0..=0.0,
            });
            Target::Constraint(self.sides.len() - 1)
        } else if self.objective.is_none() {
            self.objective = Some(name);
            Target::Objective
        } else {
            self.draft.reader.note(
                self.draft.path,
                Part::Line(line),
                "a row that constrains nothing",
            );
            Target::Free
        };
        match self.targets.insert(name, target) {
            Some(_) => Err(self.fault(format!("the row {} is declared twice", quote(name)))),
            None => Ok(()),
        }
    }

    fn column(&mut self, name: &'a str, pairs: &[&str]) -> Result<()> {
        let variable = self.draft.variable(name, self.line);
        self.draft.columns[variable].is_integer |= self.is_within_integers;
        self.has_bound.resize(self.draft.columns.len(), false);
        for [row, value] in pairs.as_chunks().0 {
            let value = self.number(value)?;
            match self.target(row)? {
                Target::Objective => self.draft.columns[variable].cost += value,
                Target::Constraint(row) => {
                    self.draft.constraints[row].terms.push((variable, value))
                }
                Target::Free => {}
            }
        }
        Ok(())
    }

    fn limits(&mut self, section: Section, pairs: &[&str]) -> Result<()> {
        for [row, value] in pairs.as_chunks().0 {
            let value = limit(self.number(value)?);
            match (self.target(row)?, section) {
                (Target::Objective, Section::Limits) => self.draft.constant = 0.0 - value,
                (Target::Constraint(row), Section::Limits) => self.sides[row].limit = value,
                (Target::Constraint(row), _) => self.sides[row].width = Some(value),
                _ => {}
            }
        }
        Ok(())
    }

    fn bound(&mut self, kind: &str, rest: &[&str]) -> Result<()> {
        let kind = kind.to_ascii_uppercase();
        let needs_value = !matches!(kind.as_str(), "BV" | "FR" | "MI" | "PL");
        // The name of the set may be left out.
        let (name, value) = match *rest {
            [.., name, value] if needs_value => (name, limit(self.number(value)?)),
            [name, _] if self.draft.find(rest[1]).is_none() && self.draft.find(name).is_some() => {
                (name, 0.0)
            }
            [name] | [_, name, ..] if !needs_value => (name, 0.0),
            _ => return Err(self.fault("the bound has no value")),
        };
        let variable = self.known(name)?;
        self.has_bound[variable] = true;
        let column = &mut self.draft.columns[variable];
        column.bound_line = Some(self.line);
        column.is_integer |= matches!(kind.as_str(), "BV" | "LI" | "UI");
        let bounds = match kind.as_str() {
            "LO" | "LI" => value..=column.upper,
            "UP" | "UI" => column.lower..=value,
            "FX" => value..=value,
            "BV" => 0.0..=1.0,
            "FR" => f64::NEG_INFINITY..=f64::INFINITY,
            "MI" => f64::NEG_INFINITY..=column.upper,
            "PL" => column.lower..=f64::INFINITY,
            _ => {
                let message = format!(
                    "hop does not take the bound {} of the variable {}",
                    quote(&kind),
                    quote(name)
                );
                return Err(self.fault(message));
            }
        };
        (column.lower, column.upper) = bounds.into_inner();
        Ok(())
    }

    fn finish(mut self) -> Draft<'a> {
        for (row, sides) in self.draft.constraints.iter_mut().zip(self.sides) {
            let Sides { relation, limit, width } = sides;
            row.range = match (relation, width) {
                (_, None) => relation.range(limit),
                (Relation::AtMost, Some(width)) => limit - width.abs()..=limit,
                (Relation::AtLeast, Some(width)) => limit..=limit + width.abs(),
                (Relation::Equal, Some(width)) => limit + width.min(0.0)..=limit + width.max(0.0),
            };
        }
        for (column, has_bound) in self.draft.columns.iter_mut().zip(self.has_bound) {
            if column.is_integer && !has_bound {
                column.upper = 1.0;
                self.draft.reader.note(
                    self.draft.path,
                    Part::Whole,
                    "integers with no bounds as binary",
                );
            }
        }
        self.draft
    }
}
