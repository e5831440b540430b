//! The labelled documents that a command was given, and what follows from them.

use anyhow::Result;

use super::progress;
use hare_core::corpus::Document;
use hare_core::corpus::grouping::Grouping;
use hare_core::corpus::tokens::Breaks;
use hare_core::scores::set::Mode;
use hare_model::request::Request;
use hare_model::split::Corpus;
use hare_model::suiting::Suiting;

pub struct TrainingData {
    pub documents: Vec<Document>,
    pub dev: Vec<Document>,
    pub suiting: Suiting,
    group_by: Option<String>,
}

impl TrainingData {
    /// Says what it chose.
    pub fn new(
        documents: Vec<Document>,
        dev: Vec<Document>,
        request: &Request,
        group_by: Option<String>,
    ) -> Result<Self> {
        let suiting = Suiting::of(request, &documents);
        if request.mode.is_none() && suiting.mode == Mode::Multilabel {
            progress::say("The labels were reviewed apart, so each gets its own score, as with --mode multilabel.");
        }
        if request.breaks.is_none() && suiting.breaks == Breaks::Paragraph {
            progress::say("The text is hard-wrapped, so it is read by paragraph, as with --breaks paragraph.");
        }
        let mut data = Self { documents, dev, suiting, group_by };
        if data.dev.is_empty() {
            describe(&data.corpus().grouping()?);
        } else {
            data.leave_out_leaks();
        }
        Ok(data)
    }

    pub fn corpus(&self) -> Corpus<'_> {
        Corpus::new(&self.documents, &self.dev, self.group_by.as_deref())
    }

    /// Where most of dev is like training, that is the split which was meant.
    fn leave_out_leaks(&mut self) {
        let leaks = self.corpus().leaks();
        let count = leaks.iter().filter(|&&is_leaked| is_leaked).count();
        let told = format!("dev documents whose text or group is also in training: {count}");
        if 2 * count > leaks.len() {
            progress::warn(format_args!("{told}; too many to leave out, so the dev figure flatters the model"));
        } else if count > 0 {
            let mut leaks = leaks.into_iter();
            self.dev.retain(|_| leaks.next() == Some(false));
            progress::warn(format_args!("{told}, which are left out of dev"));
        }
    }
}

fn describe(Grouping { groups, column, joined, parts_copies }: &Grouping) {
    let by_column = column.as_ref().map(|column| format!("documents with the same {column:?}"));
    let copies = (*joined > 0).then(|| "copies and near copies of a text".to_owned());
    let kept: Vec<String> = by_column.into_iter().chain(copies).collect();
    if !kept.is_empty() {
        progress::say(format_args!(
            "Kept on one side of each split: {}. Groups: {}.",
            kept.join(", and "),
            groups.len()
        ));
    }
    if *parts_copies {
        progress::warn("most groups share a text with another, so copies of it fall on both sides of a split");
    }
}
