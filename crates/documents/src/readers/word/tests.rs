use super::*;
use crate::extracted::Doubt;
use crate::readers::package::tests::zipped;

/// `[text]` stands for a run, and `[<b/>|text]` for one with properties.
fn xml(root: &str, content: &str) -> Vec<u8> {
    let mut pieces = content.split('[');
    let mut xml = format!("<{root}>{}", pieces.next().unwrap());
    for piece in pieces {
        let (run, after) = piece.split_once(']').unwrap();
        let (properties, text) = run.split_once('|').unwrap_or(("", run));
        xml += &format!("<r><rPr>{properties}</rPr><t>{text}</t></r>{after}");
    }
    format!("{xml}</{root}>").into_bytes()
}

/// Each other part has the kind of its link, its name and its content.
fn docx(body: &str, others: &[(&str, &str, Vec<u8>)]) -> Vec<u8> {
    let link =
        |(kind, name, _): &(_, _, _)| format!("<Relationship Id='{name}' Type='x/{kind}' Target='../word/{name}'/>");
    let links = xml("Relationships", &others.iter().map(link).collect::<String>());
    let mut parts = vec![
        ("word/document.xml".to_owned(), xml("document", body)),
        ("word/_rels/document.xml.rels".to_owned(), links),
    ];
    parts.extend(others.iter().map(|(_, name, content)| (format!("word/{name}"), content.clone())));
    zipped(&parts)
}

fn text_of(body: &str, styles: &str, numbering: &str) -> String {
    let others = [("styles", "s.xml", xml("styles", styles)), ("numbering", "n.xml", xml("numbering", numbering))];
    read(docx(body, &others)).unwrap().text
}

#[track_caller]
fn check(body: &str, expected: &str) {
    assert_eq!(text_of(body, "", ""), expected);
}

fn field(data: &str, instruction: &str, result: &str) -> String {
    let mark =
        |kind: &str, data: &str| format!("<r><fldChar fldCharType='{kind}'><ffData>{data}</ffData></fldChar></r>");
    format!("{}{instruction}{}{result}{}", mark("begin", data), mark("separate", ""), mark("end", ""))
}

