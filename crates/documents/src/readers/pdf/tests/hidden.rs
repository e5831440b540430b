use super::*;

const SCAN: &str = "q 600 0 0 800 0 0 cm /Picture Do Q";
const BOX: &str = "40 590 200 25 re f";

/// Draws a word between `before` and `after`, and one that is plainly seen.
#[track_caller]
fn is_read(before: &str, after: &str) -> bool {
    let extras = Extras {
        resources: "/ExtGState << /Clear << /ca 0 >> /Half << /ca 0.5 >> /Marker << /BM /Multiply >> >> \
                    /ColorSpace << /Spot [/Separation /Black /DeviceGray << >>] >>",
        ..Extras::default()
    };
    let page = format!("q {before} {} {after} Q {}", at(50, 600, "Secret"), lines(50, 500, &LEFT.repeat(6)).concat());
    prose(extras.pdf(&[page])).unwrap().text.contains("Secret")
}

#[test]
fn text_that_leaves_no_mark_stays_out() {
    for before in ["3 Tr", "/Clear gs", "1 g", "0 0 0 0 k", BOX, "0 0 10 10 re W n", "0.01 0 0 0.01 50 600 cm"] {
        assert!(!is_read(before, ""), "{before}");
    }
    assert!(!is_read("", &format!("1 g {BOX}")));
}

#[test]
fn text_that_shows_is_read() {
    for before in [&format!("{BOX} 1 g"), &format!("{SCAN} 1 g"), "1 g 1 Tr", "/Spot cs 1 scn", "0.9 g"] {
        assert!(is_read(before, ""), "{before}");
    }
    let frame = "40 590 200 25 re 42 592 196 21 re f*";
    for after in [&format!("/Half gs {BOX}"), &format!("/Marker gs {BOX}"), frame, "40 602 200 3 re f", SCAN] {
        assert!(is_read("", after), "{after}");
    }
}

#[test]
fn the_text_of_a_recognised_scan_is_read_over_or_under_its_picture() {
    assert!(is_read(&format!("{SCAN} 3 Tr"), ""));
    assert!(is_read("1 g", SCAN));
    assert!(!is_read(&format!("{SCAN} 3 Tr"), BOX));
    let short = prose(pdf(&[format!("{SCAN} 3 Tr {}", at(90, 600, "Recognised"))])).unwrap();
    assert_eq!((short.text.as_str(), short.doubts), ("Recognised", vec![]));
    check(&["3 Tr ".to_owned(), at(50, 700, "Outlined")], "Outlined");
}

#[test]
fn hidden_layers_stay_out() {
    let extras = Extras {
        catalog: "/OCProperties << /D << /OFF [7 0 R] /AS [<< /Event /View /OCGs [9 0 R] >>] >> >>",
        resources: "/Properties << /Off 7 0 R /On 8 0 R /Print 9 0 R \
                    /Both << /Type /OCMD /OCGs [7 0 R 8 0 R] /P /AllOn >> /Not << /Type /OCMD /VE [/Not 7 0 R] >> >>",
        objects: vec![
            stream("/Subtype /Form /BBox [0 0 600 800] /OC 7 0 R", at(50, 500, "Form").as_bytes()),
            b"<< /Type /OCG >>".into(),
            b"<< /Type /OCG >>".into(),
            b"<< /Type /OCG /Usage << /View << /ViewState /OFF >> >> >>".into(),
        ],
        ..Extras::default()
    };
    let layer =
        |(row, name): (u32, &str)| format!("/OC /{name} BDC /Span BMC EMC {} EMC ", at(50, 700 - 30 * row, name));
    let drawn: String = (0..).zip(["Off", "On", "Print", "Both", "Not"]).map(layer).collect();
    extras.check(&[drawn, "/First Do".to_owned()], "On\n\nNot");
}
