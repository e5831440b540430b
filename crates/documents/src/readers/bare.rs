//! A file's own characters, without the numbers, signs, answers and empty cells that [`super::blocks`] adds. The first
//! release's marks are on such a text, and their digest tells whether it is the very one.

/// What parts two stretches of text, the weakest first.
const GAPS: [&str; 5] = ["", " ", "\t", "\n", "\n\n"];

#[derive(Default)]
pub struct Bare {
    text: String,
    gap: &'static str,
    row_start: usize,
    is_at_cell_start: bool,
}

impl Bare {
    pub fn gap(&mut self, gap: &'static str) {
        let strength = |gap: &str| GAPS.iter().position(|&own| own == gap);
        match (self.gap, gap) {
            _ if self.is_at_cell_start => {}
            ("\n", "\n") => self.gap = "\n\n",
            _ if strength(gap) > strength(self.gap) => self.gap = gap,
            _ => {}
        }
    }

    pub fn row(&mut self) {
        (self.gap, self.row_start, self.is_at_cell_start) = ("\n\n", self.text.len(), false);
    }

    pub fn cell(&mut self) {
        if self.text.len() > self.row_start {
            (self.gap, self.is_at_cell_start) = ("\t", true);
        }
    }

    pub fn add(&mut self, text: &str) {
        let is_parted = self.text.is_empty() || !matches!(self.gap, "" | " ");
        if text.is_empty() || (is_parted && text.trim().is_empty()) {
            return;
        }
        let gap = std::mem::take(&mut self.gap);
        self.text.push_str(if self.text.is_empty() { "" } else { gap });
        self.text.extend(text.split('\u{ad}'));
        self.is_at_cell_start = false;
    }

    pub fn take(&mut self) -> String {
        std::mem::take(self).text
    }
}
