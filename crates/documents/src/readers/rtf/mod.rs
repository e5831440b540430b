//! RTF, as it reads with all changes accepted. Notes, headers and footers come after the body.

mod fields;
mod fonts;
mod grids;
mod groups;
mod output;
#[cfg(test)]
mod tests;
mod tokens;

use super::blocks::{Gap, add_margins, is_tick};
use super::formulas::{operand, root};
use crate::extracted::{Doubt, Prose};
use crate::refusal::Refusal;
use fields::Field;
use fonts::Fonts;
use grids::Grids;
use groups::{Look, Part, Purpose, purpose_of, sign_of};
use output::Output;
use tokens::{Token, Tokens};

const MAX_DEPTH: usize = 256;

#[derive(Clone, Copy, Default)]
struct Group {
    purpose: Purpose,
    /// The purpose is its own, and not that of the group around it.
    has_own_purpose: bool,
    /// It is to be skipped unless its first word is known.
    is_optional: bool,
    look: Look,
    /// How many characters follow each Unicode one, for programs that cannot read it.
    fallback_length: i32,
}

#[derive(Default)]
struct Reader {
    group: Group,
    outer_groups: Vec<Group>,
    output: Output,
    outer_outputs: Vec<Output>,
    fonts: Fonts,
    fields: Vec<Field>,
    /// Text that is yet to be decoded, since a character may take several bytes.
    bytes: Vec<u8>,
    high_surrogate: Option<u16>,
    fallback_left: i32,
    boxes: Vec<String>,
    notes: Vec<String>,
    margins: Vec<String>,
    prose: Prose,
}

pub fn read(bytes: &[u8]) -> Result<Prose, Refusal> {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start();
    if !bytes.starts_with(b"{\\rtf") {
        return Err(Refusal::Invalid("RTF document"));
    }
    let mut reader = Reader { group: Group { fallback_length: 1, ..Group::default() }, ..Reader::default() };
    let grids = Grids::of(bytes);
    let mut tokens = Tokens(bytes);
    while let Some(token) = tokens.next() {
        if matches!(token, Token::Word("trowd", _)) {
            grids.at(tokens.0.len()).clone_into(&mut reader.output.grid);
        }
        reader.token(token);
        if reader.outer_groups.len() > MAX_DEPTH {
            return Err(Refusal::Damaged(format!("its groups nest deeper than the limit of {MAX_DEPTH}")));
        }
    }
    Ok(reader.finish())
}

impl Reader {
    fn token(&mut self, token: Token) {
        match token {
            Token::Byte(_) | Token::Word(..) if self.fallback_left > 0 => self.fallback_left -= 1,
            Token::Byte(byte) => match self.group.purpose {
                Purpose::Skipped | Purpose::Wrapper => {}
                Purpose::Fonts => self.fonts.add_to_name(byte),
                _ => self.bytes.push(byte),
            },
            Token::Open => {
                self.flush();
                self.outer_groups.push(self.group);
                self.group.has_own_purpose = false;
            }
            Token::Close => self.close(),
            Token::Word(..) if self.group.purpose == Purpose::Skipped => {}
            Token::Word(word, number) => {
                self.flush();
                self.word(word, number);
            }
        }
    }

    fn flush(&mut self) {
        self.fallback_left = 0;
        if !self.bytes.is_empty() {
            let text = self.fonts.decoded(self.group.look.font, &std::mem::take(&mut self.bytes));
            self.write(&text);
        }
    }

    fn is_shown(&self) -> bool {
        self.group.look.is_shown()
            && !matches!(self.group.purpose, Purpose::Skipped | Purpose::Wrapper | Purpose::Fonts)
    }

    fn write(&mut self, text: &str) {
        if self.is_shown() {
            self.output.blocks.set_position(self.group.look.position);
            self.output.blocks.exact(text);
        }
    }

    fn word(&mut self, word: &str, number: Option<i32>) {
        let is_optional = std::mem::take(&mut self.group.is_optional);
        if let Some(purpose) = purpose_of(word).or(is_optional.then_some(Purpose::Skipped)) {
            return self.start(purpose);
        }
        let value = number.unwrap_or(0);
        let is_shown = self.is_shown();
        match (word, self.fields.last_mut()) {
            ("*", _) => self.group.is_optional = true,
            _ if self.group.purpose == Purpose::Fonts => self.fonts.describe(word, value),
            ("deff" | "ansicpg" | "mac" | "pc" | "pca", _) => self.fonts.describe(word, value),
            ("uc", _) => self.group.fallback_length = value,
            ("u", _) => self.unicode(value as u16),
            ("ffres", Some(field)) => field.answer = number,
            ("ffdefres", Some(field)) => field.default_answer = number,
            ("objemb" | "objlink" | "objautlink" | "objocx", _) => {
                self.doubt(Doubt::LeftOut("an embedded object".into()))
            }
            ("par" | "sect" | "page", _) if is_shown => self.end_paragraph(),
            ("line" | "column", _) if is_shown => self.output.blocks.gap(Gap::Line),
            ("tab", _) if is_shown => self.output.blocks.tab(),
            _ => {
                self.write(sign_of(word).unwrap_or_default());
                self.group.look.set(word, number);
                self.output.table_word(word, value);
            }
        }
    }

