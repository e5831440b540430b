//! Tells gold from submissions among the folders that were opened in the page, one after another.

use std::collections::BTreeMap;

use hare_core::kd::Scenario;
use hare_core::kd::bundle::Bundle;

use super::bundle::{from_export, gold_alone, holds_confidences, is_export, is_in_gold_folder, submit};
use super::files::{Folder, is_output};
use crate::input::error::ReadError;
use crate::input::file::File;
use crate::input::notices::Notices;

/// One for each submission, the newest first, or else the gold alone. `folders` come oldest first. Gold is that of
/// the last export, or else what lies under `gold/`, or else the first folder. `None` if they hold none of the task's files.
pub fn bundles(folders: &[Vec<File>], notices: &Notices) -> Option<Result<Vec<Bundle>, ReadError>> {
    let is_exported = |file: &&File| file.name.ends_with(".json") && !holds_confidences(file) && is_export(file);
    for (index, folder) in folders.iter().enumerate().rev() {
        if let Some(export) = folder.iter().find(is_exported) {
            return Some(on_export(export, &folders[index + 1..], notices));
        }
    }
    let first = folders.iter().position(|folder| folder.iter().any(is_output))?;
    Some(on_gold(folders, first, notices))
}

/// An `input` folder may hold the subtasks that a scenario is given. They are no one's answer.
fn is_answer(file: &File) -> bool {
    is_output(file) && !file.is_under("gold") && !file.is_under("input")
}

/// The folder that holds a submission's scenario folders.
fn root(file: &File) -> &str {
    let folder = file.name.rsplit_once('/').map_or("", |(folder, _)| folder);
    let (above, last) = folder.rsplit_once('/').unwrap_or(("", folder));
    if last.to_lowercase().starts_with("scenario") { above } else { folder }
}

/// Each one's files. One folder may hold several.
fn submissions(folders: &[Vec<File>]) -> Vec<Vec<File>> {
    let mut all: Vec<Vec<File>> = Vec::new();
    for folder in folders {
        let mut by_root: BTreeMap<&str, Vec<File>> = BTreeMap::new();
        for file in folder.iter().filter(|file| is_answer(file) || holds_confidences(file)) {
            by_root.entry(root(file)).or_default().push(file.clone());
        }
        for files in by_root.into_values() {
            if files.iter().any(is_answer) {
                all.push(files);
            } else if let Some(last) = all.last_mut() {
                // Confidences may have been added on their own afterwards.
                last.extend(files);
            }
        }
    }
    all
}

fn with_submissions(first: Bundle, folders: &[Vec<File>], notices: &Notices) -> Result<Vec<Bundle>, ReadError> {
    let mut all = vec![first];
    for files in submissions(folders) {
        let mut bundle = all[0].clone();
        submit(&mut bundle, &files, notices)?;
        let name = bundle.submission.clone().unwrap_or_default();
        let mut number = 1;
        while all.iter().any(|other| other.submission == bundle.submission) {
            number += 1;
            bundle.submission = Some(format!("{name}-{number}"));
        }
        all.push(bundle);
    }
    if all.len() > 1 {
        all.retain(|bundle| bundle.submission.is_some());
    }
    all.reverse();
    Ok(all)
}

fn on_export(export: &File, added: &[Vec<File>], notices: &Notices) -> Result<Vec<Bundle>, ReadError> {
    if let Some(gold) = added.iter().flatten().find(|file| is_in_gold_folder(file)) {
        return Err(gold.whole().error("this is gold, and the open export has its own; open its folder instead"));
    }
    let mut bundle = from_export(export)?;
    let inputs = Folder::new(added.iter().flatten().filter(|file| !is_output(file)))?;
    for (scenario, topics) in Scenario::ALL.into_iter().zip(&mut bundle.scenarios) {
        for topic in topics.iter_mut().filter(|topic| topic.text.is_none()) {
            topic.text = inputs.text(scenario, &topic.name, notices)?;
        }
    }
    with_submissions(bundle, added, notices)
}

/// `first` is the index of the first folder that has output files.
fn on_gold(folders: &[Vec<File>], first: usize, notices: &Notices) -> Result<Vec<Bundle>, ReadError> {
    let has_gold_folder = folders.iter().flatten().any(is_in_gold_folder);
    let mut gold = Vec::new();
    for (index, folder) in folders.iter().enumerate() {
        let is_gold = |file: &File| if has_gold_folder { is_in_gold_folder(file) } else { index == first };
        gold.extend(folder.iter().filter(|file| !is_output(file) || is_gold(file)).cloned());
    }
    let gold_name = folders[first][0].name.split('/').next().unwrap_or_default();
    let bundle = gold_alone(gold_name, &gold, notices)?;
    let others = if has_gold_folder { folders } else { &folders[first + 1..] };
    with_submissions(bundle, others, notices)
}

#[cfg(test)]
mod tests {
    use hare_core::kd::matching::MatchKind;
    use hare_core::kd::sentences::{all_as_scores, as_scores, sentences};
    use hare_core::scores::score::Score;

