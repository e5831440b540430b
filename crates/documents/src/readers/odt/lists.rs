//! The numbers of OpenDocument's lists and headings.

use std::collections::HashMap;

use roxmltree::Node;

use super::styles::Styles;
use crate::readers::blocks::is_tick;
use crate::readers::numerals::Numeral;
use crate::readers::package::{attribute, name};
use crate::readers::symbols::as_drawn;

pub const LEVELS: usize = 10;
/// In bytes. What stands around a number is repeated for each paragraph.
const MAX_AFFIX: usize = 200;

/// The last number of each level.
#[derive(Default)]
pub struct Counts([Option<i64>; LEVELS]);

/// The counts of every list so far, since a later one may go on with any.
#[derive(Default)]
pub struct Lists<'a> {
    pub counts: Vec<Counts>,
    by_id: HashMap<&'a str, usize>,
    last_by_style: HashMap<&'a str, usize>,
}

impl<'a> Lists<'a> {
    /// Gives the index of an outermost list's counts.
    pub fn start(&mut self, list: Node<'a, '_>) -> usize {
        let style = attribute(list, "style-name").unwrap_or_default();
        let named = attribute(list, "continue-list").or(attribute(list, "list-id")).and_then(|id| self.by_id.get(id));
        let last = self.last_by_style.get(style).filter(|_| attribute(list, "continue-numbering") == Some("true"));
        let index = named.or(last).copied().unwrap_or(self.counts.len());
        if index == self.counts.len() {
            self.counts.push(Counts::default());
        }
        self.by_id.extend(attribute(list, "id").or(attribute(list, "list-id")).map(|id| (id, index)));
        self.last_by_style.insert(style, index);
        index
    }
}

pub fn start_value(node: Node) -> Option<i64> {
    attribute(node, "start-value")?.parse::<i32>().ok().map(i64::from)
}

fn numeral_of(level: Node) -> Numeral {
    match Numeral::of_first(attribute(level, "num-format").unwrap_or_default()) {
        Numeral::Letters(case) if attribute(level, "num-letter-sync") == Some("true") => Numeral::repeated_latin(case),
        numeral => numeral,
    }
}

impl Counts {
    /// Counts a paragraph at a level, from 0, and gives what stands before it.
    pub fn next_label<'a, 'i>(
        &mut self,
        styles: &Styles<'a, 'i>,
        list_style: Node<'a, 'i>,
        index: usize,
        new_start: Option<i64>,
    ) -> Option<String> {
        let level_at = |index: usize| {
            let mut levels = list_style.children().filter(Node::is_element).take(LEVELS);
            levels.find(|&level| attribute(level, "level").and_then(|number| number.parse().ok()) == Some(index + 1))
        };
        let start = |index| level_at(index).and_then(start_value).unwrap_or(1);
        for (at, count) in self.0.iter_mut().enumerate() {
            *count = match *count {
                _ if at > index => None,
                _ if at == index && new_start.is_some() => new_start,
                Some(last) => Some(last + i64::from(at == index)),
                None => Some(start(at)),
            };
        }
        let level = level_at(index)?;
        let affix = |name| attribute(level, name).filter(|affix| affix.len() <= MAX_AFFIX).unwrap_or_default();
        if name(level) == "list-level-style-bullet" {
            return Some(as_drawn(styles.font_of(level).unwrap_or_default(), affix("bullet-char")))
                .filter(|bullet| is_tick(bullet));
        }
        let number = |at: usize| {
            let numeral = if affix("is-legal") == "true" { Numeral::Decimal } else { numeral_of(level_at(at)?) };
            Some(numeral.write((*self.0.get(at)?)?)).filter(|number| !number.is_empty())
        };
        // LibreOffice's own pattern, as in `%1%.%2%`, says more than the standard's attributes can.
        let pattern = affix("num-list-format");
        if !pattern.is_empty() {
            let filled = |label: String, at| label.replace(&format!("%{}%", at + 1), &number(at).unwrap_or_default());
            return Some((0..LEVELS).fold(pattern.to_owned(), filled));
        }
        let shown: usize = affix("display-levels").parse().unwrap_or(1);
        let numbers: Vec<String> = ((index + 1).saturating_sub(shown)..=index).filter_map(number).collect();
        Some([affix("num-prefix"), &numbers.join("."), affix("num-suffix")].concat())
    }
}
