//! What the fuzz targets do with their bytes: read them, and put whatever is accepted to use.

use std::io::{Cursor, Write};

use hare_core::analysis::predicted::segments;
use hare_core::analysis::settings::Choices;
use hare_core::corpus::Document;
use hare_core::kd::{Scenario, report, sentences};
use hare_core::scores::Scores;
use hare_core::scores::score::Score;
use hare_formats::ReadOptions;
use hare_formats::columns::{conll, transitions};
use hare_formats::input::file::File;
use hare_formats::input::notices::Notices;
use hare_formats::input::source;
use hare_formats::kd::opened;
use hare_formats::records::jsonl::{self, Layout};
use hare_formats::records::label_studio;
use hare_formats::standoff::brat;
use hare_formats::stored::{project, zipped};
use hare_model::encoder::pickle;
use hare_model::pretrained::vectors::Vectors;
use hare_review::report::methods::Methods;
use hare_review::topic::Topic;
use hare_review::workspace::Workspace;

/// `bytes` as the files `names`, split at zero bytes.
fn files(names: &[&str], bytes: &[u8]) -> Vec<File> {
    let parts = bytes.splitn(names.len(), |&byte| byte == 0);
    names.iter().zip(parts).map(|(name, part)| File::in_memory(name, part)).collect()
}

/// Reads the files as `format`, as whatever they are recognised to be, and with every option that changes a reading.
pub fn read(names: &[&str], format: &str, bytes: &[u8]) {
    let recognising = ReadOptions { tag_names: vec!["O".into(), "B-X".into()], ..ReadOptions::default() };
    let named = ReadOptions { format: format.parse().ok(), ..recognising.clone() };
    let with_options = ReadOptions {
        encoding: Some("shift_jis".into()),
        with_title: Some(true),
        tag_columns: vec![2, 3],
        offsets: "utf-16-crlf-as-one".parse().ok(),
        empty_is_unlabelled: true,
        ..named.clone()
    };
    for reading in [named, recognising, with_options] {
        if let Ok(scores) = source::read_all(files(names, bytes), None, &reading) {
            put_to_use(&scores);
        }
    }
}

pub fn read_file(name: &str, bytes: &[u8]) {
    if let Ok(scores) = source::read_all(vec![File::in_memory(name, bytes)], None, &ReadOptions::default()) {
        put_to_use(&scores);
    }
}

/// `bytes` as a Word file's main part, since a mutated zip would hardly ever pass its checksum.
pub fn word(bytes: &[u8]) {
    let part = ("word/document.xml".to_owned(), String::from_utf8_lossy(bytes).into_owned());
    read_file("a.docx", &zipped(vec![part]));
}

/// `bytes` as a page's content, which is what our interpreter and layout work on.
pub fn pdf(bytes: &[u8]) {
    let start = format!(
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n\
         3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 5 0 R/Resources<</Font<</F1 4 0 R>>>>>> endobj\n\
         4 0 obj <</Type/Font/Subtype/Type1/BaseFont/Courier>> endobj\n5 0 obj <</Length {}>> stream\n",
        bytes.len()
    );
    read_file("a.pdf", &[start.as_bytes(), bytes, b"\nendstream endobj\ntrailer <</Root 1 0 R>>\n%%EOF\n"].concat());
}

pub fn markup(bytes: &[u8]) {
    read_file("a.html", bytes);
    read_file("a.md", bytes);
}

/// `bytes` as an OpenDocument text's content.
pub fn odt(bytes: &[u8]) {
    read_file("a.odt", &open_document("text", bytes));
}

fn open_document(kind: &str, content: &[u8]) -> Vec<u8> {
    zipped(vec![
        ("mimetype".to_owned(), format!("application/vnd.oasis.opendocument.{kind}")),
        ("META-INF/manifest.xml".to_owned(), "<manifest:manifest/>".to_owned()),
        ("content.xml".to_owned(), String::from_utf8_lossy(content).into_owned()),
    ])
}

/// `bytes` as a page or a text that is named `.xls`, as a spreadsheet's content, and as an old workbook's records.
pub fn sheets(bytes: &[u8]) {
    read_file("a.xls", bytes);
    read_file("a.ods", &open_document("spreadsheet", bytes));
    let mut book = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    book.create_stream("Workbook").unwrap().write_all(bytes).unwrap();
    read_file("a.xls", book.into_inner().get_ref());
}

pub fn mail(bytes: &[u8]) {
    read_file("a.eml", bytes);
    read_file("a.mbox", bytes);
}

/// A project, with its review carried through to the report.
pub fn project(bytes: &[u8]) {
    let file = File::in_memory("a.hare", bytes);
    let Ok(scores) = source::read_all(vec![file.clone()], None, &ReadOptions::default()) else { return };
    let Ok(review) = project::read_review(&file) else { return };
    let mut workspace = Workspace::new(scores.documents.into_iter().map(|scored| scored.document).collect());
    workspace.restore(review.events);
    workspace.set_files(review.files);
    let results = workspace.results(Topic::all(workspace.project().log()), None);
    let _ = results.workbook(None);
    for own in &results.topics {
        Methods::of(&results, own).sections();
    }
}

fn put_to_use(scores: &Scores) {
    for scored in &scores.documents {
        write(&scored.document);
        for (index, set) in scores.sets.iter().enumerate() {
            if let Some(annotation) = scored.annotation(index) {
                segments(&scored.document, annotation, set, &Choices::default().settings(set));
            }
        }
    }
}

fn write(document: &Document) {
    let notices = Notices::default();
    for layout in [Layout::Prodigy, Layout::DoccanoRelations] {
        jsonl::line(document, layout, &notices);
    }
    label_studio::task(document, None, &notices);
    brat::Writer::default().files(document, &notices);
    conll::document(document, &notices);
}

pub fn transitions(bytes: &[u8]) {
    let _ = transitions::read(&File::in_memory("transitions.txt", bytes), &Notices::default());
}

/// An eHealth-KD input, gold and submission.
pub fn submission(bytes: &[u8]) {
    let names = [
        "input_t.txt",
        "gold/output_A_t.txt",
        "gold/output_B_t.txt",
        "gold/output_C_t.txt",
        "submit/output_A_t.txt",
        "submit/output_B_t.txt",
        "submit/output_C_t.txt",
    ];
    let Some(Ok(bundles)) = opened::bundles(&[files(&names, bytes)], &Notices::default()) else { return };
    sentences::all_as_scores(&bundles);
    for (bundle, scenario) in bundles.iter().flat_map(|bundle| Scenario::ALL.map(|scenario| (bundle, scenario))) {
        let judged = bundle.judge(scenario, Score::HALF);
        report::details(&judged, scenario);
        report::by_label(&judged, scenario);
    }
}

/// Word vectors, and a pickled checkpoint.
pub fn weights(bytes: &[u8]) {
    pickle::read(&mut &bytes[..]);
    if let Ok(mut vectors) = Vectors::open(Cursor::new(bytes)) {
        for word in ["the", "walks", "é"] {
            let _ = vectors.get(word);
        }
    }
}
