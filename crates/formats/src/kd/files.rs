//! The task's files and folders: `input_TOPIC.txt`, and `output_A_TOPIC.txt` to `output_C_TOPIC.txt`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write;

use crate::input::error::{ReadError, quoted};
use crate::input::file::File;
use crate::input::lines::FilledLines;
use crate::input::notices::Notices;
use hare_core::corpus::offsets::CharRange;
use hare_core::kd::{Annotations, Link, Phrase, Scenario};
use hare_core::scores::score::Score;

/// The kind of an input file. That of any other is its subtask.
const INPUT: char = 'I';
const PREFIXES: [(&str, char); 4] = [("input_", INPUT), ("output_A_", 'A'), ("output_B_", 'B'), ("output_C_", 'C')];

/// What a file's name says that it holds.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Role {
    /// The index of the scenario whose folder it is in.
    scenario: Option<usize>,
    kind: char,
    topic: String,
}

impl Role {
    fn of(file: &File) -> Option<Self> {
        let mut parts = file.stem(".txt")?.rsplit('/');
        let name = parts.next()?;
        let folder = parts.next().unwrap_or("").to_lowercase();
        let scenario = Scenario::ALL.iter().position(|scenario| folder.starts_with(&format!("scenario{scenario}")));
        PREFIXES.into_iter().find_map(|(prefix, kind)| {
            let (start, topic) = name.split_at_checked(prefix.len())?;
            start.eq_ignore_ascii_case(prefix).then(|| Self { scenario, kind, topic: topic.to_owned() })
        })
    }
}

/// Whether it is named as an input or an output is.
pub fn has_role(file: &File) -> bool {
    Role::of(file).is_some()
}

pub fn is_output(file: &File) -> bool {
    Role::of(file).is_some_and(|role| role.kind != INPUT)
}

/// The task's files under one folder.
#[derive(Clone, Default)]
pub struct Folder(BTreeMap<Role, File>);

impl Folder {
    pub fn new<'a>(files: impl IntoIterator<Item = &'a File>) -> Result<Self, ReadError> {
        let mut found = BTreeMap::new();
        for file in files {
            let Some(role) = Role::of(file) else { continue };
            if let Some(twin) = found.insert(role, file.clone())
                && is_output(file)
            {
                let cause = format!("{} is the same subtask and topic; choose a folder with one of them", twin.path);
                return Err(file.whole().error(cause));
            }
        }
        Ok(Self(found))
    }

    /// Those with a file of any of `kinds`, which are subtasks, or `I` for inputs.
    pub fn topics(&self, kinds: &str) -> BTreeSet<&str> {
        self.0.keys().filter(|role| kinds.contains(role.kind)).map(|role| role.topic.as_str()).collect()
    }

    pub fn has_scenario_folders(&self) -> bool {
        self.0.keys().any(|role| role.scenario.is_some())
    }

    /// From the scenario's own folder, or else from outside any.
    pub fn file(&self, scenario: Scenario, kind: char, topic: &str) -> Option<&File> {
        let find = |scenario| self.0.get(&Role { scenario, kind, topic: topic.to_owned() });
        find(Some(scenario as usize)).or_else(|| find(None))
    }

    /// The task's offsets count a line end as one character, however the file was saved since.
    pub fn text(&self, scenario: Scenario, topic: &str, notices: &Notices) -> Result<Option<String>, ReadError> {
        let Some(file) = self.file(scenario, INPUT, topic) else { return Ok(None) };
        let text = file.read()?.into_string()?;
        if text.contains("\r\n") {
            notices.add("inputs with CRLF line ends, each counted as one character", &file.path);
        }
        Ok(Some(text.replace("\r\n", "\n")))
    }

    /// Reads the `subtasks` of a topic. `missing` hears of each file that is not there.
    pub fn annotations(
        &self,
        scenario: Scenario,
        subtasks: &str,
        topic: &str,
        notices: &Notices,
        mut missing: impl FnMut(String) -> Result<(), ReadError>,
    ) -> Result<Annotations, ReadError> {
        let mut annotations = Annotations::default();
        for subtask in subtasks.chars() {
            match self.file(scenario, subtask, topic) {
                Some(file) => parse(file, subtask, &mut annotations, notices)?,
                None => missing(output_path(scenario, subtask, topic))?,
            }
        }
        Ok(annotations)
    }
}

