//! The LP format.

use std::path::Path;

use hop_opt::constrained::Relation;

use super::draft::{Draft, limit};
use super::lp_tokens::{Section, Token, Tokens};
use super::parts::Constraint;
use crate::error::{Error, Result};
use crate::printable::quote;
use crate::reader::Reader;

#[derive(Default)]
struct Expression {
    constant: f64,
    terms: Vec<(usize, f64)>,
    products: Vec<(usize, usize, f64)>,
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    draft: Draft<'a>,
    binaries: Vec<usize>,
}

pub(super) fn parse<'a>(path: &'a Path, text: &'a str, reader: &'a Reader) -> Result<Draft<'a>> {
    let draft = Draft::new(path, text, reader)?;
    let mut parser = Parser { tokens: Tokens::new(text), draft, binaries: Vec::new() };
    parser.objective()?;
    parser.sections()?;
    for variable in parser.binaries {
        let column = &mut parser.draft.columns[variable];
        column.lower = column.lower.max(0.0);
        column.upper = column.upper.min(1.0);
    }
    Ok(parser.draft)
}

impl<'a> Parser<'a> {
    fn fault(&self, message: impl std::fmt::Display) -> Error {
        Error::at(self.draft.path, self.tokens.line, message)
    }

    fn expected(&self, what: &str) -> Error {
        match self.tokens.next {
            Token::EndOfFile => {
                self.fault(format!("expected {what}, but the file ends; it may be cut short"))
            }
            Token::NumberWithComma => self.fault(format!(
                "{} has a comma; write a decimal point, and no thousands separator",
                quote(self.tokens.spelling)
            )),
            _ => self.fault(format!("expected {what}, found {}", quote(self.tokens.spelling))),
        }
    }

    fn is_at_heading(&self) -> bool {
        matches!(self.tokens.next, Token::Section(_) | Token::EndOfFile)
    }

    fn objective(&mut self) -> Result<()> {
        let Token::Section(Section::Objective(sense)) = self.tokens.next else {
            return Err(self.expected("Minimize or Maximize, as in CPLEX's LP format"));
        };
        self.tokens.advance();
        self.label();
        let objective = self.expression()?;
        if !self.is_at_heading() {
            return Err(self.expected("+, - or a section such as Subject To"));
        }
        self.draft.sense = sense;
        self.draft.constant = objective.constant;
        self.draft.products = objective.products;
        for (variable, coefficient) in objective.terms {
            self.draft.columns[variable].cost += coefficient;
        }
        Ok(())
    }

    fn sections(&mut self) -> Result<()> {
        // A file that is cut within a last list of kinds leaves a variable continuous, and so is
        // refused anyway. Only there may End be left out.
        let mut may_end = false;
        while let Token::Section(section) = self.tokens.next {
            let line = self.tokens.line;
            self.tokens.advance();
            may_end = matches!(section, Section::Binaries | Section::Integers | Section::End);
            while !self.is_at_heading() {
                match section {
                    Section::Constraints => self.constraint()?,
                    Section::Bounds => self.bound()?,
                    Section::Binaries | Section::Integers => self.kind(section)?,
                    Section::End => return Err(self.expected("nothing after End")),
                    Section::Objective(_) => return Err(self.fault("there is a second objective")),
                    Section::Unsupported(what) => {
                        return Err(Error::at(
                            self.draft.path,
                            line,
                            format!("hop does not take {what}"),
                        ));
                    }
                }
            }
        }
        if may_end { Ok(()) } else { Err(self.expected("End")) }
    }

