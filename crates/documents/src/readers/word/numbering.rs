//! The numbers that Word puts before paragraphs, which the file holds only as rules.

use std::collections::{HashMap, HashSet};

use roxmltree::Node;

use super::styles::{Listing, Look, Styles};
use super::values::{flag, number, value};
use crate::readers::blocks::is_tick;
use crate::readers::numerals::{Case, Numeral};
use crate::readers::package::{attribute, child, children};

const LEVELS: usize = 9;
/// In characters. Word allows fewer, and a pattern is repeated for each paragraph.
const MAX_PATTERN: usize = 100;
const RUSSIAN: &str = "абвгдежзиклмнопрстуфхцчшщыэюя";

#[derive(Clone, Default)]
struct Level {
    start: i32,
    numeral: Numeral,
    /// As in `%1.%2`. Empty for a bullet or a hidden number.
    pattern: String,
    /// It starts again after a paragraph of any of so many top levels. `None` means all those above it.
    restarting_levels: Option<usize>,
    /// All the numbers in its pattern are written in digits.
    is_legal: bool,
    style: Option<String>,
}

type Levels = [Level; LEVELS];

struct List {
    /// Lists with one definition count on from each other.
    definition: u32,
    levels: Levels,
    /// For each level, where this list starts it again.
    new_starts: [Option<i32>; LEVELS],
}

#[derive(Default)]
pub struct Numbering {
    lists: HashMap<u32, List>,
    /// By definition, the last number of each level.
    counts: HashMap<u32, [Option<i64>; LEVELS]>,
    /// The levels of lists that have had a paragraph.
    begun: HashSet<(u32, usize)>,
}

fn numeral_named(format: &str) -> Numeral {
    match format {
        "none" | "bullet" => Numeral::None,
        "decimalZero" => Numeral::TwoDigits,
        "lowerLetter" => Numeral::repeated_latin(Case::Lower),
        "upperLetter" => Numeral::repeated_latin(Case::Upper),
        "russianLower" => Numeral::RepeatedLetter(Case::Lower, RUSSIAN),
        "russianUpper" => Numeral::RepeatedLetter(Case::Upper, RUSSIAN),
        "chicago" => Numeral::RepeatedLetter(Case::Lower, "*†‡§"),
        "lowerRoman" => Numeral::Roman(Case::Lower),
        "upperRoman" => Numeral::Roman(Case::Upper),
        "ordinal" => Numeral::Ordinal,
        "cardinalText" => Numeral::Word,
        "ordinalText" => Numeral::OrdinalWord,
        _ => Numeral::Decimal,
    }
}

fn level_of(node: Node) -> Level {
    let format = value(node, &["numFmt"]).or_else(|| value(node, &["AlternateContent", "Fallback", "numFmt"]));
    let look = Look::of(node);
    let mut pattern: String = value(node, &["lvlText"]).unwrap_or_default().chars().take(MAX_PATTERN).collect();
    if format == Some("bullet") {
        pattern = Some(look.drawn(&pattern)).filter(|bullet| is_tick(bullet)).unwrap_or_default();
    }
    Level {
        start: number(node, &["start"]).unwrap_or(0),
        numeral: numeral_named(format.unwrap_or_default()),
        pattern: if look.is_hidden() { String::new() } else { pattern },
        restarting_levels: number(node, &["lvlRestart"]),
        is_legal: flag(node, &["isLgl"]) == Some(true),
        style: value(node, &["pStyle"]).filter(|id| id.len() <= MAX_PATTERN).map(str::to_owned),
    }
}

/// The children of this name, by the level that they are for.
fn by_level<'a, 'i>(parent: Node<'a, 'i>, name: &str) -> impl Iterator<Item = (usize, Node<'a, 'i>)> {
    let indexed = children(parent, name).filter_map(|node| Some((attribute(node, "ilvl")?.parse().ok()?, node)));
    indexed.filter(|&(index, _)| index < LEVELS)
}

fn by_id<'a, 'i>(root: Node<'a, 'i>, name: &str, id: &str) -> HashMap<u32, Node<'a, 'i>> {
    children(root, name).filter_map(|node| Some((attribute(node, id)?.parse().ok()?, node))).collect()
}

impl Numbering {
    pub fn of(root: Node, styles: &Styles) -> Self {
        let instances = by_id(root, "num", "numId");
        let mut definitions: HashMap<u32, Levels> = HashMap::new();
        // A definition may only point to a list style, whose own list has the levels.
        let mut pointers: HashMap<u32, u32> = HashMap::new();
        for (id, node) in by_id(root, "abstractNum", "abstractNumId") {
            let levels = definitions.entry(id).or_default();
            by_level(node, "lvl").for_each(|(index, level)| levels[index] = level_of(level));
            let linked = value(node, &["numStyleLink"]).and_then(|style| styles.named(style)?.listing.list);
            pointers.extend(linked.and_then(|list| Some((id, number(*instances.get(&list)?, &["abstractNumId"])?))));
        }
        let list = |node: Node| {
            let own = number(node, &["abstractNumId"])?;
            let definition = pointers.get(&own).copied().unwrap_or(own);
            let mut list =
                List { definition, levels: definitions.get(&definition)?.clone(), new_starts: [None; LEVELS] };
            for (index, change) in by_level(node, "lvlOverride") {
                if let Some(level) = child(change, &["lvl"]) {
                    list.levels[index] = level_of(level);
                }
                list.new_starts[index] = number(change, &["startOverride"]);
            }
            Some(list)
        };
        let lists = instances.iter().filter(|&(&id, _)| id != 0).filter_map(|(&id, &node)| Some((id, list(node)?)));
        Self { lists: lists.collect(), ..Self::default() }
    }

    /// Counts a paragraph, and gives what stands before it.
    pub fn next_label(&mut self, listing: Listing) -> Option<String> {
        let id = listing.list?;
        let list = self.lists.get(&id)?;
        let tied =
            list.levels.iter().position(|level| level.style.is_some() && level.style.as_deref() == listing.style);
        let index = tied.or(listing.level).unwrap_or(0);
        let level = list.levels.get(index)?;
        let start = |index: usize| i64::from(list.new_starts[index].unwrap_or(list.levels[index].start));
        let counts = self.counts.entry(list.definition).or_default();
        // A level that was skipped counts as begun.
        for (above, count) in counts.iter_mut().enumerate().take(index + 1) {
            if self.begun.insert((id, above)) && list.new_starts[above].is_some() {
                *count = None;
            }
            *count = Some(count.map_or(start(above), |last| last + i64::from(above == index)));
        }
        for (count, below) in counts.iter_mut().zip(&list.levels).skip(index + 1) {
            if below.restarting_levels.is_none_or(|levels| index < levels) {
                *count = None;
            }
        }
        let mut label = level.pattern.clone();
        for (shown, count) in counts.iter().enumerate() {
            let numeral = match list.levels[shown].numeral {
                own if !level.is_legal || own == Numeral::TwoDigits => own,
                _ => Numeral::Decimal,
            };
            label =
                label.replace(&format!("%{}", shown + 1), &count.map(|count| numeral.write(count)).unwrap_or_default());
        }
        Some(label)
    }
}
