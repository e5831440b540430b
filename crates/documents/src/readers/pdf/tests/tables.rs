use super::*;

#[test]
fn a_table_reads_by_row() {
    let rows = [["Drug taken at home", "Dose in milligrams"], ["Metformin, extended", "Five hundred, twice"]];
    let cells = (0..).zip(rows).flat_map(|(row, [a, b])| [at(50, 700 - 12 * row, a), at(220, 700 - 12 * row, b)]);
    check(
        &cells.collect::<Vec<_>>(),
        "Drug taken at home\tDose in milligrams\nMetformin, extended\tFive hundred, twice",
    );
}

/// The cells row by row, 14 points apart.
fn cells(lefts: &[u32], rows: &[&[&str]]) -> Vec<Vec<String>> {
    let cells = |(row, texts): (u32, &&[&str])| {
        lefts.iter().zip(*texts).map(|(&left, text)| at(left, 700 - 14 * row, text)).collect()
    };
    (0..).zip(rows).map(cells).collect()
}

#[track_caller]
fn check_rows(drawn: &[String], rows: &[&[&str]]) {
    let text = text_of(&[drawn.concat()]);
    let expected: Vec<String> = rows.iter().map(|row| row.join("\t").trim_end().to_owned()).collect();
    assert_eq!(text.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>(), expected);
}

/// Drawn row by row, and column by column.
#[track_caller]
fn check_both_ways(lefts: &[u32], rows: &[&[&str]]) {
    let cells = cells(lefts, rows);
    check_rows(&cells.concat(), rows);
    let by_column = (0..lefts.len()).flat_map(|column| cells.iter().map(move |row| row[column].clone()));
    check_rows(&by_column.collect::<Vec<_>>(), rows);
}

const MARKS: [&[&str]; 4] = [&["", "Yes", "No"], &["Smokes", "", "X"], &["Lives alone", "X", ""], &["Drives", "", "X"]];

#[test]
fn an_empty_cell_keeps_its_tab() {
    check_both_ways(&[50, 250, 350], &MARKS);
    check_both_ways(&[50, 250, 350], &[&["Item", "Yes", "No"], &["Smokes", "", "X"], &["Drives", "", "X"]]);
}

#[test]
fn a_mark_belongs_to_its_head_though_it_is_not_right_under_it() {
    let heads = cells(&[50, 250, 350], &MARKS).remove(0);
    check_rows(&[heads, cells(&[50, 285, 385], &MARKS)[1..].concat()].concat(), &MARKS);
}

#[test]
fn a_table_keeps_its_columns_overleaf() {
    let overleaf = cells(&[50, 250, 350], &[&["Falls", "", "X"], &["Faints", "", "X"]]);
    let text = text_of(&[cells(&[50, 250, 350], &MARKS).concat().concat(), overleaf.concat().concat()]);
    assert!(text.contains("Falls\t\tX") && text.contains("Faints\t\tX"), "{text:?}");
}

#[test]
fn a_wide_table_is_not_read_as_columns_of_prose() {
    let titled: [&[&str]; 2] = [
        &["Metformin, extended release", "Twice a day with some food", "Stopped after ten weeks"],
        &["Lisinopril, film coated", "Once a day before sleep", "Goes on at the same dose"],
    ];
    check_both_ways(&[20, 220, 420], &titled.repeat(6));
    let lower: [&[&str]; 2] =
        [&["pain in the lower back", "rest and gentle walks"], &["swelling of one ankle", "ice and a firm bandage"]];
    check_both_ways(&[50, 300], &lower.repeat(6));
}

#[test]
fn a_cell_that_wraps_stays_one_cell() {
    let drawn = [
        cells(&[50, 250, 350], &[&["Question", "Yes", "No"]]).concat(),
        lines(50, 680, &["Has she had rehabili-", "tation this year?"]),
        vec![at(350, 680, "X")],
        // This mark is centred on its row.
        lines(50, 650, &["Does she walk to the", "shops on most days", "of the week?"]),
        vec![at(250, 638, "X")],
    ];
    let rows: [&[&str]; 3] = [
        &["Question", "Yes", "No"],
        &["Has she had rehabilitation this year?", "", "X"],
        &["Does she walk to the shops on most days of the week?", "X"],
    ];
    check_rows(&drawn.concat(), &rows);
}

#[test]
fn a_cell_stays_whole_where_the_table_is_drawn_line_by_line() {
    let printed: [&[&str]; 5] = [
        &["Question", "Yes", "No"],
        &["Does she walk to the", "", "X"],
        &["shops on most days?"],
        &["Does she go home by", "X"],
        &["bus?"],
    ];
    let rows = [printed[0], &["Does she walk to the shops on most days?", "", "X"], &["Does she go home by bus?", "X"]];
    check_rows(&cells(&[50, 250, 350], &printed).concat(), &rows);
}

/// Borders as lines, and as the thin boxes that browsers and word processors draw.
fn borders(xs: &[u32], ys: &[u32]) -> [String; 2] {
    let (left, right, top, bottom) = (xs[0], xs[xs.len() - 1], ys[0], ys[ys.len() - 1]);
    let upright = xs.iter().map(|x| format!("{x} {top} m {x} {bottom} l "));
    let level = ys.iter().map(|y| format!("{left} {y} m {right} {y} l "));
    let sides = |(x, y): (&[u32], &[u32])| {
        let (width, height) = (x[1] - x[0], y[0] - y[1]);
        let upright = x.iter().map(|x| format!("{x} {} 0.5 {height} re f ", y[1]));
        upright.chain(y.iter().map(|y| format!("{} {y} {width} 0.5 re f ", x[0]))).collect::<String>()
    };
    let boxes = xs.windows(2).flat_map(|x| ys.windows(2).map(move |y| (x, y)));
    [upright.chain(level).collect::<String>() + "S ", boxes.map(sides).collect()]
}

#[test]
fn borders_tell_the_cells_however_tight_or_empty_they_are() {
    let text = [
        at(50, 700, "Medicine   Noon Night"),
        lines(50, 684, &["Vitamin", "D Forte"]).concat(),
        at(164, 672, "20"),
        at(50, 656, "Aspirin"),
        at(122, 640, "75"),
    ];
    let rows: [&[&str]; 4] =
        [&["Medicine", "Noon", "Night"], &["Vitamin D Forte", "", "20"], &["Aspirin"], &["", "75"]];
    for borders in borders(&[48, 113, 143, 180], &[712, 696, 668, 652, 636]) {
        check_rows(&[borders, text.concat()], &rows);
    }
}

#[test]
fn rows_stay_apart_where_only_the_head_is_ruled_off() {
    for borders in borders(&[40, 240, 340, 400], &[712, 697, 650]) {
        check_rows(&[borders, cells(&[50, 250, 350], &MARKS).concat().concat()], &MARKS);
    }
}

#[test]
fn numbered_clauses_are_no_table() {
    let drawn =
        [vec![at(50, 700, "1.1")], lines(90, 700, &LEFT[..2]), vec![at(50, 676, "1.2"), at(90, 676, "It ends.")]];
    let text = text_of(&[drawn.concat().concat()]);
    assert!(text.starts_with(&format!("1.1\t{} {}", LEFT[0], LEFT[1])), "{text:?}");
}
