//! One try at opening some files, which can be made again with an answer to what stopped it.

use super::batch::Batch;
use super::choice::Choice;
use super::finder::Finder;
use super::opening::Origin;
use super::read::{Doubt, Remark};

/// What picked files are for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Replace,
    /// They replace what is open too, though the user did not say so.
    Drop,
    Add,
    /// They must all be marks. Marks among other files join the review too.
    LoadMarks,
    /// Their spans are another system's predictions about the open documents.
    AddPredictions,
    /// They are a model, or a list of terms.
    UseModel,
    /// They are the open files, less one that the user took out.
    Remove,
}

/// Files to read, and what the link is to do once they are.
#[derive(Clone)]
pub struct Attempt {
    pub origin: Origin,
    pub batches: Vec<Batch>,
    /// `None` where the link names these files already.
    pub purpose: Option<Purpose>,
    /// The model that scores them.
    pub finder: Option<Finder>,
    /// The name of files whose loading this one ended.
    pub overtaken: Option<String>,
    /// The refusal that this answers. It is asked again if the answer fails and raises no new question.
    pub(super) answered: Option<Box<Refusal>>,
}

impl Attempt {
    pub fn new(origin: Origin, batches: Vec<Batch>, purpose: Option<Purpose>, finder: Option<Finder>) -> Self {
        Self { origin, batches, purpose, finder, overtaken: None, answered: None }
    }

    pub fn with_choice(mut self, choice: Choice, doubt: &Doubt) -> Self {
        let parts = self.batches[doubt.batch].clone().with_choice(choice, &doubt.place);
        self.batches.splice(doubt.batch..=doubt.batch, parts);
        self
    }

    /// `None` where there is nothing to ask.
    pub fn refused_with(self, remark: &Remark) -> Option<Refusal> {
        let error = remark.text.clone();
        match remark.doubt.clone() {
            Some(doubt) => Some(Refusal { error, doubt, attempt: self }),
            None => Some(Refusal { error, ..*self.answered? }),
        }
    }
}

/// An attempt that failed for want of an answer.
#[derive(Clone)]
pub struct Refusal {
    /// The error that was shown.
    pub error: String,
    pub doubt: Doubt,
    attempt: Attempt,
}

impl Refusal {
    pub(super) fn answer(self, choice: Choice) -> Attempt {
        let attempt = self.attempt.clone().with_choice(choice, &self.doubt);
        Attempt { answered: Some(Box::new(self)), ..attempt }
    }
}
