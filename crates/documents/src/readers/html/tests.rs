use super::*;

#[track_caller]
fn check(html: &str, expected: &str) {
    assert_eq!(read_html(html).unwrap().text, expected);
}

#[test]
fn an_unclosed_hidden_element_ends_where_a_browser_ends_it() {
    check("<p>Seen.<span style='display:none'>key</p><p>Fell.</p>", "Seen.\n\nFell.");
    check("<table><tr><td>a<div hidden>key<td>b</table>", "a\tb");
    check("<ul><li hidden>no<li>yes</ul><p style='DISPLAY : None'>no<p>too", "yes\n\ntoo");
    check("<title/><script src='x'/><p>XHTML<span hidden/> shows", "XHTML shows");
}

#[test]
fn a_style_sheet_hides_what_it_hides_on_screen() {
    let sheet = "<style><!-- @import url(x); /* hints */ p.hint, #key { color: red; display: none } .hint.open { display: block }
        @media print { .screen { display: none } } @media screen { .paper { display: none !important } }
        a:not(.b) { color: red } div > .ghost { visibility: hidden } body { display: none } --></style>";
    let body = "<p class='a hint'>no<p id=key>no<p class='hint open'>one<p class=screen>two\
        <p class=paper style='display:block'>no<div><b class=ghost>no<i style='visibility:visible'>three</i></b></div>";
    check(&format!("{sheet}{body}"), "one\n\ntwo\n\nthree");
    check("<p>a<span style='mso-x:@;font-size:0px'>no</span>", "a");
}

#[test]
fn signs_and_scripts_keep_their_meaning() {
    check("50 <font face=Symbol>m</font>g, 10<span style=\"font-family:'Wingdings'\">à</span>20", "50 μg, 10→20");
    check(
        "10<sup>9</sup>/L, CO<sub>2</sub>, 2<sup><i>n</i>d</sup>, 1<sup>1</sup>/<sub>2</sub>",
        "10⁹/L, CO2, 2nd, 1¹/₂",
    );
    check("<style>.up { vertical-align: super }</style>5<span class=up>a</span>b", "5^a b");
    let half = "<mfrac><mn>1</mn><mn>2</mn></mfrac><annotation>tex</annotation>";
    check(
        &format!("Take 1<math>{half}</math> of <math><msup><mn>10</mn><mn>3</mn></msup></math>."),
        "Take 1 1/2 of 10³.",
    );
}

#[test]
fn cells_stay_in_their_columns() {
    let rows = "<tr><th><th>Yes<br>(n)<th>No<tr><td rowspan=2>Falls<td>&nbsp;<td>X<tr><td>X<tr><td colspan=2>All<td>3";
    check(&format!("<table>{rows}</table>"), "\tYes (n)\tNo\n\nFalls\t\tX\n\n\tX\n\nAll\t\t3");
    let framed = format!("<table><tr><td><table>{rows}</table></table><table hidden><tr><td>no</table>");
    let found = tables(&framed).unwrap();
    assert_eq!(found.len(), 1);
    assert_eq!(found[0][3], Cell { rows: 1..3, column: 0, text: "Falls".into() });
    assert_eq!(found[0][6], Cell { rows: 2..3, column: 1, text: "X".into() });
}

#[test]
fn a_form_shows_its_answers() {
    check("Cause:<input value=rug>. <input type=hidden value=no><input type=password value=no>", "Cause: rug.");
    check("<input type=radio>Yes<input type=RADIO checked>No", "☐ Yes ☒ No");
    check("<select><option>a<option selected>b</select> <select><option>c<option>d</select>", "b c");
    check(
        "<select multiple><option selected>a<option>b<option selected>c</select><textarea>x\ny</textarea>",
        "a, c\n\nx\ny",
    );
}

#[test]
fn numbered_items_have_their_numbers() {
    check("<ol start=3><li><p>a<ol type=i><li>b<li value=9>c</ol><li>d</ol>", "3. a\n\ni. b\n\nix. c\n\n4. d");
    check("<ol reversed><li>a<li>b</ol><ol style='list-style:none'><li>c</ol>", "2. a\n\n1. b\n\nc");
}

#[test]
fn deep_nesting_loses_no_text() {
    let text = read_html(&"<div>word".repeat(3000)).unwrap().text;
    assert_eq!(text.split("\n\n").count(), 3000);
}

#[test]
fn a_page_names_its_encoding() {
    let cases: [(&[u8], _); 5] = [
        (b"<meta charset=latin1>\xe9", Some("windows-1252")),
        (b"<META HTTP-EQUIV=Content-Type CONTENT='text/html; charset=Shift_JIS'>", Some("Shift_JIS")),
        (b"<?xml version='1.0' encoding='koi8-r'?><p>", Some("KOI8-R")),
        (b"<!-- <meta charset=latin1> -->", None),
        ("<meta charset=latin1>é".as_bytes(), None),
    ];
    for (page, expected) in cases {
        assert_eq!(declared_encoding(page), expected);
    }
}
