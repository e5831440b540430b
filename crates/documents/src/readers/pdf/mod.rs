//! PDF. `hayro` parses the file and its fonts. Placing the glyphs and putting them in reading order is done here.

mod columns;
mod fonts;
mod fragments;
mod hyphens;
mod inflation;
mod interpreter;
mod lines;
mod margins;
mod paragraphs;
#[cfg(test)]
pub(crate) mod tests;

use hayro_font::hayro_syntax::{LoadPdfError, Pdf};

use crate::extracted::{Doubt, Prose};
use crate::limits::MAX_PAGES;
use crate::refusal::Refusal;
use interpreter::{Interpreter, Page};

/// A scanner's stamp or a page number is shorter than this.
const STAMP_CHARACTERS: usize = 80;

pub fn read(bytes: Vec<u8>) -> Result<Prose, Refusal> {
    inflation::check(&bytes)?;
    let has_end = memchr::memmem::rfind(&bytes[bytes.len().saturating_sub(4096)..], b"%%EOF").is_some();
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Refusal::Locked,
        LoadPdfError::Invalid => Refusal::Invalid("PDF"),
    })?;
    if pdf.pages().is_empty() {
        return Err(Refusal::Invalid("PDF"));
    } else if pdf.pages().len() > MAX_PAGES {
        return Err(Refusal::TooManyPages(pdf.pages().len()));
    }
    let mut interpreter = Interpreter::default();
    let pages = pdf.pages().iter().map(|page| interpreter.page(page)).collect::<Result<Vec<_>, _>>()?;
    if !has_end && pages.iter().all(|page| page.fragments.is_empty()) {
        return Err(Refusal::Invalid("PDF"));
    }
    let mut doubts = doubts(&pages)?;
    if !has_end {
        doubts.push(Doubt::CutOff);
    }
    Ok(Prose { doubts, ..lay_out(pages) })
}

fn is_scan(page: &Page) -> bool {
    let characters: usize = page.fragments.iter().map(|fragment| fragment.text.chars().count()).sum();
    page.pictured_share > 0.6 && characters < STAMP_CHARACTERS
}

/// What the text may lack. A file that lacks nearly all of it is refused.
fn doubts(pages: &[Page]) -> Result<Vec<Doubt>, Refusal> {
    if pages.iter().all(|page| page.fragments.is_empty() || is_scan(page)) {
        return Err(Refusal::NeedsOcr);
    }
    let mut characters = 0;
    let mut unknown = 0;
    for character in pages.iter().flat_map(|page| &page.fragments).flat_map(|fragment| fragment.text.chars()) {
        characters += usize::from(character != ' ');
        unknown += usize::from(character == char::REPLACEMENT_CHARACTER);
    }
    if unknown * 2 > characters {
        return Err(Refusal::UnnamedGlyphs);
    }
    let mut doubts = Vec::new();
    if unknown * 100 > characters {
        doubts.push(Doubt::UnnamedGlyphs);
    }
    let scanned: Vec<usize> = (1..).zip(pages).filter(|(_, page)| is_scan(page)).map(|(number, _)| number).collect();
    if !scanned.is_empty() {
        doubts.push(Doubt::ScannedPages(scanned));
    }
    Ok(doubts)
}

fn lay_out(mut pages: Vec<Page>) -> Prose {
    let running_lines = margins::take_running_lines(&mut pages);
    let lines: Vec<_> = pages.iter().map(|page| lines::in_reading_order(&page.fragments)).collect();
    let mut prose = paragraphs::join(&lines);
    for line in running_lines {
        prose.text.extend(["\n\n", &line]);
    }
    prose
}