fn output_path(scenario: Scenario, subtask: char, topic: &str) -> String {
    format!("{}/output_{subtask}_{topic}.txt", scenario.folder())
}

enum Statement {
    Phrase(Phrase),
    Class { id: u64, class: String },
    Relation(Link),
}

impl Statement {
    fn parse(line: &str, subtask: char) -> Option<Self> {
        let confidence = Score::ONE;
        match (subtask, &line.split_whitespace().collect::<Vec<_>>()[..]) {
            ('A', &[id, start, end]) => {
                let range = CharRange::new(start.parse().ok()?, end.parse().ok()?);
                (range.start <= range.end).then_some(Self::Phrase(Phrase { id: id.parse().ok()?, range, confidence }))
            }
            ('B', &[id, class]) => Some(Self::Class { id: id.parse().ok()?, class: class.to_owned() }),
            ('C', &[label, from, to]) => {
                // The organisers' trial data has a few ids as brat wrote them, such as `T9` for phrase 9.
                let id = |written: &str| written.strip_prefix('T').unwrap_or(written).parse().ok();
                Some(Self::Relation(Link { label: label.to_owned(), from: id(from)?, to: id(to)?, confidence }))
            }
            _ => None,
        }
    }

    fn layout(subtask: char) -> &'static str {
        match subtask {
            'A' => "ID START END",
            'B' => "ID LABEL",
            _ => "RELATION ID ID",
        }
    }
}

/// Whether a relation has at one end an event of brat's, such as `E6`, whose phrase the task's files do not tell.
fn names_an_event(line: &str) -> bool {
    let fields: Vec<&str> = line.split_whitespace().collect();
    let is_event = |id: &&str| id.strip_prefix('E').is_some_and(|number| number.parse::<u64>().is_ok());
    fields.len() == 3 && fields[1..].iter().any(is_event)
}

/// Adds one file's lines. As with the organisers, a later line for an id replaces an earlier one.
pub fn parse(file: &File, subtask: char, into: &mut Annotations, notices: &Notices) -> Result<(), ReadError> {
    let mut indices = HashMap::new();
    for line in FilledLines::of(file.read()?) {
        let line = line?;
        let place = file.line(line.number);
        if subtask == 'C' && names_an_event(&line.content) {
            notices.add("relations that name a brat event and no phrase, left out", place);
            continue;
        }
        let Some(statement) = Statement::parse(&line.content, subtask) else {
            return Err(place.error(format!(
                "expected {}, found {}",
                Statement::layout(subtask),
                quoted(&line.content)
            )));
        };
        let replaced = match statement {
            Statement::Phrase(phrase) => put(&mut into.phrases, &mut indices, phrase.id, phrase),
            Statement::Class { id, class } => put(&mut into.classes, &mut indices, id, (id, class)),
            Statement::Relation(link) => {
                into.relations.push(link);
                false
            }
        };
        if replaced {
            notices.add("lines that repeat an id, and replace the earlier one", place);
        }
    }
    Ok(())
}

/// Whether the item took the place of an earlier one with its id.
fn put<T>(items: &mut Vec<T>, indices: &mut HashMap<u64, usize>, id: u64, item: T) -> bool {
    if let Some(&index) = indices.get(&id) {
        items[index] = item;
        return true;
    }
    indices.insert(id, items.len());
    items.push(item);
    false
}

/// The files that a scenario's submission has for one topic: each path with its content.
pub fn submission(scenario: Scenario, topic: &str, annotations: &Annotations) -> Vec<(String, String)> {
    let file = |subtask| (output_path(scenario, subtask, topic), content(subtask, annotations));
    scenario.subtasks().chars().map(file).collect()
}

fn content(subtask: char, annotations: &Annotations) -> String {
    let one_field = |label: &str| label.replace(char::is_whitespace, "_");
    let mut lines = String::new();
    match subtask {
        'A' => {
            for Phrase { id, range, .. } in &annotations.phrases {
                let _ = writeln!(lines, "{id}\t{}\t{}", range.start, range.end);
            }
        }
        'B' => {
            for (id, class) in &annotations.classes {
                let _ = writeln!(lines, "{id}\t{}", one_field(class));
            }
        }
        _ => {
            for Link { label, from, to, .. } in &annotations.relations {
                let _ = writeln!(lines, "{}\t{from}\t{to}", one_field(label));
            }
        }
    }
    lines
}
