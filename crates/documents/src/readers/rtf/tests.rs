use super::*;

const HEAD: &str = r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fcharset0{\*\panose 02}Arial;}{\f1\fcharset2 Symbol;}
    {\f2\fcharset204 Arial;}{\f3\fcharset128 Mincho;}{\f4\fcharset2 Wingdings;}}{\colortbl;\red0;}{\*\generator x;}";

fn prose_of(body: &str) -> Prose {
    read(format!("{HEAD}{body}}}").as_bytes()).unwrap()
}

#[track_caller]
fn check(body: &str, expected: &str) {
    assert_eq!(prose_of(body).text, expected);
}

#[test]
fn each_font_decodes_its_own_bytes() {
    check(r"caf\'e9 {\f2\'e4\'e0} {\f3\'95\\} 50 {\f1 m}g 1{\f4\u-3872\'e0}2 \{a\}", "café да 表 50 μg 1→2 {a}");
    check(r"\u8805?5 {\uc2\u8804\'3f\'3f6} \u-10179?\u-8638? {\uc0\u955 x}", "≥5 ≤6 🙂 λx");
    check(r#"5{\field{\*\fldinst SYMBOL 109 \\f "Symbol"}{\fldrslt\f1}}g\~a\emdash re\-hab"#, "5μg\u{a0}a—rehab");
}

#[test]
fn what_is_not_shown_stays_out() {
    check(r"a{\v no}\v no\v0 b{\deleted no\par}{\pict\bin3 }}} ff}{\*\unknown no}{\info{\author no}}c", "abc");
    check(r#"{\field{\*\fldinst HYPERLINK "x"}{\fldrslt here}}"#, "here");
}

#[test]
fn scripts_and_fractions_join_no_number() {
    check(r"10{\super 9}/L CO\sub 2\nosupersub  5\up6 2\up0 .", "10⁹/L CO2 5².");
    check(r"1{\mmath{\*\moMath{\mf{\mfPr{\mtype bar}}{\mnum{\mr 1}}{\mden{\mr 2}}}}{\mmathPict no}}", "1 1/2");
}

#[test]
fn cells_stay_in_their_columns() {
    let body = r"\trowd\cellx1\cellx2\cellx3\pard\intbl\cell Yes\cell No\cell\row
\trowd\cellx1\cellx2\cellx3\intbl Falls\cell\cell X\cell\row\trowd\cellx2\cellx3\intbl All\cell 3\cell\row\pard After";
    check(body, "\tYes\tNo\n\nFalls\t\tX\n\nAll\t\t3\n\nAfter");
}

#[test]
fn a_merged_heading_spans_the_columns_of_its_own_table() {
    let narrow = r"\trowd\cellx2\cellx3\intbl a\cell b\cell\row";
    let wide = r"\trowd\cellx1\cellx2\cellx3\intbl 1\cell 2\cell 3\cell\row";
    check(&format!(r"{narrow}{wide}\pard\par{narrow}"), "a\t\tb\n\n1\t2\t3\n\na\tb");
}

#[test]
fn lists_and_forms_keep_their_numbers_and_answers() {
    check(r"{\listtext 1.2\tab}Rent\par{\listtext\f1\'b7\tab}Item", "1.2 Rent\n\nItem");
    let form =
        |kind: &str, data: &str| format!(r"{{\field{{\*\fldinst {kind} {{\*\formfield{{{data}}}}}}}{{\fldrslt}}}}");
    let list = form("FORMDROPDOWN", r"\ffres1{\*\ffname no}{\*\ffl alone}{\*\ffl frame}");
    check(&format!("{list} {} No", form("FORMCHECKBOX", r"\ffres25\ffdefres1")), "frame ☒ No");
}

#[test]
fn boxes_notes_and_margins_follow() {
    let prose = prose_of(
        r"{\info{\title Lease}}{\header Head}Be{\shp{\*\shpinst{\sp{\sn no}}{\shptxt Box}}{\shprslt no}}fore
{\super\chftn{\footnote\chftn  Note}}\par After",
    );
    assert_eq!(
        (prose.text.as_str(), prose.title.as_deref()),
        ("Before\n\nBox\n\nAfter\n\nNote\n\nHead", Some("Lease"))
    );
}

#[test]
fn a_damaged_file_says_so() {
    assert_eq!(read(br"{\rtf1 Cut {\b of").unwrap().doubts.len(), 1);
    assert_eq!(read(b"Just words"), Err(Refusal::Invalid("RTF document")));
    assert!(read(format!(r"{{\rtf1{}", "{".repeat(300)).as_bytes()).is_err());
}