    fn label(&mut self) -> Option<&'a str> {
        let Token::Label(name) = self.tokens.next else { return None };
        self.tokens.advance();
        Some(name)
    }

    fn variable(&mut self) -> Result<usize> {
        let Token::Name(name) = self.tokens.next else { return Err(self.expected("a variable")) };
        if name.starts_with('(') && !name.contains(')') {
            return Err(self.fault("the LP format has no round brackets; multiply them out"));
        }
        let variable = self.draft.variable(name, self.tokens.line);
        self.tokens.advance();
        Ok(variable)
    }

    fn number(&mut self) -> Option<f64> {
        let Token::Number(number) = self.tokens.next else { return None };
        self.tokens.advance();
        Some(number)
    }

    /// The product of any signs that come next, or `None` if there is none.
    fn sign(&mut self) -> Option<f64> {
        let mut sign = None;
        while let Token::Mark(mark @ (b'+' | b'-')) = self.tokens.next {
            sign = Some(sign.unwrap_or(1.0) * if mark == b'-' { -1.0 } else { 1.0 });
            self.tokens.advance();
        }
        sign
    }

    fn relation(&mut self) -> Option<Relation> {
        let Token::Relation(relation) = self.tokens.next else { return None };
        self.tokens.advance();
        Some(relation)
    }

    /// A signed number or infinity.
    fn limit(&mut self) -> Result<f64> {
        let sign = self.sign().unwrap_or(1.0);
        let size = match self.tokens.next {
            Token::Number(number) => number,
            Token::Name(name) if is_infinity(name) => f64::INFINITY,
            _ => return Err(self.expected("a number, with every variable on the left")),
        };
        self.tokens.advance();
        Ok(limit(sign * size))
    }

    /// Terms, up to the first token that cannot go on with them.
    fn expression(&mut self) -> Result<Expression> {
        let mut sum = Expression::default();
        let has_bare_term =
            matches!(self.tokens.next, Token::Number(_) | Token::Name(_) | Token::Mark(b'['));
        let mut sign = self.sign().or(has_bare_term.then_some(1.0));
        while let Some(factor) = sign {
            if self.tokens.take(b'[') {
                self.bracket(factor, &mut sum)?;
            } else {
                self.term(factor, &mut sum)?;
            }
            sign = self.sign();
        }
        Ok(sum)
    }

    fn term(&mut self, sign: f64, sum: &mut Expression) -> Result<()> {
        let number = self.number();
        let coefficient = sign * number.unwrap_or(1.0);
        if number.is_some()
            && !self.tokens.take(b'*')
            && !matches!(self.tokens.next, Token::Name(_))
        {
            sum.constant += coefficient;
            return Ok(());
        }
        if matches!(self.tokens.next, Token::Name(name) if number.is_none() && is_infinity(name)) {
            sum.constant += sign * self.limit()?;
            return Ok(());
        }
        let variable = self.variable()?;
        if self.tokens.take(b'*') {
            sum.products.push((variable, self.variable()?, coefficient));
        } else if self.tokens.take(b'^') {
            if self.tokens.next != Token::Number(2.0) {
                return Err(self.expected("the power 2"));
            }
            self.tokens.advance();
            sum.products.push((variable, variable, coefficient));
        } else {
            sum.terms.push((variable, coefficient));
        }
        Ok(())
    }

    /// The products of `[ … ] / 2`, from after the opening bracket.
    fn bracket(&mut self, sign: f64, sum: &mut Expression) -> Result<()> {
        let mut inner = Expression::default();
        let mut inner_sign = self.sign().or((self.tokens.next != Token::Mark(b']')).then_some(1.0));
        while let Some(factor) = inner_sign {
            self.term(factor, &mut inner)?;
            if !inner.terms.is_empty() || inner.constant != 0.0 {
                return Err(self.fault("brackets may hold only products, such as x * y and x ^ 2"));
            }
            inner_sign = self.sign();
        }
        if !self.tokens.take(b']') {
            return Err(self.expected("+, - or ]"));
        }
        let mut factor = sign;
        if self.tokens.take(b'/') {
            factor /= self.number().ok_or_else(|| self.expected("a divisor"))?;
        }
        let scaled =
            inner.products.into_iter().map(|(first, second, size)| (first, second, factor * size));
        sum.products.extend(scaled);
        Ok(())
    }

    fn constraint(&mut self) -> Result<()> {
        let line = self.tokens.line;
        let name = self.label();
        let path = self.draft.path;
        let refusal = |cause: &str| {
            let which = name
                .map_or("this constraint".into(), |name| format!("the constraint {}", quote(name)));
            Error::at(path, line, format!("{which} {cause}"))
        };
        let mut sum = self.expression()?;
        let mut relation = self.relation().ok_or_else(|| self.expected("+, -, <=, = or >="))?;
        let mut range = f64::NEG_INFINITY..=f64::INFINITY;
        let right = if sum.terms.is_empty() && sum.products.is_empty() {
            // A number comes first, as in `1 <= x + y <= 2` or `0 >= -1`.
            let left = limit(sum.constant);
            sum = self.expression()?;
            range = mirrored(relation).range(left);
            match self.relation() {
                Some(second) => {
                    relation = second;
                    Some(self.limit()?)
                }
                None => None,
            }
        } else {
            Some(self.limit()?)
        };
        if let Some(right) = right {
            let other = relation.range(right);
            range = range.start().max(*other.start())..=range.end().min(*other.end());
        }
        if !sum.products.is_empty() {
            return Err(refusal("is quadratic; hop takes only linear constraints"));
        }
        if self.tokens.next == Token::Arrow {
            return Err(refusal("is an indicator; hop takes only linear constraints"));
        }
        if !self.tokens.starts_line && !matches!(self.tokens.next, Token::Label(_)) {
            return Err(self.expected("the end of the line, with every variable on the left"));
        }
        let range = range.start() - sum.constant..=range.end() - sum.constant;
        self.draft.constraints.push(Constraint { name, line, terms: sum.terms, range });
        Ok(())
    }

    fn bound(&mut self) -> Result<()> {
        let line = self.tokens.line;
        let mut limits = Vec::new();
        if !matches!(self.tokens.next, Token::Name(name) if !is_infinity(name)) {
            let left = self.limit()?;
            let relation = self.relation().ok_or_else(|| self.expected("<=, = or >="))?;
            limits.push((mirrored(relation), left));
        }
        let variable = self.variable()?;
        if matches!(self.tokens.next, Token::Name(word) if word.eq_ignore_ascii_case("free")) {
            self.tokens.advance();
            limits.extend([
                (Relation::AtLeast, f64::NEG_INFINITY),
                (Relation::AtMost, f64::INFINITY),
            ]);
        } else if let Some(relation) = self.relation() {
            limits.push((relation, self.limit()?));
        } else if limits.is_empty() {
            return Err(self.expected("<=, =, >= or free"));
        }
        let column = &mut self.draft.columns[variable];
        column.bound_line = Some(line);
        for (relation, value) in limits {
            if relation != Relation::AtMost {
                column.lower = value;
            }
            if relation != Relation::AtLeast {
                column.upper = value;
            }
        }
        Ok(())
    }

    fn kind(&mut self, section: Section) -> Result<()> {
        for variable in self.listed_variables()? {
            self.draft.columns[variable].is_integer = true;
            if section == Section::Binaries {
                self.binaries.push(variable);
            }
        }
        Ok(())
    }

    /// The variables that the next word of a list names. People put commas between them, though a
    /// name may hold a comma too.
    fn listed_variables(&mut self) -> Result<Vec<usize>> {
        let word = match self.tokens.next {
            Token::Name(word) if self.draft.find(word).is_none() => word,
            _ => return Ok(vec![self.variable()?]),
        };
        let name = word.trim_matches([',', ';']);
        let parts = name.split(',').filter(|part| !part.is_empty());
        let known: Option<Vec<usize>> = parts.map(|part| self.draft.find(part)).collect();
        if known.is_none() && name.starts_with(['#', '%', '/']) {
            let unknown = format!("{} is in no row", quote(name));
            return Err(self.fault(format!("{unknown}; a comment starts with a backslash")));
        }
        let line = self.tokens.line;
        self.tokens.advance();
        Ok(known.unwrap_or_else(|| vec![self.draft.variable(name, line)]))
    }
}

fn is_infinity(name: &str) -> bool {
    name.eq_ignore_ascii_case("inf") || name.eq_ignore_ascii_case("infinity")
}

/// The relation with its sides exchanged.
fn mirrored(relation: Relation) -> Relation {
    match relation {
        Relation::AtMost => Relation::AtLeast,
        Relation::Equal => Relation::Equal,
        Relation::AtLeast => Relation::AtMost,
    }
}
