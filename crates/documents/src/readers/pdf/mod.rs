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
pub mod inflation;
mod interpreter;
mod labels;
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
mod transcribed;
mod typesetter;
mod visibility;
mod words;
mod writer;

use hayro_font::hayro_syntax::object::Dict;
use hayro_font::hayro_syntax::{LoadPdfError, Pdf};

use crate::extracted::{Doubt, Extracted, Found, Member, Prose};
use crate::limits::{MAX_PAGES, MAX_PIXELS};
use crate::refusal::Refusal;
use crate::transcript::Scans;
use hare_core::corpus::origin::fingerprint_of;
use interpreter::Interpreter;
use layers::Layers;
use page::Page;
use scans::Scan;
use tables::Tables;

/// A portfolio's only page, if it is shorter than this in bytes, just asks for a viewer that shows portfolios.
const NOTICE_BYTES: usize = 400;

pub fn open(bytes: Vec<u8>) -> Result<Pdf, Refusal> {
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Refusal::Locked,
        LoadPdfError::Invalid => Refusal::Invalid("PDF"),
    })?;
    if pdf.pages().len() > MAX_PAGES {
        return Err(Refusal::TooManyPages(pdf.pages().len()));
    }
    Ok(pdf)
}

fn catalog(pdf: &Pdf) -> Dict<'_> {
    pdf.xref().get(pdf.xref().root_id()).unwrap_or_default()
}

pub fn read(bytes: Vec<u8>, scans: &mut Scans) -> Result<Found, Refusal> {
    inflation::check(&bytes)?;
    let has_end = memchr::memmem::rfind(&bytes[bytes.len().saturating_sub(4096)..], b"%%EOF").is_some();
    let fingerprint = Some(fingerprint_of(&bytes));
    let pdf = open(bytes)?;
    let catalog = catalog(&pdf);
    let mut embedded = attachments::read(&pdf, &catalog)?;
    let own = read_pages(&pdf, &catalog, has_end, scans);
    let is_portfolio = catalog.contains_key("Collection") && !embedded.is_empty() && pdf.pages().len() <= 1;
    let extracted = match own {
        Ok(cover) if is_portfolio && cover.text.len() < NOTICE_BYTES => None,
        Ok(prose) => Some(Extracted::Prose(Prose { fingerprint, page_labels: labels::read(&pdf, &catalog), ..prose })),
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

fn is_redrawn(catalog: &Dict) -> bool {
    catalog.get::<Dict>("AcroForm").and_then(|form| form.get::<bool>("NeedAppearances")) == Some(true)
}

/// `index` counts from 0.
fn one_page(pdf: &Pdf, index: usize) -> Result<Page, Refusal> {
    let catalog = catalog(pdf);
    let mut interpreter = Interpreter::new(Layers::of(&catalog, pdf.xref()));
    Page::read(pdf.pages().get(index).ok_or(Refusal::NoSuchPage)?, &mut interpreter, is_redrawn(&catalog))
}

/// As if it were the whole file.
pub fn page_alone(pdf: &Pdf, index: usize) -> Result<Prose, Refusal> {
    Ok(lay_out(vec![one_page(pdf, index)?]))
}

/// Fails if drawing the page would pass a limit.
pub fn check_page(pdf: &Pdf, index: usize) -> Result<(), Refusal> {
    if one_page(pdf, index)?.largest_picture > MAX_PIXELS { Err(Refusal::TooManyPixels) } else { Ok(()) }
}

/// The text of a file of so many pictures, each of which is a scanned page.
pub fn of_pictures(count: usize, scans: &mut Scans) -> Result<Prose, Refusal> {
    let pages = (0..count).map(|_| Page::of_picture()).collect();
    with_scans(pages, scans).map_err(|refusal| if refusal == Refusal::NeedsOcr { Refusal::Picture } else { refusal })
}

fn read_pages<'a>(pdf: &'a Pdf, catalog: &Dict<'a>, has_end: bool, scans: &mut Scans) -> Result<Prose, Refusal> {
    let form = catalog.get::<Dict>("AcroForm").unwrap_or_default();
    let is_redrawn = is_redrawn(catalog);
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
    let lacks_answers = is_xfa && !pages.iter().any(|page| page.has_answers);
    let mut prose = with_scans(pages, scans)?;
    if lacks_answers {
        prose.doubts.push(Doubt::LeftOut("any answers that the form keeps only as XFA".to_owned()));
    }
    if !has_end {
        prose.doubts.push(Doubt::CutOff);
    }
    Ok(prose)
}

/// Lays out the pages with what has been recognised on them, and notes those that are yet to be recognised.
fn with_scans(mut pages: Vec<Page>, scans: &mut Scans) -> Result<Prose, Refusal> {
    // Its letters may have been turned into outlines.
    let has_no_text = pages.iter().all(|page| page.fragments.is_empty());
    let mut failures = Vec::new();
    for (number, page) in (1..).zip(&mut pages) {
        match scans.transcripts.get(&number) {
            Some(Ok(transcript)) => page.add_transcript(transcript),
            Some(Err(cause)) => failures.push((number, cause)),
            None if has_no_text || page.scan != Scan::No || page.is_garbled() => scans.unrecognised.push(number),
            None => {}
        }
    }
    let mut doubts = doubts(&pages).map_err(|refusal| match failures.first() {
        _ if scans.transcripts.is_empty() => refusal,
        Some((_, cause)) => Refusal::Unrecognised((*cause).clone()),
        None => Refusal::NothingRecognised,
    })?;
    if !scans.transcripts.is_empty() && scans.unrecognised.is_empty() {
        doubts.retain(|doubt| !matches!(doubt, Doubt::ScannedPages(_)));
    }
    doubts.extend(failures.iter().map(|(page, cause)| Doubt::LeftOut(format!("the scan on page {page} ({cause})"))));
    let mut prose = Prose { doubts, ..lay_out(pages) };
    transcribed::finish(&mut prose, scans);
    Ok(prose)
}

/// What the text may lack. A file that lacks nearly all of it is refused.
fn doubts(pages: &[Page]) -> Result<Vec<Doubt>, Refusal> {
    if pages.iter().all(|page| page.fragments.is_empty() || (page.scan == Scan::Yes && !page.has_answers)) {
        return Err(Refusal::NeedsOcr);
    }
    let counts = pages.iter().map(Page::count_unnamed);
    let (characters, unknown) = counts.fold((0, 0), |(all, unnamed), own| (all + own.0, unnamed + own.1));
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
