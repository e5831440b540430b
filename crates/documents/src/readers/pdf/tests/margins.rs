use super::*;

#[test]
fn a_sentence_crosses_a_page_without_its_running_lines() {
    let page = |number: u32, body: &[&str]| {
        [at(50, 770, "Ward notes"), lines(50, 700, body).concat(), at(300, 30, &number.to_string())].concat()
    };
    let prose = prose(pdf(&[page(7, &LEFT), page(8, &RIGHT), String::new(), at(50, 700, "The end.")])).unwrap();
    assert_eq!(prose.text, format!("Ward notes\n\n{} {}\n\nThe end.", LEFT.join(" "), RIGHT.join(" ")));
    let start = |word| prose.text.find(word).unwrap() as u32;
    assert_eq!(prose.page_starts, [0, start("wind"), start("The end"), start("The end")]);
}

/// Three pages of prose, each with what `margin` draws for its number.
fn framed(margin: impl Fn(u32) -> String) -> String {
    let page = |number| margin(number) + &lines(50, 700, &[LEFT, RIGHT].concat()).concat();
    text_of(&[page(1), page(2), page(3)]).replace(&[LEFT, RIGHT].concat().join(" "), "BODY")
}

#[test]
fn what_differs_from_page_to_page_stays_on_its_page() {
    let dated = framed(|day| at(50, 770, "Visit") + &at(400, 770, &format!("2031-04-1{day}")));
    assert_eq!(dated, "Visit\t2031-04-11\n\nBODY\n\nVisit\t2031-04-12\n\nBODY\n\nVisit\t2031-04-13\n\nBODY");
    let numbered = framed(|number| at(50, 770, &format!("Dose {number}")) + &at(500, 770, &number.to_string()));
    assert_eq!(numbered, "Dose 1\n\nBODY\n\nDose 2\n\nBODY\n\nDose 3\n\nBODY");
    let stamped = framed(|number| at(400, 30, &format!("ABC00{number}")));
    assert_eq!(stamped, "BODY\n\nABC001\n\nBODY\n\nABC002\n\nBODY\n\nABC003");
}

#[test]
fn what_repeats_is_given_once_and_page_numbers_never() {
    assert_eq!(framed(|number| at(250, 30, &format!("Page {number} of 3"))), "BODY\n\nBODY\n\nBODY");
    assert_eq!(framed(|number| at(250, 30, &format!("- {number} -"))), "BODY\n\nBODY\n\nBODY");
    assert_eq!(framed(|number| at(50, 30, &format!("Order | {number}"))), "BODY\n\nOrder | 1\n\nBODY\n\nBODY");
}

#[test]
fn a_head_that_stays_waits_for_the_end_of_the_paragraph() {
    let page = |date, body: &[&str]| at(50, 770, "Visit") + &at(400, 770, date) + &lines(50, 700, body).concat();
    let text = text_of(&[page("1 May", &LEFT), page("9 June", &RIGHT)]);
    assert_eq!(text, format!("Visit\t1 May\n\n{} {}\n\nVisit\t9 June", LEFT.join(" "), RIGHT.join(" ")));
}

#[test]
fn a_table_keeps_its_rows_at_the_edges_of_its_pages() {
    let row = |y, name, value: u32| at(50, y, name) + &at(250, y, &value.to_string()) + &at(350, y, "mmol/L");
    let page = |number: u32| {
        let middle: String = (1..35).map(|line| row(760 - 20 * line, "Urea", 7)).collect();
        row(760, "Sodium", 140) + &middle + &row(60, "Glucose", number)
    };
    let text = text_of(&[page(1), page(2), page(3)]);
    assert_eq!(text.matches("Sodium\t140\tmmol/L").count(), 3);
    assert!((1..=3).all(|value| text.contains(&format!("Glucose\t{value}\tmmol/L"))));
}

fn numbers(x: u32, top: u32, step: u32, values: impl Iterator<Item = u32>) -> String {
    (0..).zip(values).map(|(row, value)| at(x, top - step * row, &value.to_string())).collect()
}

#[test]
fn line_numbers_leave_the_sentences_whole() {
    let texts = [LEFT, RIGHT].concat();
    let body = lines(90, 700, &texts).concat();
    let on_each_line = numbers(50, 700, 12, 1..=8);
    let on_the_right = numbers(300, 700, 12, 114..=121);
    let between_lines = numbers(50, 706, 24, 1..=28);
    for margin in [on_each_line, on_the_right, between_lines] {
        check(&[margin, body.clone()], &texts.join(" "));
    }
    let long = [&LEFT[..], &LEFT[1..].repeat(5), &RIGHT].concat();
    check(&[numbers(50, 652, 60, (5..=20).step_by(5)), lines(90, 700, &long).concat()], &long.join(" "));
}

#[test]
fn a_transcript_loses_its_line_numbers_though_no_sentence_runs_on() {
    let line = |row: u32| at(90, 700 - 24 * row, ["Q.", "A."][row as usize % 2]) + &at(130, 700 - 24 * row, "Yes.");
    let page = numbers(50, 700, 24, 1..=25) + &(0..25).map(line).collect::<String>();
    let text = text_of(&[page.clone(), page]);
    assert!(!text.contains(char::is_numeric), "{text}");
    assert_eq!(text.matches("Yes.").count(), 50);
}

#[test]
fn the_numbers_of_rows_items_and_paragraphs_stay() {
    let count = |drawn: String| text_of(&[drawn]).split_whitespace().filter(|word| word.parse::<u8>().is_ok()).count();
    let rows = |x, text| (0..25).map(|row| at(x, 700 - 24 * row, text)).collect::<String>();
    assert_eq!(
        count(numbers(50, 700, 24, 1..=25) + &rows(90, "fell in the bathroom, at night") + &rows(350, "yes")),
        25
    );
    assert_eq!(count(numbers(50, 700, 24, 1..=25) + &rows(90, "Bring the signed form.")), 25);
    let paragraphs = (0..6).flat_map(|number| lines(90, 700 - 48 * number, &[LEFT[0], LEFT[1], RIGHT[3]]));
    assert_eq!(count(numbers(50, 700, 48, 1..=6) + &paragraphs.collect::<String>()), 6);
}
