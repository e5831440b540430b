//! PDF. `hayro` parses the file and its fonts. Placing the glyphs and putting them in reading order is done here.
//!
//! The `interpreter` draws a `page` on a `canvas`, and the glyphs that can be seen are gathered into `fragments`.
//! Those that are no `line_numbers` or `margins` become `tables`, `columns` and `lines`, and at last `paragraphs`.

mod attachments;
mod canvas;
mod cells;
mod columns;
mod entries;
mod fields;
mod fonts;
mod fractions;
mod fragments;
mod graphics;
mod grid;
mod hyphens;
mod inflation;
mod interpreter;
mod layers;
mod ligatures;
mod line_numbers;
mod lines;
mod margins;
mod objects;
mod page;
mod page_numbers;
mod paragraphs;
mod path;
mod place;
mod ruled_tables;
mod rules;
mod scans;
mod sentences;
mod shifts;
mod symbol_fonts;
mod table_rows;
mod tables;
#[cfg(test)]
mod tests;
mod typesetter;
mod visibility;
mod words;
mod writer;

use hayro_font::hayro_syntax::object::Dict;
use hayro_font::hayro_syntax::{LoadPdfError, Pdf};

use crate::extracted::{Doubt, Extracted, Found, Member, Prose};
use crate::limits::MAX_PAGES;
use crate::refusal::Refusal;
use interpreter::Interpreter;
use layers::Layers;
use page::Page;
use scans::Scan;
use tables::Tables;

/// A portfolio's only page, if it is shorter than this in bytes, just asks for a viewer that shows portfolios.
const NOTICE_BYTES: usize = 400;

pub fn read(bytes: Vec<u8>) -> Result<Found, Refusal> {
    inflation::check(&bytes)?;
    let has_end = memchr::memmem::rfind(&bytes[bytes.len().saturating_sub(4096)..], b"%%EOF").is_some();
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Refusal::Locked,
        LoadPdfError::Invalid => Refusal::Invalid("PDF"),
    })?;
    if pdf.pages().len() > MAX_PAGES {
        return Err(Refusal::TooManyPages(pdf.pages().len()));
    }
    let catalog = pdf.xref().get::<Dict>(pdf.xref().root_id()).unwrap_or_default();
    let mut embedded = attachments::read(&pdf, &catalog)?;
    let own = read_pages(&pdf, &catalog, has_end);
    let is_portfolio = catalog.contains_key("Collection") && !embedded.is_empty() && pdf.pages().len() <= 1;
    let extracted = match own {
        Ok(cover) if is_portfolio && cover.text.len() < NOTICE_BYTES => None,
        Ok(prose) => Some(Extracted::Prose(prose)),
        Err(refusal) if embedded.is_empty() => return Err(refusal),
        Err(_) if is_portfolio => None,
        // The attachments are still read, and the account says why the pages were not.
        Err(refusal) => {
            embedded.insert(0, Member { name: "its own pages.pdf".to_owned(), bytes: Err(refusal.to_string()) });
            None
        }
    };
    Ok(Found { extracted, embedded })
}

fn read_pages<'a>(pdf: &'a Pdf, catalog: &Dict<'a>, has_end: bool) -> Result<Prose, Refusal> {
    let form = catalog.get::<Dict>("AcroForm").unwrap_or_default();
    let is_redrawn = form.get::<bool>("NeedAppearances") == Some(true);
    let mut interpreter = Interpreter::new(Layers::of(catalog, pdf.xref()));
    let pages = pdf.pages().iter().map(|page| Page::read(page, &mut interpreter, is_redrawn));
    let pages = pages.collect::<Result<Vec<_>, _>>()?;
    if pages.is_empty() || (!has_end && pages.iter().all(|page| page.fragments.is_empty())) {
        return Err(Refusal::Invalid("PDF"));
    }
    // A static XFA form has ordinary pages and fields as well. A dynamic one has only a page that says to wait.
    let is_xfa = form.contains_key("XFA");
    let has_fields = !objects::dictionaries(&form, "Fields", pdf.xref()).is_empty();
    let is_drawn_by_viewer = catalog.get::<bool>("NeedsRendering") == Some(true);
    if is_xfa && (is_drawn_by_viewer || (!has_fields && pages.len() == 1)) {
        return Err(Refusal::XfaForm);
    }
    let mut doubts = doubts(&pages)?;
    if is_xfa && !pages.iter().any(|page| page.has_answers) {
        doubts.push(Doubt::LeftOut("any answers that the form keeps only as XFA".to_owned()));
    }
    if !has_end {
        doubts.push(Doubt::CutOff);
    }
    Ok(Prose { doubts, ..lay_out(pages) })
}

/// What the text may lack. A file that lacks nearly all of it is refused.
fn doubts(pages: &[Page]) -> Result<Vec<Doubt>, Refusal> {
    if pages.iter().all(|page| page.fragments.is_empty() || (page.scan == Scan::Yes && !page.has_answers)) {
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
    let scanned = (1..).zip(pages).filter(|(_, page)| page.scan != Scan::No);
    let scanned: Vec<usize> = scanned.map(|(number, _)| number).collect();
    if !scanned.is_empty() {
        doubts.push(Doubt::ScannedPages(scanned));
    }
    Ok(doubts)
}

fn lay_out(mut pages: Vec<Page>) -> Prose {
    line_numbers::remove(&mut pages);
    let margins = margins::take(&mut pages);
    let mut tables = Tables::default();
    let mut lines = Vec::new();
    for (index, (page, margins)) in pages.into_iter().zip(&margins).enumerate() {
        lines.extend(lines::in_reading_order(index, page, margins, &mut tables));
    }
    paragraphs::join(&lines, margins.len())
}
