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
const UNNAMED: &str = "unnamed";
/// Beside a submission's scenario folders. Its confidences are scaled so that 0.5 gives the submission.
pub const CONFIDENCES: &str = "confidences.json";

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    format: String,
    version: u32,
    /// The name of the submission. Release 1 wrote none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    submission: Option<String>,
    scenarios: T,
}

/// Each scenario's candidates, by topic.
pub type Confidences = [BTreeMap<String, Annotations>; 3];

fn to_bytes(submission: Option<String>, scenarios: &impl Serialize) -> Vec<u8> {
    let stored = Stored { format: FORMAT.to_owned(), version: VERSION, submission, scenarios };
    serde_json::to_vec(&stored).expect("keys are strings")
}

pub fn exported(bundle: &Bundle) -> Vec<u8> {
    to_bytes(bundle.submission.clone(), &bundle.scenarios)
}

/// The content of [`CONFIDENCES`].
pub fn stored(confidences: &Confidences) -> Vec<u8> {
    to_bytes(None, confidences)
}

fn read_stored<T: DeserializeOwned>(file: &File) -> Result<Stored<T>, ReadError> {
    let json = file.read()?.into_string()?;
    parse::<Stamp>(&json, file, 1)?.check(FORMAT, VERSION).map_err(|cause| file.line(1).error(cause))?;
    parse(&json, file, 1)
}

pub fn is_export(file: &File) -> bool {
    file.read().is_ok_and(|text| text.head.split('"').take(16).any(|part| part == FORMAT))
}

/// Whether a file is of a kind that [`from_opened`] reads.
pub fn is_task_file(file: &File) -> bool {
    files::has_role(file) || holds_confidences(file) || (file.name.ends_with(".json") && is_export(file))
}

pub fn from_export(file: &File) -> Result<Bundle, ReadError> {
    let Stored { submission, scenarios, .. } = read_stored(file)?;
    Ok(Bundle { scenarios, submission: Some(submission.unwrap_or(UNNAMED.to_owned())) })
}

pub(super) fn holds_confidences(file: &File) -> bool {
    file.name.ends_with(CONFIDENCES)
}

pub(super) fn is_in_gold_folder(file: &File) -> bool {
    is_output(file) && file.is_under("gold")
}

/// `gold` is a flat folder, or has scenario folders, or holds `gold/` beside `input/`. Errors call it `gold_name`.
pub fn from_folders(
    gold_name: &str,
    gold: &[File],
    submission: &[File],
    notices: &Notices,
) -> Result<Bundle, ReadError> {
    let mut bundle = gold_alone(gold_name, gold, notices)?;
    submit(&mut bundle, submission, notices)?;
    Ok(bundle)
}

fn has_id_zero(annotations: &Annotations) -> bool {
    annotations.phrases.iter().any(|phrase| phrase.id == 0)
}

pub(super) fn gold_alone(gold_name: &str, files: &[File], notices: &Notices) -> Result<Bundle, ReadError> {
    let has_gold_folder = files.iter().any(is_in_gold_folder);
    let is_gold = |file: &&File| !has_gold_folder || !is_output(file) || is_in_gold_folder(file);
    let folder = Folder::new(files.iter().filter(is_gold))?;
    let place = Place { file: gold_name, line: None };
    let names = folder.topics("ABC");
    if names.is_empty() {
        return Err(place.error("the folder has no output_A_TOPIC.txt files"));
    }
    let mut bundle = Bundle::default();
    for (scenario, topics) in Scenario::ALL.into_iter().zip(&mut bundle.scenarios) {
        for &name in &names {
            if "ABC".chars().all(|subtask| folder.file(scenario, subtask, name).is_none()) {
                continue;
            }
            let refused = |file| Err(place.error(format!("the gold has no {file}")));
            let gold = folder.annotations(scenario, "ABC", name, notices, refused)?;
            if scenario != Scenario::Phrases && has_id_zero(&gold) {
                notices.add("given ids of 0, which pair here but never in the organisers' scorer", name);
            }
            let text = folder.text(scenario, name, notices)?;
            topics.push(TaskFile { name: name.to_owned(), text, gold, submitted: Annotations::default() });
        }
    }
    Ok(bundle)
}

/// That of the folder that holds the scenario folders.
fn submission_name(files: &[File]) -> Option<&str> {
    fn folder_in(path: &str) -> Option<&str> {
        let mut folders = path.rsplit(['/', '\\']).skip(1);
        folders.find(|folder| !folder.is_empty() && !folder.to_lowercase().starts_with("scenario"))
    }
    let file = files.iter().find(|file| is_output(file))?;
    folder_in(&file.name).or_else(|| folder_in(&file.path))
}

/// Puts the submission in `files` in place of any that the bundle has.
pub(super) fn submit(bundle: &mut Bundle, files: &[File], notices: &Notices) -> Result<(), ReadError> {
    let folder = Folder::new(files)?;
    let mut strays = folder.topics("ABC");
    for (scenario, topics) in Scenario::ALL.into_iter().zip(&mut bundle.scenarios) {
        for topic in topics {
            let counted_as_empty = |file| {
                notices.add("missing submission files, counted as empty", file);
                Ok(())
            };
            topic.submitted =
                folder.annotations(scenario, scenario.subtasks(), &topic.name, notices, counted_as_empty)?;
            if has_id_zero(&topic.submitted) {
                notices.add("submitted ids of 0, which pair here but never in the organisers' scorer", &topic.name);
            }
            strays.remove(topic.name.as_str());
        }
    }
    for stray in strays {
        notices.add("submitted topics that gold lacks, not scored", stray);
    }
    if let Some(file) = files.iter().find(|file| holds_confidences(file)) {
        add_confidences(bundle, read_stored(file)?.scenarios, notices);
    }
    bundle.submission = Some(submission_name(files).unwrap_or(UNNAMED).to_owned());
    Ok(())
}

fn add_confidences(bundle: &mut Bundle, mut confidences: Confidences, notices: &Notices) {
    for (scenario, topics) in Scenario::ALL.into_iter().zip(&mut bundle.scenarios) {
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
