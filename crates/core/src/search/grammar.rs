//! Reads a Boolean query. Words side by side bind most tightly, and then NEAR, NOT, AND and OR.

use super::expression::{Expression, Word};
use super::malformed::{Malformed, Problem};
use super::symbols::{Kind, Symbol};
use super::wildcards::truncated_words;

/// Of brackets, and of NOT or NEAR in a chain. It bounds every recursion over an expression.
const MOST_DEPTH: usize = 40;

/// An expression, and the same as a side of NEAR, where words side by side are a phrase. AND and NOT have no place.
struct Part {
    whole: Expression,
    placed: Option<Expression>,
}

struct Parser<'a> {
    text: &'a str,
    symbols: &'a [Symbol<'a>],
    next: usize,
    depth: usize,
    /// Those of the innermost bracket, for all of which they hold.
    exclusions: Vec<Expression>,
}

pub(super) fn parse<'a>(text: &'a str, mut symbols: Vec<Symbol<'a>>) -> Result<Expression, Malformed> {
    symbols.retain(|own| !matches!(own.kind, Kind::Bare | Kind::Quoted) || !truncated_words(own.text).is_empty());
    for symbol in &symbols {
        if let Kind::Faulty(problem) = &symbol.kind {
            return Err(Malformed::new(problem.clone(), text, symbol.at));
        }
    }
    let mut parser = Parser { text, symbols: &symbols, next: 0, depth: 0, exclusions: Vec::new() };
    let group = parser.group()?;
    match symbols.get(parser.next) {
        Some(stray) => Err(parser.fault(Problem::StrayBracket, stray)),
        None => Ok(group.whole),
    }
}

fn all(mut parts: Vec<Part>) -> Part {
    if parts.len() == 1 {
        return parts.remove(0);
    }
    Part { whole: Expression::All(parts.into_iter().map(|part| part.whole).collect()), placed: None }
}

fn negated(whole: Expression) -> Part {
    Part { whole: Expression::Not(Box::new(whole)), placed: None }
}

fn row(symbols: &[Symbol], is_quoted: bool) -> Expression {
    let spellings = symbols.iter().flat_map(|symbol| truncated_words(symbol.text));
    Expression::Row(spellings.map(|spelling| Word { spelling, is_quoted }).collect())
}

impl<'a> Parser<'a> {
    fn fault(&self, problem: Problem, symbol: &Symbol) -> Malformed {
        Malformed::new(problem, self.text, symbol.at)
    }

    fn peek(&self) -> Option<&'a Kind> {
        self.symbols.get(self.next).map(|symbol| &symbol.kind)
    }

    fn take(&mut self, kind: &Kind) -> bool {
        let is_next = self.peek() == Some(kind);
        self.next += usize::from(is_next);
        is_next
    }

    /// Goes one level down, at the symbol that was just taken.
    fn descend(&mut self) -> Result<(), Malformed> {
        self.depth += 1;
        if self.depth > MOST_DEPTH { Err(self.fault(Problem::TooDeep, &self.symbols[self.next - 1])) } else { Ok(()) }
    }

    fn group(&mut self) -> Result<Part, Malformed> {
        let outer = std::mem::take(&mut self.exclusions);
        let mut choices = vec![self.conjunction()?];
        while self.take(&Kind::Or) {
            choices.push(self.conjunction()?);
        }
        let choice = if choices.len() == 1 {
            choices.remove(0)
        } else {
            let (wholes, placed): (Vec<_>, Vec<_>) = choices.into_iter().map(|own| (own.whole, own.placed)).unzip();
            let placed = placed.into_iter().collect::<Option<_>>().map(Expression::Any);
            Part { whole: Expression::Any(wholes), placed }
        };
        let exclusions = std::mem::replace(&mut self.exclusions, outer);
        Ok(all([choice].into_iter().chain(exclusions.into_iter().map(negated)).collect()))
    }

    fn conjunction(&mut self) -> Result<Part, Malformed> {
        let mut parts = vec![self.negation()?];
        while !matches!(self.peek(), None | Some(Kind::Or | Kind::Close)) {
            if self.take(&Kind::Minus) {
                let excluded = self.excluded()?;
                self.exclusions.push(excluded);
            } else {
                self.take(&Kind::And);
                parts.push(self.negation()?);
            }
        }
        Ok(all(parts))
    }

    /// What follows a dash: one word, to the letter, or a phrase or a bracket.
    fn excluded(&mut self) -> Result<Expression, Malformed> {
        if self.take(&Kind::Bare) {
            return Ok(row(&self.symbols[self.next - 1..self.next], true));
        }
        Ok(self.operand()?.whole)
    }

    fn negation(&mut self) -> Result<Part, Malformed> {
        if self.take(&Kind::Minus) {
            return Ok(negated(self.excluded()?));
        }
        if !self.take(&Kind::Not) {
            return self.nearness();
        }
        self.descend()?;
        let part = self.negation()?;
        self.depth -= 1;
        Ok(negated(part.whole))
    }

    fn nearness(&mut self) -> Result<Part, Malformed> {
        let depth = self.depth;
        let mut part = self.operand()?;
        while let Some(operator @ Symbol { kind: Kind::Near(distance), .. }) = self.symbols.get(self.next) {
            self.next += 1;
            self.descend()?;
            let sides = part.placed.zip(self.operand()?.placed);
            let sides = sides.ok_or_else(|| self.fault(Problem::NoPlace(operator.text.to_owned()), operator))?;
            let whole = Expression::Near(Box::new(sides.into()), *distance);
            part = Part { placed: Some(whole.clone()), whole };
        }
        self.depth = depth;
        Ok(part)
    }

    fn operand(&mut self) -> Result<Part, Malformed> {
        let (symbols, start) = (self.symbols, self.next);
        if self.take(&Kind::Quoted) {
            let whole = row(&symbols[start..self.next], true);
            return Ok(Part { placed: Some(whole.clone()), whole });
        }
        if self.take(&Kind::Open) {
            self.descend()?;
            let group = self.group()?;
            self.depth -= 1;
            return if self.take(&Kind::Close) {
                Ok(group)
            } else {
                Err(self.fault(Problem::OpenBracket, &symbols[start]))
            };
        }
        while self.take(&Kind::Bare) {}
        let run = &symbols[start..self.next];
        if run.is_empty() {
            return Err(self.missing_operand());
        }
        let words = run.chunks(1).map(|word| Part { whole: row(word, false), placed: None });
        Ok(Part { whole: all(words.collect()).whole, placed: Some(row(run, false)) })
    }

    fn missing_operand(&self) -> Malformed {
        let (before, here) = (self.symbols[..self.next].last(), self.symbols.get(self.next));
        match (before, here) {
            (Some(last), _) if last.kind != Kind::Open => self.fault(Problem::NothingAfter(last.text.to_owned()), last),
            (_, Some(next)) if next.kind != Kind::Close => {
                self.fault(Problem::NothingBefore(next.text.to_owned()), next)
            }
            (Some(open), Some(_)) => self.fault(Problem::EmptyBrackets, open),
            (Some(open), None) => self.fault(Problem::OpenBracket, open),
            (None, _) => Malformed::new(Problem::StrayBracket, self.text, here.map_or(0, |stray| stray.at)),
        }
    }
}
