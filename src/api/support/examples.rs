//! Known examples for `find`, as the page takes them.

use std::path::PathBuf;

use anyhow::Result;
use hare_review::workspace::Examples;

use super::inputs;

#[derive(clap::Args)]
pub struct ExampleArgs {
    /// A passage that is on the topic. May be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub like: Vec<String>,
    /// A passage, or a few words, that the topic is not about. May be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub unlike: Vec<String>,
    /// A list of papers that are known to be relevant, with a title or DOI on each line
    #[arg(long, value_name = "FILE")]
    pub papers: Option<PathBuf>,
    /// A column of earlier decisions: yes or no, 1 or 0, include or exclude. A blank is unread
    #[arg(long, value_name = "COLUMN")]
    pub decisions: Option<String>,
}

impl ExampleArgs {
    /// Whether they show what to look for, so that no query is needed.
    pub fn lead(&self) -> bool {
        !self.like.is_empty() || self.papers.is_some() || self.decisions.is_some()
    }

    /// Those of whole documents come first, since they settle the unit. `encoding` is that of the list.
    pub fn examples(&self, encoding: Option<&str>) -> Result<Vec<Examples>> {
        let mut all = Vec::from_iter(self.decisions.clone().map(Examples::Decisions));
        if let Some(path) = &self.papers {
            let list = inputs::existing_file(path)?.read_in(encoding)?.into_string()?;
            all.push(Examples::Papers { list, relevant: true });
        }
        for (texts, relevant) in [(&self.like, true), (&self.unlike, false)] {
            all.extend((!texts.is_empty()).then(|| Examples::Passages { text: texts.join("\n\n"), relevant }));
        }
        Ok(all)
    }
}
