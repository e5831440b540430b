use super::*;

#[test]
fn columns_read_the_same_in_whatever_order_they_were_drawn() {
    let title = vec![at(100, 740, "A title that lies across both columns")];
    let left = lines(50, 700, &LEFT);
    let right = lines(220, 700, &RIGHT);
    let across: Vec<String> = left.iter().zip(&right).flat_map(|(left, right)| [left.clone(), right.clone()]).collect();
    let expected = format!("A title that lies across both columns\n\n{} {}", LEFT.join(" "), RIGHT.join(" "));
    check(&[&title[..], &left, &right].concat(), &expected);
    check(&[&right[..], &left, &title].concat(), &expected);
    check(&[&title[..], &across].concat(), &expected);
}

#[test]
fn paragraphs_end_at_a_gap_an_indent_or_a_short_line() {
    let mut drawn = lines(50, 700, &["One runs on to the end of", "its line and then it ends."]);
    drawn.extend([
        at(68, 676, "Two is indented and it"),
        at(50, 664, "is short."),
        at(50, 652, "Three follows with no gap."),
    ]);
    drawn.push(at(50, 620, "Four follows after a gap."));
    let expected = "One runs on to the end of its line and then it ends.\n\nTwo is indented and it is short.\n\n\
                    Three follows with no gap.\n\nFour follows after a gap.";
    check(&drawn, expected);
}

#[test]
fn a_hyphen_stays_only_where_it_belongs_to_the_word() {
    let texts = [
        "At follow-up the rehabili-",
        "tation went on, so follow-",
        "up was long, as with COVID-",
        "19 and with any other pre-",
        "and postviral state.",
    ];
    let expected = "At follow-up the rehabilitation went on, so follow-up was long, as with COVID-19 and with any \
                    other pre- and postviral state.";
    check(&lines(50, 700, &texts), expected);
}

#[test]
fn ligatures_accents_kerning_and_false_bold_are_mended() {
    check(&[at(50, 700, r"\256ne \257ow")], "fine flow");
    check(&[r"BT /F1 10 Tf 50 700 Td [(caf\302) 600 (e) -300 (a) 20 (u)] TJ ET".to_owned()], "café au");
    check(&[at(50, 700, "Bold"), at(50, 700, "Bold")], "Bold");
    check(&[format!("/Span << /ActualText <FEFFD83DDE42> >> BDC {} EMC", at(50, 700, "x"))], "🙂");
}

#[test]
fn text_that_is_turned_is_read_and_text_off_the_page_is_not() {
    check(&["BT /F1 10 Tf 0 1 -1 0 100 100 Tm (Runs) Tj 0 -40 Td (Up) Tj ET".to_owned()], "Runs\n\nUp");
    check(&[at(50, 700, "Inside"), at(900, 700, "Outside")], "Inside");
}
