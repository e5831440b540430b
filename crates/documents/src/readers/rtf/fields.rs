//! A field of an RTF file, which may be a form's.

use crate::readers::blocks::tick_box;
use crate::readers::field_codes::shown_by;

/// The answer that Word writes for a field which has its default.
const UNSET: i32 = 25;

#[derive(Default)]
pub struct Field {
    pub instruction: String,
    pub entries: Vec<String>,
    pub answer: Option<i32>,
    pub default_answer: Option<i32>,
    pub additions_before: usize,
}

impl Field {
    /// What it shows if its result is empty. LibreOffice writes a tick box with no state, which is no answer.
    pub fn shown(&self) -> Option<String> {
        let answer = match self.answer {
            Some(UNSET) => self.default_answer.or(Some(0)),
            answer => answer.or(self.default_answer),
        };
        match self.instruction.trim() {
            "FORMCHECKBOX" => Some(tick_box(answer? != 0).to_owned()),
            "FORMDROPDOWN" => self.entries.get(usize::try_from(answer.unwrap_or(0)).ok()?).cloned(),
            instruction => shown_by(instruction),
        }
    }
}