    use super::*;
    use crate::kd::bundle::exported;

    const GOLD: [&str; 3] = ["1 0 4;2 5 11;3 12 17", "1 Concept;2 Action;3 Concept", "target 2 3"];

    /// Lines are separated by `;`.
    fn outputs(folder: &str, contents: [&str; 3]) -> Vec<File> {
        let file = |(subtask, content): (char, &str)| {
            File::in_memory(&format!("{folder}/output_{subtask}_t.txt"), content.replace(';', "\n").as_bytes())
        };
        "ABC".chars().zip(contents).map(file).collect()
    }

    fn inputs() -> Vec<File> {
        vec![File::in_memory("develop/input/input_t.txt", "asma afecta\nniños".as_bytes())]
    }

    fn gold() -> Vec<File> {
        [outputs("develop/gold", GOLD), inputs()].concat()
    }

    fn poor() -> Vec<File> {
        outputs("poor/scenario1-ABC", ["1 0 3", "1 Action", ""])
    }

    fn open(folders: &[Vec<File>]) -> Bundle {
        bundles(folders, &Notices::default()).unwrap().unwrap().remove(0)
    }

    fn export_of(folders: &[Vec<File>]) -> Vec<File> {
        vec![File::in_memory("kd.json", exported(&open(folders)))]
    }

    #[test]
    fn the_last_submission_comes_first_and_is_named() {
        let good = outputs("runs/good/scenario1-ABC", GOLD);
        let expected = open(&[gold(), good.clone()]);
        assert_eq!(expected.submission.as_deref(), Some("good"));
        assert_eq!(expected.counts(Score::HALF)[0].marks("ABC").f1, 1.0);
        assert_eq!(open(&[gold(), poor(), good.clone()]), expected);
        assert_eq!(open(&[outputs("flat", GOLD), poor(), good.clone(), inputs()]), expected);
        assert_eq!(open(&[export_of(&[gold(), poor()]), good.clone()]), expected);
        assert_eq!(open(&[export_of(&[outputs("flat", GOLD), good]), inputs()]), expected);
    }

    #[test]
    fn each_submission_is_kept_whether_it_came_alone_or_among_others() {
        let runs =
            [outputs("runs/good/scenario1-ABC", GOLD), outputs("runs/poor/scenario1-ABC", ["", "", ""])].concat();
        let all = bundles(&[gold(), runs, poor()], &Notices::default()).unwrap().unwrap();
        let scores = all_as_scores(&all);
        assert_eq!(scores.sets.iter().map(|set| set.name.as_str()).collect::<Vec<_>>(), ["poor-2", "poor", "good"]);
        assert!(scores.documents.iter().all(|scored| scored.annotations.len() == 3));
        let f1 = |bundle: &Bundle| bundle.counts(Score::HALF)[0].marks("ABC").f1;
        assert_eq!([f1(&all[1]), f1(&all[2])], [0.0, 1.0]);
    }

    #[test]
    fn what_a_scenario_is_given_is_no_submission() {
        let given = outputs("trial/input/scenario3-C", GOLD);
        let trial = [outputs("trial/gold", GOLD), given, outputs("trial/submit/scenario1-ABC", GOLD)].concat();
        let all = bundles(&[trial], &Notices::default()).unwrap().unwrap();
        assert_eq!(all.iter().map(|bundle| bundle.submission.as_deref()).collect::<Vec<_>>(), [Some("submit")]);
    }

    #[test]
    fn gold_is_not_added_to_an_export() {
        let refusal = bundles(&[export_of(&[gold(), poor()]), gold()], &Notices::default()).unwrap().unwrap_err();
        assert!(refusal.to_string().contains("export has its own"), "{refusal}");
    }

    #[test]
    fn gold_alone_is_not_judged() {
        let notices = Notices::default();
        let alone = bundles(&[gold()], &notices).unwrap().unwrap().remove(0);
        assert_eq!(alone.submission, None);
        assert!(notices.take().is_empty());
        assert!(as_scores(&alone).sets.is_empty());
        assert_eq!(sentences(&alone, Scenario::Phrases, Score::HALF)[0].wrong_marks().count(), 0);
    }

    #[test]
    fn sentences_hold_every_error_that_is_counted() {
        let opened = open(&[gold(), poor()]);
        let all = sentences(&opened, Scenario::Phrases, Score::HALF);
        for (error, count) in [(MatchKind::Partial, 1), (MatchKind::Incorrect, 1), (MatchKind::Missing, 3)] {
            assert_eq!(opened.counts(Score::HALF)[0].get("ABC", error), count);
            assert_eq!(all.iter().map(|sentence| sentence.count(error)).sum::<usize>(), count);
        }
    }

    #[test]
    fn a_relation_keeps_its_target_in_another_sentence() {
        let all = sentences(&open(&[gold(), poor()]), Scenario::Phrases, Score::HALF);
        let target = all[0].gold.iter().find_map(|mark| mark.elsewhere.as_ref()).unwrap();
        assert_eq!(target.words, "niños");
        assert_eq!(target.sentence, "t:2");
    }
}
