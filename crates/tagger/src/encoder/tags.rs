//! The tags that a checkpoint gives words, and the entities that they spell.

use std::ops::Range;

use serde_json::Value;

use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tag {
    /// Among the scheme's labels. `None` outside any entity.
    pub label: Option<usize>,
    pub opens: bool,
    closes: bool,
}

/// BIO, IOBES, BILOU or bare labels.
pub struct Scheme {
    pub labels: Vec<String>,
    /// By the checkpoint's class.
    pub tags: Vec<Tag>,
}

impl Scheme {
    /// `name` is the checkpoint's.
    pub fn read(id2label: &Value, name: &str) -> Result<Self> {
        let count = id2label.as_object().map_or(0, |names| names.len());
        let names: Option<Vec<&str>> = (0..count).map(|id| id2label[id.to_string()].as_str()).collect();
        let names = names.filter(|names| !names.is_empty() && !names.contains(&"LABEL_0")).ok_or_else(|| {
            let remedy = "in a copy of it, give config.json an id2label such as {\"0\": \"O\", \"1\": \"B-PER\"}";
            Error::Unsupported(format!("the labels of {name:?} have no names, so any may mean no entity; {remedy}"))
        })?;
        let mut scheme = Self { labels: Vec::new(), tags: Vec::new() };
        for name in names {
            scheme.add(name);
        }
        if scheme.labels.is_empty() {
            return Err(Error::Unsupported(format!("{name:?} has no label but O")));
        }
        Ok(scheme)
    }

    fn add(&mut self, name: &str) {
        let (prefix, label) = match name.split_at_checked(2) {
            _ if matches!(name, "O" | "o" | "0") => {
                return self.tags.push(Tag { label: None, opens: false, closes: false });
            }
            _ if matches!(name, "B" | "I" | "E" | "S" | "L" | "U") => (name, "Span"),
            Some((prefix @ ("B-" | "I-" | "E-" | "S-" | "L-" | "U-" | "B_" | "I_"), label)) if !label.is_empty() => {
                (&prefix[..1], label)
            }
            _ => ("I", name),
        };
        let known = self.labels.iter().position(|known| known == label);
        if known.is_none() {
            self.labels.push(label.to_owned());
        }
        let label = known.or(Some(self.labels.len() - 1));
        self.tags.push(Tag { label, opens: "BSU".contains(prefix), closes: "ELSU".contains(prefix) });
    }
}

/// Each entity's label and words. As in the `transformers` pipeline, an inside tag with nothing to go on from begins one.
pub fn entities(tags: &[Tag]) -> Vec<(usize, Range<usize>)> {
    let mut entities = Vec::new();
    let mut start = 0;
    for run in tags.chunk_by(|last, next| last.label == next.label && !last.closes && !next.opens) {
        entities.extend(run[0].label.map(|label| (label, start..start + run.len())));
        start += run.len();
    }
    entities
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_scheme_keeps_neighbours_apart() {
        let spelled = |names: &str| {
            let numbered = names.split(' ').enumerate().map(|(id, name)| (id.to_string(), Value::from(name)));
            entities(&Scheme::read(&Value::Object(numbered.collect()), "").unwrap().tags)
        };
        for names in ["B-A I-A B-A O I-Z", "B-A E-A S-A O S-Z", "B-A L-A U-A O Z", "I-A I-A B-A O I-Z"] {
            assert_eq!(spelled(names), [(0, 0..2), (0, 2..3), (1, 4..5)], "{names}");
        }
    }
}
