//! The task's files and folders: `input_TOPIC.txt`, and `output_A_TOPIC.txt` to `output_C_TOPIC.txt`.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::input::error::{ReadError, quoted};
use crate::input::file::File;
use crate::input::notices::Notices;
use hare_core::corpus::Document;
use hare_core::corpus::gold::{Gold, Relation, Span};
use hare_core::corpus::offsets::{CharRange, char_count};
use hare_core::kd::Annotations;
use hare_core::kd::Link;
use hare_core::kd::Phrase;
use hare_core::kd::Scenario;
use hare_core::scores::score::Score;

/// The task's files under one folder, by scenario folder (if in one), kind and topic. The kind is `I`
/// for an input, and otherwise the subtask.
#[derive(Clone, Default)]
pub struct Folder(BTreeMap<(Option<usize>, char, String), File>);

fn identify(file: &File) -> Option<(Option<usize>, char, String)> {
    let mut parts = file.stem(".txt")?.rsplit('/');
    let (name, folder) = (parts.next()?, parts.next().unwrap_or("").to_lowercase());
    let scenario = Scenario::ALL.iter().position(|scenario| folder.starts_with(&format!("scenario{scenario}")));
    let kinds = [("input_", 'I'), ("output_A_", 'A'), ("output_B_", 'B'), ("output_C_", 'C')];
    kinds.into_iter().find_map(|(prefix, kind)| {
        let (start, topic) = name.split_at_checked(prefix.len())?;
        start.eq_ignore_ascii_case(prefix).then(|| (scenario, kind, topic.to_owned()))
    })
}

pub fn is_output(file: &File) -> bool {
    identify(file).is_some_and(|(_, kind, _)| kind != 'I')
}

pub fn is_under(file: &File, folder: &str) -> bool {
    file.name.split('/').rev().skip(1).any(|part| part.eq_ignore_ascii_case(folder))
}

impl Folder {
    pub fn new<'a>(files: impl IntoIterator<Item = &'a File>) -> Result<Self, ReadError> {
        let mut found = BTreeMap::new();
        for (key, file) in files.into_iter().filter_map(|file| Some((identify(file)?, file))) {
            let is_input = key.1 == 'I';
            if let Some(twin) = found.insert(key, file.clone()).filter(|_| !is_input) {
                return Err(file
                    .whole()
                    .error(format!("{} is the same subtask and topic; choose a folder with one of them", twin.path)));
            }
        }
        Ok(Self(found))
    }

    pub fn topics(&self, kinds: &str) -> BTreeSet<&str> {
        self.0.keys().filter(|(_, kind, _)| kinds.contains(*kind)).map(|(.., topic)| topic.as_str()).collect()
    }

    pub fn has_scenario_folders(&self) -> bool {
        self.0.keys().any(|(scenario, ..)| scenario.is_some())
    }

    /// From the scenario's own folder, or else from outside any.
    pub fn file(&self, scenario: Scenario, kind: char, topic: &str) -> Option<&File> {
        [Some(scenario as usize), None].into_iter().find_map(|folder| self.0.get(&(folder, kind, topic.to_owned())))
    }

    /// The task's offsets count a line end as one character, however the file was saved since.
    pub fn text(&self, scenario: Scenario, topic: &str, notices: &Notices) -> Result<Option<String>, ReadError> {
        let Some(file) = self.file(scenario, 'I', topic) else { return Ok(None) };
        let text = file.read()?.into_string()?;
        if text.contains("\r\n") {
            notices.add("inputs with CRLF line ends, each counted as one character", &file.path);
        }
        Ok(Some(text.replace("\r\n", "\n")))
    }

    /// Reads the `subtasks` of a topic. `missing` hears of each file that is not there.
    pub fn annotations(
        &self,
        (scenario, subtasks, topic): (Scenario, &str, &str),
        notices: &Notices,
        mut missing: impl FnMut(String) -> Result<(), ReadError>,
    ) -> Result<Annotations, ReadError> {
        let mut annotations = Annotations::default();
        for subtask in subtasks.chars() {
            match self.file(scenario, subtask, topic) {
                Some(file) => parse(file, subtask, &mut annotations, notices)?,
                None => missing(format!("{}/output_{subtask}_{topic}.txt", scenario.folder()))?,
            }
        }
        Ok(annotations)
    }
}

