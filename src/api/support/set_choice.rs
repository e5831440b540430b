//! Which annotation set a command works on.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::progress;
use hare_core::analysis::settings::Choices;
use hare_core::scores::Scores;
use hare_core::scores::set::SetInfo;

/// Finds the same set in each of several files.
pub struct SetChoice<'a> {
    /// `None` takes each file's first that has the chosen labels.
    name: Option<&'a str>,
    choices: Choices,
    chosen: Option<SetInfo>,
    names_met: Vec<String>,
}

impl<'a> SetChoice<'a> {
    pub fn new(name: Option<&'a str>, choices: Choices) -> Self {
        Self { name, choices, chosen: None, names_met: Vec::new() }
    }

    /// Its index among one file's sets, if it is there.
    pub fn find_in(&mut self, sets: &[SetInfo], path: &str) -> Result<Option<usize>> {
        ensure!(!sets.is_empty(), no_scores(Path::new(path)));
        self.names_met.extend(sets.iter().map(|set| set.name.clone()));
        let index = match self.name {
            Some(name) => sets.iter().position(|set| set.name == name),
            None => sets.iter().position(|set| self.choices.checked_settings(set).is_ok()).or(Some(0)),
        };
        let Some(index) = index else { return Ok(None) };
        let found = &sets[index];
        let name = &found.name;
        if self.chosen.is_none() && self.name.is_none() && sets.len() > 1 {
            progress::say(format_args!("Using set {name:?} of {:?}; choose another with --set.", self.names_met));
        }
        let chosen = self.chosen.get_or_insert_with(|| found.clone());
        ensure!(
            chosen == found,
            "{path}: its set {name:?} is not the one in the files before it; choose one with --set, or see both with `hare compare`"
        );
        Ok(Some(index))
    }

    pub fn finish(self) -> Result<SetInfo> {
        let name = self.name.unwrap_or_default();
        self.chosen.with_context(|| format!("there is no set {name:?}; the sets are {:?}", self.names_met))
    }
}

pub fn set_named(scores: &Scores, name: &str) -> Result<usize> {
    let known: Vec<&String> = scores.sets.iter().map(|set| &set.name).collect();
    scores.set_named(name).with_context(|| format!("there is no set {name:?}; the sets are {known:?}"))
}

pub fn no_scores(path: &Path) -> String {
    format!(
        "{} holds documents but no scores; make them with `hare predict`, or to judge its spans as predictions, pass --gold CORPUS",
        path.display()
    )
}
