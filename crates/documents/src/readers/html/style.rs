//! What a page's styles say of an element, as far as that changes its text.

use std::collections::HashMap;
use std::rc::Rc;

use simplecss::{AttributeOperator, PseudoClass, Selector};

use super::tree::Node;

const PROPERTIES: [&str; 7] =
    ["display", "visibility", "vertical-align", "font-family", "white-space", "list-style", "list-style-type"];
const UNSEEN: [&str; 15] = [
    "script", "style", "template", "noscript", "noembed", "noframes", "iframe", "title", "datalist", "rt", "rp",
    "desc", "defs", "metadata", "xml",
];

#[derive(Clone, Copy)]
struct Declaration<'a> {
    name: &'a str,
    value: &'a str,
    is_important: bool,
}

struct Rule<'a> {
    selector: Selector<'a>,
    declarations: Rc<[Declaration<'a>]>,
}

pub struct Styles<'a> {
    /// From the weakest to the strongest.
    rules: Vec<Rule<'a>>,
    /// The rules by a class or an id that they need. Those that need neither are under an empty name.
    by_name: HashMap<String, Vec<usize>>,
}

/// An element's declarations, from the weakest to the strongest.
pub struct Style<'a> {
    element: Node<'a>,
    declarations: Vec<Declaration<'a>>,
}

fn declarations_in(block: &str) -> impl Iterator<Item = Declaration<'_>> {
    block.split(';').filter_map(|declaration| {
        let (name, value) = declaration.split_once(':')?;
        let (value, priority) = value.split_once('!').unwrap_or((value, ""));
        Some(Declaration { name: name.trim(), value: value.trim(), is_important: !priority.is_empty() })
    })
}

/// One for each selector of a written rule that is understood.
fn rules_in(written: &str) -> Vec<Rule<'_>> {
    let (selectors, block) = written.trim_end_matches('}').split_once('{').unwrap_or_default();
    let matters =
        |declaration: &Declaration| PROPERTIES.iter().any(|known| known.eq_ignore_ascii_case(declaration.name));
    let declarations: Rc<[_]> = declarations_in(block.split('{').next().unwrap_or_default()).filter(matters).collect();
    // A comma in brackets, as in `:not(a, b, c)`, parts no selectors.
    let mut depth = 0i64;
    let selectors = selectors.split(|sign| {
        depth += i64::from(sign == '(') - i64::from(sign == ')');
        sign == ',' && depth == 0
    });
    let understood =
        selectors.filter(|_| !declarations.is_empty()).filter_map(|selector| Selector::parse(selector.trim()));
    understood.map(|selector| Rule { selector, declarations: declarations.clone() }).collect()
}

/// A class or an id in the last part of a selector, which is printed with them as in `*[class~='note']`.
fn needed_name(rule: &Rule) -> String {
    let printed = rule.selector.to_string();
    let last = printed.rsplit(' ').next().unwrap_or_default();
    let after = last.split_once("[class~='").or_else(|| last.split_once("[id='")).map(|(_, after)| after);
    after.and_then(|after| after.split_once("']")).map_or("", |(name, _)| name).to_owned()
}

impl<'a> Styles<'a> {
    pub fn of(written: &'a [String]) -> Self {
        let mut rules: Vec<Rule> = written.iter().flat_map(|rule| rules_in(rule)).collect();
        rules.sort_by_cached_key(|rule| rule.selector.specificity());
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, rule) in rules.iter().enumerate() {
            by_name.entry(needed_name(rule)).or_default().push(index);
        }
        Self { rules, by_name }
    }

    pub fn of_element(&self, element: Node<'a>) -> Style<'a> {
        let classes = element.attribute("class").unwrap_or_default().split_ascii_whitespace();
        let names = classes.chain(element.attribute("id")).chain([""]);
        let mut candidates: Vec<usize> = names.filter_map(|name| self.by_name.get(name)).flatten().copied().collect();
        candidates.sort_unstable();
        let matching =
            candidates.into_iter().map(|index| &self.rules[index]).filter(|rule| rule.selector.matches(&element));
        let mut declarations: Vec<Declaration> = matching.flat_map(|rule| rule.declarations.iter().copied()).collect();
        declarations.extend(declarations_in(element.attribute("style").unwrap_or_default()));
        declarations.sort_by_key(|declaration| declaration.is_important);
        Style { element, declarations }
    }
}

impl Style<'_> {
    /// In lower case.
    pub fn get(&self, property: &str) -> Option<String> {
        let strongest =
            self.declarations.iter().rfind(|declaration| declaration.name.eq_ignore_ascii_case(property))?;
        Some(strongest.value.to_ascii_lowercase())
    }

    /// A page that hides all of itself counts on a script to show it.
    pub fn is_whole_page(&self) -> bool {
        matches!(self.element.name(), "html" | "body")
    }

    /// It takes no room, and nothing within it can show.
    pub fn is_removed(&self) -> bool {
        let element = self.element;
        let is_hidden = match self.get("display") {
            Some(display) => display == "none",
            None => element.attribute("hidden").is_some_and(|until| until != "until-found"),
        };
        let is_zero = |size: String| size.trim_end_matches(char::is_alphabetic).parse() == Ok(0.0);
        let has_no_size = self.get("font-size").is_some_and(is_zero) && element.elements().next().is_none();
        let is_cell = matches!(element.name(), "td" | "th");
        UNSEEN.contains(&element.name()) || (is_hidden && !self.is_whole_page()) || (has_no_size && !is_cell)
    }
}

impl simplecss::Element for Node<'_> {
    fn parent_element(&self) -> Option<Self> {
        self.parent().filter(|parent| !parent.name().is_empty())
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.previous_element()
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        self.attribute(name).is_some_and(|value| match operator {
            AttributeOperator::Contains(word) => value.split_ascii_whitespace().any(|own| own == word),
            operator => operator.matches(value),
        })
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.previous_element().is_none()
    }
}