/// Adds one file's lines. As with the organisers, a later line for an id replaces an earlier one.
pub fn parse(file: &File, subtask: char, into: &mut Annotations, notices: &Notices) -> Result<(), ReadError> {
    let mut places = HashMap::new();
    for line in file.read()?.lines().filled() {
        let (line, content) = line?;
        let layout = ["ID START END", "ID LABEL", "RELATION ID ID"][subtask as usize - 'A' as usize];
        let malformed = || file.line(line).error(format!("expected {layout}, found {}", quoted(&content)));
        let id = |field: &str| field.parse::<u64>().map_err(|_| malformed());
        let offset = |field: &str| field.parse::<u32>().map_err(|_| malformed());
        let mut place_of = |id: u64, next: usize| {
            let place = *places.entry(id).or_insert(next);
            if place != next {
                notices.add("lines that repeat an id, and replace the earlier one", file.line(line));
            }
            place
        };
        match (subtask, &content.split_whitespace().collect::<Vec<_>>()[..]) {
            ('A', &[own, start, end]) if offset(start)? <= offset(end)? => {
                let phrase = Phrase {
                    id: id(own)?,
                    range: CharRange::new(offset(start)?, offset(end)?),
                    confidence: Score::ONE,
                };
                let place = place_of(phrase.id, into.phrases.len());
                put(&mut into.phrases, place, phrase);
            }
            ('B', &[own, class]) => {
                let place = place_of(id(own)?, into.classes.len());
                put(&mut into.classes, place, (id(own)?, class.to_owned()));
            }
            ('C', &[label, from, to]) => into.relations.push(Link {
                label: label.to_owned(),
                from: id(from)?,
                to: id(to)?,
                confidence: Score::ONE,
            }),
            _ => return Err(malformed()),
        }
    }
    Ok(())
}

fn put<T>(items: &mut Vec<T>, place: usize, item: T) {
    items.push(item);
    if place + 1 < items.len() {
        items.swap_remove(place);
    }
}

/// The files that a scenario's submission has for one topic: each path with its content.
pub fn submission(scenario: Scenario, topic: &str, annotations: &Annotations) -> Vec<(String, String)> {
    let one_field = |label: &str| label.replace(char::is_whitespace, "_");
    let content = |subtask| match subtask {
        'A' => annotations
            .phrases
            .iter()
            .map(|phrase| format!("{}\t{}\t{}\n", phrase.id, phrase.range.start, phrase.range.end))
            .collect(),
        'B' => annotations.classes.iter().map(|(id, class)| format!("{id}\t{}\n", one_field(class))).collect(),
        _ => annotations
            .relations
            .iter()
            .map(|link| format!("{}\t{}\t{}\n", one_field(&link.label), link.from, link.to))
            .collect::<String>(),
    };
    scenario
        .subtasks()
        .chars()
        .map(|subtask| (format!("{}/output_{subtask}_{topic}.txt", scenario.folder()), content(subtask)))
        .collect()
}

/// A topic as an ordinary labelled document, with a span per phrase in the same order.
pub fn document(topic: &str, text: &str, annotations: &Annotations) -> Result<Document, String> {
    let (length, classes) = (char_count(text), annotations.class_by_id());
    if let Some(outside) = annotations.phrases.iter().find(|phrase| phrase.range.end > length) {
        return Err(format!("phrase {} of topic {topic:?} ends past the text's {length} characters", outside.id));
    }
    let places: HashMap<u64, usize> = annotations.phrases.iter().map(|phrase| phrase.id).zip(0..).collect();
    let spans =
        annotations.phrases.iter().map(|phrase| Span::new(phrase.range, *classes.get(&phrase.id).unwrap_or(&"Phrase")));
    let relation = |link: &Link| {
        Some(Relation { from: *places.get(&link.from)?, to: *places.get(&link.to)?, label: link.label.clone() })
    };
    let gold = Gold {
        spans: spans.collect(),
        relations: annotations.relations.iter().filter_map(relation).collect(),
        ..Gold::default()
    };
    Ok(Document { gold: Some(gold), ..Document::new(topic, text) })
}
