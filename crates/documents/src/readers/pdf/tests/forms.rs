use super::*;

/// Object 6 is an appearance that draws "Drawn", 7 an empty one, and 8 a group of radio buttons.
#[track_caller]
fn check_form(form: &str, widgets: &[(u32, u32, u32, &str)], drawn: &[String], expected: &str) {
    let widget = |(x, y, width, entries): &(u32, u32, u32, &str)| {
        format!("<< /Subtype /Widget /Rect [{x} {} {} {}] {entries} >>", y - 3, x + width, y + 9)
    };
    let extras = Extras {
        catalog: &format!("/AcroForm << {form} >>"),
        page: &format!("/Annots [{}]", widgets.iter().map(widget).collect::<String>()),
        objects: vec![
            stream("/Subtype /Form /BBox [0 0 100 12]", at(2, 3, "Drawn").as_bytes()),
            stream("/Subtype /Form /BBox [0 0 100 12]", b""),
            b"<< /FT /Btn /Ff 32768 /V /Second >>".into(),
        ],
        ..Extras::default()
    };
    extras.check(drawn, expected);
}

#[track_caller]
fn check_field(form: &str, field: &str, expected: &str) {
    check_form(form, &[(90, 700, 100, field)], &[at(50, 700, "Cause:")], format!("Cause: {expected}").trim_end());
}

#[test]
fn a_field_gives_what_a_viewer_shows() {
    check_field("", "/FT /Tx /V (Stored) /AP << /N 6 0 R >>", "Drawn");
    check_field("/NeedAppearances true", "/FT /Tx /V (Stored) /AP << /N 6 0 R >>", "Stored");
    check_field("", "/FT /Tx /V (Stored) /AP << /N 7 0 R >>", "Stored");
    check_field("", r"/Parent << /FT /Tx /V (Two\rlines \204 \240) >>", "Two lines — €");
    check_field("", "/FT /Tx /V <FEFF03BC0067>", "μg");
    check_field("", "/FT /Tx /V (Stored) /F 2", "");
    check_field("", "/FT /Tx /V (Password) /Ff 8192", "");
}

#[test]
fn a_list_gives_only_the_chosen_options_as_they_are_shown() {
    let options = "/FT /Ch /Opt [[(1) (Rug)] [(2) (Stairs)] (Ice)] /AP << /N 6 0 R >>";
    check_field("", &format!("{options} /Ff 131072 /V (2)"), "Stairs");
    check_field("", &format!("{options} /V [(1) (Ice)]"), "Rug; Ice");
    check_field("", &format!("{options} /I [1]"), "Stairs");
    check_field("", options, "");
}

#[test]
fn ticks_and_radio_buttons_stand_beside_their_labels() {
    let labels = [lines(66, 700, &["Smokes", "Drives"]).concat(), at(66, 676, "Yes"), at(116, 676, "No")];
    let widgets = [
        (100, 676, 12, "/Parent 8 0 R /AP << /N << /Second 7 0 R >> >>"),
        (50, 676, 12, "/Parent 8 0 R /AP << /N << /First 7 0 R >> >>"),
        (50, 700, 12, "/FT /Btn /AS /Off /AP << /N << /Yes 6 0 R >> >>"),
        (50, 688, 12, "/FT /Btn /AS /Yes /AP << /N << /Yes 6 0 R >> >>"),
    ];
    check_form("", &widgets, &labels, "☐ Smokes\n☒ Drives\n☐ Yes ☒ No");
}

#[test]
fn an_answer_on_a_blank_comes_before_the_next_label() {
    let widgets = [(86, 700, 36, "/FT /Tx /V (Ann)"), (158, 700, 18, "/FT /Tx /V (81)")];
    check_form("", &widgets, &[at(50, 700, "Name: ______ Age: ___")], "Name: ______ Ann Age: ___ 81");
}
