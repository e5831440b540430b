//! WebAnno TSV's escapes, and the layers that its header declares.

/// The features that name a span's class in the built-in layers, and in most custom ones.
const LABEL_FEATURES: [&str; 2] = ["value", "label"];
/// DKPro's packages for parts of speech, morphology, lemmas, chunks and dependencies.
const GRAMMAR_PACKAGES: [&str; 3] = [".api.lexmorph.", ".api.segmentation.", ".api.syntax."];

/// Some versions also write each UTF-16 unit beyond ASCII as `\uXXXX`.
pub fn unescape(text: &str) -> String {
    let mut units: Vec<u16> = Vec::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        units.extend(before.encode_utf16());
        let coded = after.strip_prefix('u').and_then(|digits| u16::from_str_radix(digits.get(..4)?, 16).ok());
        let (unit, length) = match (coded, after.bytes().next()) {
            (Some(unit), _) => (unit, "uXXXX".len()),
            (_, Some(b't')) => (b'\t'.into(), 1),
            (_, Some(b'n')) => (b'\n'.into(), 1),
            (_, Some(b'r')) => (b'\r'.into(), 1),
            (_, Some(b'f')) => (0x0c, 1),
            (_, Some(mark)) if mark.is_ascii_punctuation() => (mark.into(), 1),
            _ => (b'\\'.into(), 0),
        };
        units.push(unit);
        rest = &after[length..];
    }
    units.extend(rest.encode_utf16());
    String::from_utf16_lossy(&units)
}

/// Splits at each `separator` that is not escaped.
pub fn split(text: &str, separator: char) -> Vec<&str> {
    let mut escaped = false;
    let is_separator = |c| {
        let found = c == separator && !escaped;
        escaped = c == '\\' && !escaped;
        found
    };
    text.split(is_separator).collect()
}

/// One of the entries that a cell stacks, such as `Pain[3]`.
pub struct Entry<'a> {
    pub value: &'a str,
    /// What is in its brackets.
    pub number: Option<&'a str>,
}

impl<'a> Entry<'a> {
    pub fn parse(entry: &'a str) -> Self {
        match split(entry, '[')[..] {
            [value, number] => Self { value, number: number.strip_suffix(']') },
            _ => Self { value: entry, number: None },
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Span,
    Chain,
    Relation,
}

pub struct Layer {
    pub kind: Kind,
    /// With its package, such as `webanno.custom.Symptom`.
    pub full_name: String,
    /// For a relation, the full name of the layer whose spans it links.
    pub base: Option<String>,
    /// Among the columns that follow the token's text. `None` if no feature could name a class.
    pub label_column: Option<usize>,
    pub last_column: usize,
}

impl Layer {
    /// `declaration` is the name and then the features, between bars.
    pub fn parse(kind: Kind, declaration: &str, first_column: usize) -> Self {
        let mut parts = declaration.trim().split('|').filter(|part| !part.is_empty());
        let full_name = parts.next().unwrap_or("Span").to_owned();
        let features: Vec<&str> = parts.collect();
        let base = features.last().and_then(|feature| feature.strip_prefix("BT_")).map(str::to_owned);
        let own = &features[..features.len() - usize::from(base.is_some())];
        // A slot takes two columns: its role, then its target's type.
        let is_role = |index: usize| own[index].starts_with("ROLE_");
        let is_plain = |&index: &usize| !is_role(index) && (index == 0 || !is_role(index - 1));
        let known = own.iter().position(|feature| LABEL_FEATURES.contains(&feature.to_lowercase().as_str()));
        let label = known.or_else(|| (0..own.len()).find(is_plain));
        Self {
            kind,
            full_name,
            base,
            label_column: label.map(|index| first_column + index),
            // A layer with no features still has a column.
            last_column: first_column + features.len().max(1) - 1,
        }
    }

    pub fn name(&self) -> &str {
        self.full_name.rsplit('.').next().unwrap_or_default()
    }

    /// Such a layer covers every token, and is no gold.
    pub fn is_grammar(&self) -> bool {
        self.full_name.contains("dkpro") && GRAMMAR_PACKAGES.iter().any(|package| self.full_name.contains(package))
    }

    /// `*` is an annotation whose feature was left empty.
    pub fn label(&self, value: &str) -> String {
        if value == "*" || self.label_column.is_none() { self.name().to_owned() } else { unescape(value) }
    }
}
