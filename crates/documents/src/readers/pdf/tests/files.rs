use std::io::Write;

use super::*;

#[test]
fn a_scan_is_refused_and_a_scanned_page_is_reported() {
    let scan = format!("q 600 0 0 800 0 0 cm /Picture Do Q {}", at(50, 20, "Scanned on Monday"));
    assert_eq!(prose(pdf(std::slice::from_ref(&scan))), Err(Refusal::NeedsOcr));
    assert_eq!(prose(pdf(&[at(50, 700, "Typed."), scan])).unwrap().doubts, [Doubt::ScannedPages(vec![2])]);
}

#[test]
fn what_is_past_a_limit_or_no_pdf_is_refused() {
    assert_eq!(prose(b"%PDF-1.4\nnothing more".to_vec()), Err(Refusal::Invalid("PDF")));
    assert_eq!(prose(pdf(&vec![String::new(); MAX_PAGES + 1])), Err(Refusal::TooManyPages(MAX_PAGES + 1)));
    assert_eq!(prose(pdf(&["/Loop Do".to_owned()])), Err(Refusal::UnpacksTooLarge));
}

#[test]
fn a_stream_that_inflates_past_the_limit_is_refused() {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(&[b' '; 1 << 20]).unwrap();
    encoder.flush().unwrap();
    let first = encoder.get_ref().len();
    encoder.write_all(&[b' '; 1 << 20]).unwrap();
    encoder.flush().unwrap();
    let packed = [&encoder.get_ref()[..first], &encoder.get_ref()[first..].repeat(600)].concat();
    assert_eq!(
        prose(Extras::default().file(vec![stream("/Filter /FlateDecode", &packed)])),
        Err(Refusal::UnpacksTooLarge)
    );
}

#[test]
fn a_scan_is_one_whatever_is_stamped_on_it() {
    let legend = "Printed from the records system. Confidential: do not copy, forward or file.";
    let stamps = [
        lines(20, 780, &[legend; 3]).concat() + &lines(20, 40, &[legend; 3]).concat(),
        lines(100, 400, &[legend; 2]).concat(),
        format!("q 0.7 0.7 -0.7 0.7 200 0 cm {} Q", lines(100, 100, &[legend; 8]).concat()),
    ];
    for stamp in stamps {
        assert_eq!(prose(pdf(&[format!("q 600 0 0 800 0 0 cm /Picture Do Q {stamp}")])), Err(Refusal::NeedsOcr));
    }
    let shrunk = format!("q 400 0 0 550 100 100 cm /Picture Do Q {}", at(20, 780, legend));
    assert_eq!(prose(pdf(&[shrunk])), Err(Refusal::NeedsOcr));
}

#[test]
fn a_letter_on_a_pictured_letterhead_is_no_scan() {
    let letter = format!("q 600 0 0 800 0 0 cm /Picture Do Q {}", lines(90, 600, &LEFT.repeat(6)).concat());
    assert_eq!(prose(pdf(&[letter])).unwrap().doubts, []);
}

fn with_attachments(catalog: &str, page: String) -> Found {
    let extras = Extras {
        catalog: &format!("{catalog} /Names << /EmbeddedFiles << /Kids [8 0 R] >> >>"),
        page: "/Annots [null << /Subtype /FileAttachment /FS << /F (b.txt) /EF << /F 7 0 R >> >> >>]",
        objects: vec![
            stream("", b"First"),
            stream("", b"Second"),
            br"<< /Kids [8 0 R] /Names [(1) << /F (C:\\a.txt) /EF << /F 6 0 R >> >> (2) << /EF << /F 6 0 R >> >>] >>"
                .into(),
        ],
        ..Extras::default()
    };
    read(extras.pdf(&[page])).unwrap()
}

#[test]
fn attachments_are_handed_back_once_each_and_a_portfolio_has_no_text_of_its_own() {
    let member = |name: &str, text: &str| Member { name: name.to_owned(), bytes: Ok(text.into()) };
    let letter = with_attachments("", at(50, 700, "See the enclosures."));
    assert!(letter.extracted.is_some());
    assert_eq!(letter.embedded, [member("a.txt", "First"), member("b.txt", "Second")]);

    let portfolio = with_attachments("/Collection << >>", at(50, 700, "Open this in another viewer."));
    assert!(portfolio.extracted.is_none());
    assert_eq!(portfolio.embedded, letter.embedded);

    let scan = with_attachments("", "600 0 0 800 0 0 cm /Picture Do".to_owned());
    assert_eq!(scan.embedded[0].bytes, Err(Refusal::NeedsOcr.to_string()));
    assert_eq!(scan.embedded[1..], letter.embedded);
}

#[test]
fn a_dynamic_xfa_form_is_refused_and_a_static_one_may_lack_its_answers() {
    let form = |catalog| prose(Extras { catalog, ..Extras::default() }.pdf(&[at(50, 700, "Please wait")]));
    assert_eq!(form("/AcroForm << /XFA [] /Fields [<< >>] >> /NeedsRendering true"), Err(Refusal::XfaForm));
    assert_eq!(form("/AcroForm << /XFA [] >>"), Err(Refusal::XfaForm));
    assert!(matches!(form("/AcroForm << /XFA [] /Fields [<< >>] >>").unwrap().doubts[..], [Doubt::LeftOut(_)]));
}
