//! Reads gold and a submission together: from their folders, or from one exported file.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::input::error::{Place, ReadError};
use crate::input::file::File;
use crate::input::notices::Notices;
use crate::kd::files::{self, Folder, is_output};
use crate::records::json::parse;
use hare_core::kd::bundle::{Bundle, TaskFile};
use hare_core::kd::{Annotations, Scenario};
use hare_core::scores::score::Score;
use hare_core::scores::stored::Stamp;

const FORMAT: &str = "hare-kd";
const VERSION: u32 = 1;
/// Beside a submission's scenario folders. Its confidences are scaled so that 0.5 gives the submission.
pub const CONFIDENCES: &str = "confidences.json";

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    format: String,
    version: u32,
    scenarios: T,
}

/// Each scenario's candidates, by topic.
pub type Confidences = [BTreeMap<String, Annotations>; 3];

pub fn stored(scenarios: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(&Stored { format: FORMAT.to_owned(), version: VERSION, scenarios }).expect("keys are strings")
}

fn read_stored<T: DeserializeOwned>(file: &File) -> Result<T, ReadError> {
    let json = file.read()?.into_string()?;
    parse::<Stamp>(&json, file, 1)?.check(FORMAT, VERSION).map_err(|cause| file.line(1).error(cause))?;
    Ok(parse::<Stored<T>>(&json, file, 1)?.scenarios)
}

pub fn is_export(file: &File) -> bool {
    file.read().is_ok_and(|text| text.head.split('"').take(16).any(|part| part == FORMAT))
}

pub fn from_export(file: &File) -> Result<Bundle, ReadError> {
    read_stored(file)
}

fn holds_confidences(file: &File) -> bool {
    file.name.ends_with(CONFIDENCES)
}

fn is_in_gold_folder(file: &File) -> bool {
    is_output(file) && file.is_under("gold")
}

/// `gold` is a flat folder, or has scenario folders, or holds `gold/` beside `input/`. Errors call it `gold_name`.
pub fn from_folders(
    gold_name: &str,
    gold: &[File],
    submission: &[File],
    notices: &Notices,
) -> Result<Bundle, ReadError> {
    let has_gold_folder = gold.iter().any(is_in_gold_folder);
    let is_gold = |file: &&File| !has_gold_folder || !is_output(file) || is_in_gold_folder(file);
    let folders = Folders {
        gold_place: Place { file: gold_name, line: None },
        gold: Folder::new(gold.iter().filter(is_gold))?,
        submission: Folder::new(submission)?,
        notices,
    };
    let mut bundle = folders.bundle()?;
    if let Some(file) = submission.iter().find(|file| holds_confidences(file)) {
        add_confidences(&mut bundle, read_stored(file)?, notices);
    }
    Ok(bundle)
}

struct Folders<'a> {
    gold_place: Place<'a>,
    gold: Folder,
    submission: Folder,
    notices: &'a Notices,
}

impl Folders<'_> {
    fn bundle(&self) -> Result<Bundle, ReadError> {
        let names = self.gold.topics("ABC");
        if names.is_empty() {
            return Err(self.gold_place.error("the folder has no output_A_TOPIC.txt files"));
        }
        let mut bundle = Bundle::default();
        for (scenario, topics) in Scenario::ALL.into_iter().zip(&mut bundle.0) {
            for name in &names {
                if "ABC".chars().any(|subtask| self.gold.file(scenario, subtask, name).is_some()) {
                    topics.push(self.topic(scenario, name)?);
                }
            }
        }
        for stray in self.submission.topics("ABC").difference(&names) {
            self.notices.add("submitted topics that gold lacks, not scored", stray);
        }
        Ok(bundle)
    }

    fn topic(&self, scenario: Scenario, name: &str) -> Result<TaskFile, ReadError> {
        let notices = self.notices;
        let has_id_zero = |annotations: &Annotations| annotations.phrases.iter().any(|phrase| phrase.id == 0);
        let counted_as_empty = |file| {
            notices.add("missing submission files, counted as empty", file);
            Ok(())
        };
        let submitted = self.submission.annotations(scenario, scenario.subtasks(), name, notices, counted_as_empty)?;
        if has_id_zero(&submitted) {
            notices.add("submitted ids of 0, which pair here but never in the organisers' scorer", name);
        }
        let refused = |file| Err(self.gold_place.error(format!("the gold has no {file}")));
        let gold = self.gold.annotations(scenario, "ABC", name, notices, refused)?;
        if scenario != Scenario::Phrases && has_id_zero(&gold) {
            notices.add("given ids of 0, which pair here but never in the organisers' scorer", name);
        }
        Ok(TaskFile { name: name.to_owned(), text: self.gold.text(scenario, name, notices)?, gold, submitted })
    }
}

/// From folders that were opened together. Gold is what lies under `gold/` or `input/`, or else in the
/// first folder. `None` if they hold none of the task's files.
pub fn from_opened(folders: &[Vec<File>], notices: &Notices) -> Option<Result<Bundle, ReadError>> {
    let all = || folders.iter().flatten();
    if let Some(export) = all().find(|file| file.name.ends_with(".json") && !holds_confidences(file) && is_export(file))
    {
        return Some(from_export(export));
    }
    let first_folder = folders.iter().position(|folder| folder.iter().any(is_output))?;
    let has_gold_folder = all().any(is_in_gold_folder);
    let mut gold = Vec::new();
    let mut submission = Vec::new();
    for (index, folder) in folders.iter().enumerate() {
        for file in folder {
            let is_gold = if !is_output(file) {
                !holds_confidences(file)
            } else if has_gold_folder {
                file.is_under("gold") || file.is_under("input")
            } else {
                index == first_folder
            };
            let side = if is_gold { &mut gold } else { &mut submission };
            side.push(file.clone());
        }
    }
    let gold_name = all().find(|file| is_output(file))?.name.split('/').next()?;
    Some(from_folders(gold_name, &gold, &submission, notices))
}

fn add_confidences(bundle: &mut Bundle, mut confidences: Confidences, notices: &Notices) {
    for (scenario, topics) in Scenario::ALL.into_iter().zip(&mut bundle.0) {
        let as_written = |annotations: &Annotations| files::submission(scenario, "", annotations);
        for topic in topics {
            let Some(candidates) = confidences[scenario as usize].remove(&topic.name) else { continue };
            if as_written(&candidates.at(Score::HALF)) == as_written(&topic.submitted) {
                topic.submitted = candidates;
            } else {
                notices.add("topics whose confidences no longer match the submission, ignored", &topic.name);
            }
        }
    }
}
