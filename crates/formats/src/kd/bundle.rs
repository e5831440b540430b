//! Gold and a submission together: read from their folders, or from one exported file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::input::error::{Place, ReadError};
use crate::input::file::File;
use crate::input::notices::Notices;
use crate::kd::files::{self, Folder, is_under};
use crate::records::json::parse;
use hare_core::kd::Annotations;
use hare_core::kd::Scenario;
use hare_core::kd::matching::{Counts, Item, judge};
use hare_core::scores::score::Score;
use hare_core::scores::stored::Stamp;

const FORMAT: &str = "hare-kd";
const VERSION: u32 = 1;
/// Beside a submission's scenario folders. Its confidences are scaled so that 0.5 gives the submission.
pub const CONFIDENCES: &str = "confidences.json";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskFile {
    pub name: String,
    pub text: Option<String>,
    pub gold: Annotations,
    /// Only the subtasks that its scenario scores.
    pub submitted: Annotations,
}

/// Each scenario's topics.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bundle(pub [Vec<TaskFile>; 3]);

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

fn read_stored<T: serde::de::DeserializeOwned>(file: &File) -> Result<T, ReadError> {
    let json = file.read()?.into_string()?;
    parse::<Stamp>(&json, file, 1)?.check(FORMAT, VERSION).map_err(|cause| file.line(1).error(cause))?;
    Ok(parse::<Stored<T>>(&json, file, 1)?.scenarios)
}

/// A topic at one threshold, with its verdicts.
pub struct Judged<'a> {
    pub topic: &'a TaskFile,
    pub submitted: Annotations,
    pub items: Vec<Item>,
}

impl Bundle {
    pub fn is_export(file: &File) -> bool {
        file.read().is_ok_and(|text| text.head.split('"').take(16).any(|part| part == FORMAT))
    }

    pub fn from_export(file: &File) -> Result<Self, ReadError> {
        read_stored(file)
    }

    /// `gold` is a flat folder, or has scenario folders, or holds `gold/` beside `input/`.
    pub fn from_folders(
        (gold_name, gold): (&str, &[File]),
        submission: &[File],
        notices: &Notices,
    ) -> Result<Self, ReadError> {
        let has_gold_folder = gold.iter().any(|file| files::is_output(file) && is_under(file, "gold"));
        let gold = Folder::new(
            gold.iter().filter(|file| !has_gold_folder || !files::is_output(file) || is_under(file, "gold")),
        )?;
        let refuse = |cause: String| Place { file: gold_name, line: None }.error(cause);
        let (offered, mut bundle) = (Folder::new(submission)?, Self::default());
        if gold.topics("ABC").is_empty() {
            return Err(refuse("the folder has no output_A_TOPIC.txt files".to_owned()));
        }
        for (scenario, topics) in Scenario::ALL.into_iter().zip(&mut bundle.0) {
            for name in gold
                .topics("ABC")
                .into_iter()
                .filter(|name| "ABC".chars().any(|subtask| gold.file(scenario, subtask, name).is_some()))
            {
                let absent = |file| {
                    notices.add("missing submission files, counted as empty", file);
                    Ok(())
                };
                let submitted = offered.annotations((scenario, scenario.subtasks(), name), notices, absent)?;
                if submitted.phrases.iter().any(|phrase| phrase.id == 0) {
                    notices.add("submitted ids of 0, which pair here but never in the organisers' scorer", name);
                }
                let expected = gold.annotations((scenario, "ABC", name), notices, |file| {
                    Err(refuse(format!("the gold has no {file}")))
                })?;
                if scenario != Scenario::Phrases && expected.phrases.iter().any(|phrase| phrase.id == 0) {
                    notices.add("given ids of 0, which pair here but never in the organisers' scorer", name);
                }
                topics.push(TaskFile {
                    name: name.to_owned(),
                    text: gold.text(scenario, name, notices)?,
                    gold: expected,
                    submitted,
                });
            }
        }
        let strays = offered.topics("ABC").into_iter().filter(|name| !gold.topics("ABC").contains(name));
        strays.for_each(|name| notices.add("submitted topics that gold lacks, not scored", name));
        if let Some(file) = submission.iter().find(|file| file.name.ends_with(CONFIDENCES)) {
            bundle.take_confidences(read_stored(file)?, notices);
        }
        Ok(bundle)
    }

    /// From folders that were opened together. Gold is what lies under `gold/` or `input/`, or else in the
    /// first folder. `None` if they hold none of the task's files.
    pub fn from_opened(folders: &[Vec<File>], notices: &Notices) -> Option<Result<Self, ReadError>> {
        let all = || folders.iter().enumerate().flat_map(|(at, folder)| folder.iter().map(move |file| (at, file)));
        if let Some((_, export)) = all().find(|(_, file)| {
            file.name.ends_with(".json") && !file.name.ends_with(CONFIDENCES) && Self::is_export(file)
        }) {
            return Some(Self::from_export(export));
        }
        let (first, named) = all().find(|(_, file)| files::is_output(file))?;
        let is_marked = all().any(|(_, file)| files::is_output(file) && is_under(file, "gold"));
        let is_gold = |at: usize, file: &File| match files::is_output(file) {
            true if is_marked => is_under(file, "gold") || is_under(file, "input"),
            true => at == first,
            false => !file.name.ends_with(CONFIDENCES),
        };
        let [gold, submission] = [true, false].map(|side| {
            all().filter(|&(at, file)| is_gold(at, file) == side).map(|(_, file)| file.clone()).collect::<Vec<_>>()
        });
        Some(Self::from_folders((named.name.split('/').next().unwrap_or(""), &gold), &submission, notices))
    }

    fn take_confidences(&mut self, confidences: Confidences, notices: &Notices) {
        for ((scenario, topics), mut confidences) in Scenario::ALL.into_iter().zip(&mut self.0).zip(confidences) {
            for (candidates, topic) in
                topics.iter_mut().filter_map(|topic| Some((confidences.remove(&topic.name)?, topic)))
            {
                let [ours, theirs] =
                    [&candidates.at(Score::HALF), &topic.submitted].map(|side| files::submission(scenario, "", side));
                if ours == theirs {
                    topic.submitted = candidates;
                } else {
                    notices.add("topics whose confidences no longer match the submission, ignored", &topic.name);
                }
            }
        }
    }

    pub fn has_confidences(&self) -> bool {
        self.0.iter().flatten().any(|topic| topic.submitted.at(Score::ONE) != topic.submitted)
    }

    pub fn judge(&self, scenario: Scenario, threshold: Score) -> Vec<Judged<'_>> {
        let topics = self.0[scenario as usize].iter().map(|topic| {
            let submitted = topic.submitted.at(threshold).completed(scenario, &topic.gold);
            Judged { topic, items: judge(&topic.gold, &submitted), submitted }
        });
        topics.collect()
    }

    /// By scenario, summed over the topics.
    pub fn counts(&self, threshold: Score) -> [Counts; 3] {
        Scenario::ALL
            .map(|scenario| Counts::of(self.judge(scenario, threshold).iter().flat_map(|judged| &judged.items)))
    }
}
