//! Marks of an earlier release, on a text that its file no longer gives.

use super::desk::Desk;
use super::*;
use crate::migration::StoredMarks;
use crate::topic::Topic;
use crate::workspace::Command;

#[test]
fn they_are_kept_and_told_and_put_on_no_other_words() {
    let mut earlier = Reader::new(Unit::Passage, &["1 The tenant fell 2 on the stairs."]);
    earlier.record(TOPIC, Topic::new(TOPIC, "Stairs", Unit::Passage).description());
    earlier.decide(0, Decision::Relevant(true)).decide(0, Decision::Note("private".to_owned()));
    let mut events = earlier.log.events().to_vec();
    for event in &mut events {
        if let Act::Judge(judging) = &mut event.act {
            judging.record = None;
        }
    }
    let mut document = Document::new("order.pdf", "The tenant fell on the stairs, and so on.");
    document.set_file("order.pdf");
    let mut desk = Desk::new(vec![document], Unit::Passage, "");
    let report = desk.apply(Command::Merge { file: "marks.json".to_owned(), marks: StoredMarks::Events(events) });
    assert_eq!(report.merged.unwrap().sentences[1], "Kept, but on no text that is open: 2 decisions.");

    assert_eq!(desk.workspace.overview(&desk.seat).marked_elsewhere, 1, "though another topic is open");
    desk.apply(Command::SwitchTo(TOPIC));
    assert_eq!((desk.advice().read, desk.workspace.overview(&desk.seat).marked_elsewhere), (0, 1));
    let saved = desk.workspace.project().events_to_save();
    let decisions: Vec<&Decision> = saved.iter().filter_map(|event| Some(&event.judging()?.decision)).collect();
    assert_eq!(decisions, [&Decision::Relevant(true)]);
}