#[test]
fn symbol_fonts_give_their_signs() {
    check("<p>[50 ][<rFonts ascii='Symbol'/>|m][g ][<rFonts cs='Symbol'/>|\u{f0b3}5]</p>", "50 μg ≥5");
    check(
        "<p>[1]<r><sym font='Wingdings' char='F0E0'/></r>[2]<r><sym font='Odd' char='F041'/></r>[3]</p>",
        "1→2\u{fffd}3",
    );
    let symbol = field("", r#"<r><instrText>SYMBOL 109 \f "Symbol" \s 10</instrText></r>"#, "");
    check(&format!("<p>[5]{symbol}[g]</p>"), "5μg");
    let styles = "<style styleId='Greek'><rPr><rFonts ascii='Symbol'/></rPr></style>";
    assert_eq!(text_of("<p>[<rStyle val='Greek'/>|a]</p>", styles, ""), "α");
}

#[test]
fn scripts_and_fractions_join_no_number() {
    let raised = "<vertAlign val='superscript'/>";
    check(
        &format!("<p>[10][{raised}|-][{raised}|9][, 1][{raised}|s][{raised}|t][, 10][<position val='6'/>|3]</p>"),
        "10⁻⁹, 1st, 10³",
    );
    check("<p>[Take 1]<oMath><f><num>[1]</num><den>[n+2]</den></f></oMath>[ daily]</p>", "Take 1 1/(n+2) daily");
    check("<p><sSup><e><d><e>[x+1]</e></d></e><sup>[2]</sup></sSup><rad><deg/><e>[3]</e></rad></p>", "(x+1)²√3");
    check(&format!("<p>[2]{}</p>", field("", r"<r><instrText>EQ \f(1,4)</instrText></r>", "")), "2 1/4");
}

#[test]
fn cells_stay_in_their_columns() {
    let body = "<tbl><tr><tc><tcPr><vMerge val='restart'/></tcPr><p/></tc><tc><p>[Yes]</p><p>[(n)]</p></tc><tc><p>[No]</p></tc></tr>
        <tr><tc><tcPr><vMerge/></tcPr><p>[covered]</p></tc><tc><p/></tc><tc><p>[X]</p></tc></tr>
        <tr><tc><tcPr><gridSpan val='2'/></tcPr><p>[All]<r><tab/></r>[told]</p></tc><tc><p>[3]</p></tc></tr>
        <tr><trPr><gridBefore val='1'/></trPr><tc><p>[4]</p></tc></tr></tbl><p>[a]<r><tab/><tab/></r>[b]</p>";
    check(body, "\tYes (n)\tNo\n\n\t\tX\n\nAll told\t\t3\n\n\t4\n\na\t\tb");
}

#[test]
fn forms_keep_their_answers() {
    let list = field("<ddList><default val='1'/><listEntry val='alone'/><listEntry val='frame'/></ddList>", "", "");
    let unticked = field("<checkBox><default val='1'/><checked val='0'/></checkBox>", "", "");
    let ticked = field("<checkBox><default val='1'/></checkBox>", "", "");
    check(&format!("<p>[Walks:]{list}[. ]{unticked}[Yes ]{ticked}[ No]</p>"), "Walks: frame. ☐ Yes ☒ No");
    let controls = "<p><sdt><sdtPr><checkbox><checked val='1'/></checkbox></sdtPr><sdtContent/></sdt>[ Cause: ]
        <sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>[<rStyle val='PlaceholderText'/>|Name a fall]</sdtContent></sdt>
        <sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>[rug]</sdtContent></sdt></p>";
    check(controls, "☒ Cause: rug");
    check(&format!("<p>{}</p>", field("", &field("", "", "[inner]"), "[outer]")), "outer");
}

#[test]
fn styles_hide_text() {
    let styles = "<style styleId='Base'><rPr><vanish/></rPr></style><style styleId='Hint'><basedOn val='Base'/></style>
        <style styleId='Loop'><basedOn val='Loop'/></style>";
    let body = "<p><pPr><pStyle val='Hint'/></pPr>[no][<vanish val='0'/>|one ][<rStyle val='Base'/>|two]</p>
        <p><pPr><pStyle val='Loop'/></pPr>[three][<rStyle val='Hint'/>|no]</p>";
    assert_eq!(text_of(body, styles, ""), "one two\n\nthree");
}

const LISTS: &str = "<abstractNum abstractNumId='0'>
    <lvl ilvl='0'><start val='1'/><numFmt val='upperRoman'/><lvlText val='Article %1'/></lvl>
    <lvl ilvl='1'><start val='1'/><pStyle val='Clause'/><isLgl/><lvlText val='%1.%2'/></lvl>
    <lvl ilvl='2'><start val='1'/><lvlRestart val='1'/><numFmt val='lowerLetter'/><lvlText val='(%3)'/></lvl>
    <lvl ilvl='3'><numFmt val='bullet'/><lvlText val='o'/></lvl></abstractNum>
    <abstractNum abstractNumId='1'><numStyleLink val='Clause'/></abstractNum>
    <num numId='1'><abstractNumId val='0'/></num><num numId='2'><abstractNumId val='1'/></num>
    <num numId='3'><abstractNumId val='0'/><lvlOverride ilvl='0'><startOverride val='7'/></lvlOverride></num>";
const CLAUSE: &str = "<style styleId='Clause'><pPr><numPr><numId val='1'/></numPr></pPr></style>
    <style styleId='Sub'><basedOn val='Clause'/></style>";

fn item(list: u32, level: u32, mark: &str, runs: &str) -> String {
    format!("<p><pPr><numPr><ilvl val='{level}'/><numId val='{list}'/></numPr><rPr>{mark}</rPr></pPr>{runs}</p>")
}

#[test]
fn clauses_have_the_numbers_that_word_shows() {
    let places = [(1, 0), (1, 1), (1, 2), (1, 1), (1, 2), (1, 3), (2, 0), (1, 2), (3, 0), (3, 0), (3, 1), (0, 0)];
    let body: String = places.iter().map(|&(list, level)| item(list, level, "", "[x]")).collect();
    let expected = "Article I x|1.1 x|(a) x|1.2 x|(b) x|x|Article II x|(a) x|Article VII x|Article VIII x|8.1 x|x";
    assert_eq!(text_of(&body, CLAUSE, LISTS).replace("\n\n", "|"), expected);
}

#[test]
fn styles_number_paragraphs_and_removed_ones_do_not_count() {
    let styled = "<p><pPr><pStyle val='Sub'/></pPr>[x]</p>";
    let deleted = item(1, 1, "<del/>", "<del>[gone]</del>");
    let hidden = item(1, 1, "<vanish/>", "[<vanish/>|no]");
    assert_eq!(text_of(&format!("{styled}{deleted}{hidden}{styled}"), CLAUSE, LISTS), "1.1 x\n\n1.2 x");
}

#[test]
fn embedded_files_are_read_in_place_or_reported() {
    let archive = "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\n\
        Content-Transfer-Encoding: quoted-printable\n\n<p>a =3D b</p>\n--b--\n";
    let chunks = [
        ("aFChunk", "a.html", b"<meta charset=latin1><p>caf\xe9".to_vec()),
        ("aFChunk", "b.dat", br"{\rtf1 rich}".to_vec()),
        ("aFChunk", "c.mht", archive.into()),
        ("aFChunk", "d.docx", docx("<p>[inner]</p>", &[])),
        ("aFChunk", "e.txt", b"1 <b 2".to_vec()),
    ];
    let body: String = chunks.iter().map(|(_, name, _)| format!("<altChunk id='{name}'/>")).collect();
    let prose = read(docx(&body, &chunks)).unwrap();
    assert_eq!((prose.text.as_str(), prose.doubts), ("café\n\nrich\n\na = b\n\ninner\n\n1 <b 2", vec![]));
    for unread in ["<altChunk id='missing'/>", "<p><r><object><OLEObject/></object></r></p>"] {
        assert_eq!(read(docx(unread, &[])).unwrap().doubts, [Doubt::EmbeddedPart]);
    }
}
