//! The fields that are open at a place in the text. Each has an instruction, and may have a result after it.

use crate::readers::field_codes::shown_by;

/// Word's own limit is 20.
const MAX_OPEN: usize = 32;

struct Field {
    instruction: String,
    answer: Option<String>,
    additions_before: usize,
    has_result: bool,
}

#[derive(Default)]
pub struct Fields(Vec<Field>);

impl Fields {
    /// `additions` is the count of what was written so far.
    pub fn begin(&mut self, answer: Option<String>, additions: usize) {
        if self.0.len() == MAX_OPEN {
            self.0.remove(0);
        }
        self.0.push(Field { instruction: String::new(), answer, additions_before: additions, has_result: false });
    }

    pub fn instruct(&mut self, text: &str) {
        if let Some(field) = self.0.last_mut() {
            field.instruction.push_str(text);
        }
    }

    pub fn start_result(&mut self) {
        if let Some(field) = self.0.last_mut() {
            field.has_result = true;
        }
    }

    /// What the field shows, if its result wrote nothing.
    pub fn end(&mut self, additions: usize) -> Option<String> {
        let is_shown = !self.is_within_instruction();
        let field = self.0.pop().filter(|field| is_shown && field.additions_before == additions)?;
        field.answer.or_else(|| shown_by(&field.instruction))
    }

    /// The result of a field within another's instruction is not shown.
    pub fn is_within_instruction(&self) -> bool {
        self.0.iter().rev().skip(1).any(|field| !field.has_result)
    }

    /// An instruction that is never ended must not hide the rest of the text.
    pub fn end_paragraph(&mut self) {
        self.0.retain(|field| field.has_result);
    }
}
