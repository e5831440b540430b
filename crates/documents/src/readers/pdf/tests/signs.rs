use super::*;

fn set(instructions: &str) -> [String; 1] {
    [format!("BT /F1 10 Tf 50 700 Td {instructions} ET")]
}

fn small(rise: i32, text: &str) -> String {
    format!("/F1 7 Tf {rise} Ts ({text}) Tj /F1 10 Tf 0 Ts")
}

#[test]
fn a_superscript_or_a_subscript_does_not_fuse_with_a_number() {
    for rise in [3, 5] {
        check(&set(&format!("(150 x 10) Tj {} (/L) Tj", small(rise, "9"))), "150 x 10⁹/L");
    }
    check(&set("(10) Tj 4 Ts (-3) Tj 0 Ts ( m) Tj"), "10⁻³ m");
    check(&set(&format!("(in 2019.) Tj {} ( It) Tj", small(4, "12,13"))), "in 2019.¹²,¹³ It");
    check(&set(&format!("(101) Tj {}", small(-2, "2"))), "101₂");
    check(&set(&format!("(12.5) Tj {}", small(4, "a"))), "12.5^a");
    check(&set(&format!("{} (40 patients) Tj", small(4, "1"))), "¹ 40 patients");
    check(&[at(50, 700, "10"), at(50, 600, "Later"), "BT /F1 7 Tf 62 704 Td (6) Tj ET".to_owned()], "10⁶\n\nLater");
}

#[test]
fn a_word_with_a_note_or_a_subscript_can_still_be_searched_for() {
    check(&set(&format!("(asthma) Tj {}", small(4, "7"))), "asthma ⁷");
    check(&set(&format!("(HbA) Tj {} ( on the 2) Tj {}", small(-2, "1c"), small(4, "nd"))), "HbA1c on the 2nd");
}

#[test]
fn a_fraction_keeps_its_bar() {
    check(&set(&format!("(Take 1) Tj {} (/) Tj {} ( tablets) Tj", small(3, "1"), small(0, "2"))), "Take 1 1/2 tablets");
    let stacked = "BT /F1 7 Tf 87 704 Td (1) Tj 0 -8 Td (2) Tj ET 87 702.3 4.2 0.4 re f ".to_owned();
    check(&[at(50, 700, "Take 1"), stacked, at(97, 700, "tablets")], "Take 1 1/2 tablets");
}

#[test]
fn an_underlined_number_is_no_fraction() {
    check(&[at(50, 700, "12"), "50 697 12 0.4 re f ".to_owned(), at(50, 688, "30")], "12\n30");
}

#[test]
fn symbol_fonts_give_their_signs_however_the_file_names_them() {
    let map = |target: &str| {
        let ranges = "1 begincodespacerange <00> <FF> endcodespacerange";
        stream("", format!("begincmap {ranges} 1 beginbfchar <21> <{target}> endbfchar endcmap").as_bytes())
    };
    let cases = [
        ("/Subtype /Type1 /BaseFont /Symbol", r"\263", "≥"),
        ("/Subtype /Type1 /BaseFont /Symbol /Encoding /WinAnsiEncoding", r"m\256", "μ→"),
        ("/Subtype /TrueType /BaseFont /SymbolMT /Encoding /MacRomanEncoding", r"m\243", "μ≤"),
        ("/Subtype /TrueType /BaseFont /ABCDEF+SymbolMT /ToUnicode 6 0 R", "!", "μ"),
        ("/Subtype /TrueType /BaseFont /ABCDEF+SymbolMT /ToUnicode 7 0 R", "!", "μ"),
        ("/Subtype /TrueType /BaseFont /ABCDEF+SymbolMT /ToUnicode 8 0 R", "!", "µ"),
        ("/Subtype /TrueType /BaseFont /Wingdings-Regular", r"\340\376", "→☑"),
        ("/Subtype /Type1 /BaseFont /ZapfDingbats /Encoding /WinAnsiEncoding", "3", "✓"),
        ("/Subtype /TrueType /BaseFont /SegoeUISymbol /Encoding /WinAnsiEncoding", "m", "m"),
    ];
    for (font, codes, signs) in cases {
        let objects = vec![map("F06D"), map("006D"), map("00B5")];
        let extras = Extras { fonts: &format!("/F2 << /Type /Font {font} >>"), objects, ..Extras::default() };
        extras.check(&set(&format!("(5 ) Tj /F2 10 Tf ({codes}) Tj")), &format!("5 {signs}"));
    }
}

#[test]
fn a_greek_capital_of_math_time_is_no_digit() {
    let font =
        "/F2 << /Type /Font /Subtype /Type1 /BaseFont /BVCSBB+RBLMI /Encoding << /Differences [49 /Delta1] >> >>";
    Extras { fonts: font, ..Extras::default() }.check(&set("(5 ) Tj /F2 10 Tf (1) Tj"), "5 Δ");
}
