//! Builds plain text from the paragraphs, lines and cells of marked-up text.

/// What parts two stretches of text. Where several meet, the strongest stands.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    #[default]
    None,
    Space,
    Tab,
    Line,
    Paragraph,
}

#[derive(Default)]
pub struct Blocks {
    text: String,
    gap: Gap,
    /// The length of the text when the current row of a table began.
    row_start: usize,
    /// A cell has begun and is still empty, so the paragraph that opens it stays in its row.
    is_at_cell_start: bool,
}

impl Blocks {
    pub fn gap(&mut self, gap: Gap) {
        if self.is_at_cell_start {
            return;
        }
        // Two line breaks make a blank line.
        self.gap = if gap == Gap::Line && self.gap == Gap::Line { Gap::Paragraph } else { self.gap.max(gap) };
    }

    /// Marks the start or the end of a table's row. Each row is a paragraph.
    pub fn row(&mut self) {
        self.is_at_cell_start = false;
        self.row_start = self.text.len();
        self.gap = Gap::Paragraph;
    }

    pub fn cell(&mut self) {
        if self.text.len() > self.row_start {
            self.gap = Gap::Tab;
            self.is_at_cell_start = true;
        }
    }

    /// Adds text in which any run of white space is one space.
    pub fn words(&mut self, text: &str) {
        for (index, word) in text.split(|character: char| character.is_ascii_whitespace()).enumerate() {
            if index > 0 {
                self.gap(Gap::Space);
            }
            self.exact(word);
        }
    }

    /// Adds text with its white space as it is. Soft hyphens show nowhere but would hide a word from a search.
    pub fn exact(&mut self, text: &str) {
        if text.is_empty() {
            return;
        } else if text.trim().is_empty() && (self.gap > Gap::Space || self.text.is_empty()) {
            return self.gap(Gap::Space);
        }
        if !self.text.is_empty() {
            self.text.push_str(match self.gap {
                Gap::None => "",
                Gap::Space => " ",
                Gap::Tab => "\t",
                Gap::Line => "\n",
                Gap::Paragraph => "\n\n",
            });
        }
        self.text.extend(text.split('\u{ad}'));
        self.gap = Gap::None;
        self.is_at_cell_start = false;
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn finish(mut self) -> String {
        self.text.truncate(self.text.trim_end().len());
        self.text
    }
}