    fn doubt(&mut self, doubt: Doubt) {
        if !self.prose.doubts.contains(&doubt) {
            self.prose.doubts.push(doubt);
        }
    }

    fn unicode(&mut self, unit: u16) {
        self.fallback_left = self.group.fallback_length;
        if (0xd800..0xdc00).contains(&unit) {
            self.high_surrogate = Some(unit);
            return;
        }
        for character in char::decode_utf16(self.high_surrogate.take().into_iter().chain([unit])) {
            self.write(&self.fonts.drawn(self.group.look.font, character.unwrap_or(char::REPLACEMENT_CHARACTER)));
        }
    }

    fn end_paragraph(&mut self) {
        self.output.blocks.gap(Gap::Paragraph);
        if self.outer_outputs.is_empty() {
            self.boxes.drain(..).for_each(|text| self.output.blocks.paragraphs(&text));
        }
    }

    fn start(&mut self, purpose: Purpose) {
        if self.group.has_own_purpose || self.outer_groups.is_empty() {
            return;
        }
        self.group = Group { purpose, has_own_purpose: true, ..self.group };
        match purpose {
            Purpose::Field => {
                self.fields.push(Field { additions_before: self.output.blocks.additions(), ..Field::default() })
            }
            Purpose::Gathered(_) => {
                self.outer_outputs.push(std::mem::take(&mut self.output));
                self.group.look.position = Default::default();
            }
            _ => {}
        }
    }

    fn close(&mut self) {
        self.flush();
        let Some(outer) = self.outer_groups.pop() else { return };
        let closed = std::mem::replace(&mut self.group, outer);
        match closed.purpose {
            _ if !closed.has_own_purpose => {}
            Purpose::Field => {
                let field = self.fields.pop().filter(|field| field.additions_before == self.output.blocks.additions());
                let shown = field.and_then(|field| field.shown()).filter(|_| closed.look.is_shown());
                self.output.blocks.stored(&shown.unwrap_or_default());
            }
            Purpose::Gathered(part) => {
                let gathered = std::mem::replace(&mut self.output, self.outer_outputs.pop().unwrap_or_default());
                self.deliver(part, gathered.blocks.finish().trim_start_matches(' ').to_owned());
            }
            _ => {}
        }
    }

    fn deliver(&mut self, part: Part, text: String) {
        match (part, self.fields.last_mut()) {
            (Part::Instruction, Some(field)) => field.instruction = text,
            (Part::ListEntry, Some(field)) => field.entries.push(text),
            _ if text.is_empty() => {}
            (Part::Title, _) => self.prose.title = Some(text),
            (Part::Note, _) => self.notes.push(text),
            (Part::Margin, _) => self.margins.push(text),
            (Part::TextBox, _) => self.boxes.push(text),
            (Part::ListLabel, _) if is_bullet(&text) => {}
            (Part::ListLabel, _) => self.output.blocks.label(&text),
            (Part::Numerator, _) => self.output.blocks.stored(&format!("{}/", operand(&text))),
            (Part::Denominator, _) => self.output.blocks.attached(&operand(&text)),
            (Part::Bracketed, _) => self.write(&format!("({text})")),
            (Part::Radicand, _) => self.write(&root("", &text)),
            (Part::Instruction | Part::ListEntry, None) => {}
        }
    }

    fn finish(mut self) -> Prose {
        self.flush();
        if !self.outer_groups.is_empty() {
            self.doubt(Doubt::LeftOut("the file's end, which is cut off".into()));
        }
        while !self.outer_groups.is_empty() {
            self.close();
        }
        let mut blocks = self.output.blocks;
        blocks.row();
        self.boxes.iter().chain(&self.notes).for_each(|text| blocks.paragraphs(text));
        add_margins(&mut blocks, &self.margins);
        Prose { text: blocks.finish(), ..self.prose }
    }
}

/// Word's second bullet is the letter o.
fn is_bullet(label: &str) -> bool {
    !is_tick(label) && (label == "o" || !label.contains(char::is_alphanumeric))
}
