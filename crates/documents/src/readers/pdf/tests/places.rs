use super::*;

fn words(prose: &Prose) -> Vec<(String, u32, [f32; 4])> {
    let characters: Vec<char> = prose.text.chars().collect();
    let text = |range: &std::ops::Range<u32>| characters[range.start as usize..range.end as usize].iter().collect();
    prose.word_places.iter().map(|word| (text(&word.range), word.page, word.bounds.map(f32::round))).collect()
}

#[test]
fn each_word_has_its_page_its_box_and_its_range() {
    let first = at(50, 700, r"A \256ne rehabili-");
    let prose = prose(pdf(&[first, String::new(), at(110, 400, "tation")])).unwrap();
    assert_eq!(prose.text, "A fine rehabilitation");
    let expected = [
        ("A", 1, [50.0, 92.0, 56.0, 102.0]),
        ("fine", 1, [62.0, 92.0, 80.0, 102.0]),
        ("rehabili", 1, [86.0, 92.0, 140.0, 102.0]),
        ("tation", 3, [110.0, 392.0, 146.0, 402.0]),
    ];
    assert_eq!(words(&prose), expected.map(|(text, page, bounds)| (text.to_owned(), page, bounds)));
}

#[test]
fn a_box_is_on_the_page_as_a_viewer_crops_and_turns_it() {
    let extras = Extras { page: "/CropBox [10 20 500 750] /Rotate 90", ..Extras::default() };
    let prose = prose(extras.pdf(&[at(50, 700, "Turned")])).unwrap();
    assert_eq!(words(&prose), [("Turned".to_owned(), 1, [678.0, 40.0, 688.0, 76.0])]);
}

#[test]
fn words_that_are_read_from_the_right_keep_their_boxes() {
    let letter = |x, code| format!("/Span << /ActualText <FEFF{code}> >> BDC {} EMC ", at(x, 700, "x"));
    let prose = prose(pdf(&[[letter(50, "05D2"), letter(62, "05D1"), letter(68, "05D0")].concat()])).unwrap();
    let lefts: Vec<_> = words(&prose).into_iter().map(|(text, _, bounds)| (text, bounds[0])).collect();
    assert_eq!(lefts, [("אב".to_owned(), 62.0), ("ג".to_owned(), 50.0)]);
}
