use super::*;
use crate::readers::package::tests::zipped;

fn prose_of(styles: &str, body: &str) -> Prose {
    let content = format!("<d><body><text>{body}</text></body></d>");
    let margins = "<master-styles><page><header><p>Head</p></header><footer display='false'><p>no</p></footer></page></master-styles>";
    let shared = format!("<d><styles>{styles}</styles>{margins}</d>");
    read(zipped(&[("content.xml".into(), content.into()), ("styles.xml".into(), shared.into())])).unwrap()
}

#[track_caller]
fn check(styles: &str, body: &str, expected: &str) {
    assert_eq!(prose_of(styles, body).text.replace("\n\n", "|"), format!("{expected}|Head"));
}

#[test]
fn boxes_and_notes_follow_and_changes_are_accepted() {
    let body = "<tracked-changes><p>no</p></tracked-changes><p>Be<frame><text-box><p>Box</p></text-box></frame>fore<s c='2'/>a\n b\
        <note><note-citation>1</note-citation><note-body><p>Note</p></note-body></note><annotation><p>no</p></annotation></p>";
    check("", body, "Before  a b|Box|Note");
    assert_eq!(prose_of("", "<p><frame><object/></frame></p>").doubts.len(), 1);
}

#[test]
fn styles_hide_raise_and_draw_text() {
    let style = |family, name, property| {
        format!("<style family='{family}' name='{name}'><text-properties {property}/></style>")
    };
    let styles = [
        style("paragraph", "Base", "display='none'"),
        "<style family='paragraph' name='Hint' parent-style-name='Base'/><font-face name='F' font-family='Symbol'/>"
            .into(),
        style("text", "Up", "text-position='super 58%'"),
        style("text", "Greek", "font-name='F'"),
    ];
    let body = "<p style-name='Hint'>no</p><section display='none'><p>no</p></section>\
        <p>10<span style-name='Up'>9</span> <span style-name='Greek'>m</span>g</p>";
    check(&styles.concat(), body, "10⁹ μg");
}

#[test]
fn cells_stay_in_their_columns() {
    let body = "<table><table-row><table-cell><p>All</p></table-cell><covered-table-cell><p>no</p></covered-table-cell>\
        <table-cell><p>3</p></table-cell></table-row><table-row><table-cell number-columns-repeated='2'/>\
        <table-cell><p>X</p></table-cell></table-row></table>";
    check("", body, "All\t\t3|\t\tX");
}

#[test]
fn lists_and_headings_have_their_numbers() {
    let styles = "<list-style name='L'><n level='1' num-format='1' num-suffix='.'/><n level='2' num-format='a' display-levels='2'/>\
        </list-style><outline-style><n level='1' num-format='I' num-prefix='Part '/></outline-style>";
    let item = "<list-item><p>x</p></list-item>";
    let body = format!(
        "<h>H</h><list id='a' style-name='L'><list-item><p>x</p><p>more</p><list>{item}{item}</list></list-item></list>\
         <list style-name='L'>{item}<list-item start-value='7'><p>x</p></list-item></list>\
         <list style-name='L' continue-list='a'>{item}</list><h>H</h>"
    );
    check(styles, &body, "Part I H|1. x|more|1.a x|1.b x|1. x|7. x|2. x|Part II H");
}

#[test]
fn forms_keep_their_answers() {
    let body = "<forms><form><checkbox id='a' label='Fell' current-state='checked'/><text id='b' value='no' current-value='rug'/>\
        <listbox id='c'><option label='no' selected='true'/><option label='frame' current-selected='true'/></listbox></form></forms>\
        <p><control control='a'/><control control='b'/><control control='c'/><fieldmark type='x.FORMCHECKBOX'/></p>";
    check("", body, "☒ Fell rug frame ☐");
}

#[test]
fn a_formula_is_read_in_its_place() {
    let content = "<d><body><text><p>Take 1<frame><object href='./Object 1'/></frame> daily</p></text></body></d>";
    let half = "<?xml version='1.0'?><math><semantics><mfrac><mn>1</mn><mn>2</mn></mfrac><annotation>1 over 2</annotation></semantics></math>";
    let prose =
        read(zipped(&[("content.xml".into(), content.into()), ("Object 1/content.xml".into(), half.into())])).unwrap();
    assert_eq!((prose.text.as_str(), prose.doubts), ("Take 1 1/2 daily", vec![]));
}

#[test]
fn a_locked_file_says_so() {
    assert_eq!(read(zipped(&[("META-INF/manifest.xml".into(), "<m:encryption-data/>".into())])), Err(Refusal::Locked));
}
