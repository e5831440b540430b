use super::*;
use crate::migration::{OldMarks, into_topic, migrate};
use hare_core::scores::set::SetInfo;

fn trained_on(name: &str, labels: &[&str]) -> SetInfo {
    let mut set = SetInfo::binary(name);
    set.labels[0].gold_labels = Some(labels.iter().map(|label| label.to_string()).collect());
    set
}

#[test]
fn sets_share_a_topic_only_if_they_find_the_same_labels() {
    let of = |set: SetInfo| Topic::of_set(&Log::default(), &set, 0);
    let mobility = of(trained_on("first", &["Gait", "Transfer"]));
    assert_eq!(mobility, of(trained_on("second", &["Transfer", "Gait"])));
    assert_eq!(mobility.labels(), ["Gait", "Transfer"]);
    assert!(!mobility.is_found_by(&of(trained_on("first", &["Pain", "Soreness"]))));
    assert_ne!(of(SetInfo::binary("one")).id, of(SetInfo::binary("another")).id);
}

#[test]
fn a_deleted_topic_makes_way_and_can_be_restored() {
    let mut reader = Reader::new(Unit::Document, &["a"]);
    let set = trained_on("model", &["Gait"]);
    let topic = Topic::of_set(&reader.log, &set, 0);
    reader.record(topic.id, topic.description());
    reader.record(topic.id, vec![Act::Name("Walking".to_owned())]);
    assert_eq!(Topic::of_set(&reader.log, &set, 0).name, "Walking");
    reader.record(topic.id, vec![Act::Delete]);
    assert_ne!(Topic::of_set(&reader.log, &set, 0).id, topic.id);
    let deletion = Topic::of(&reader.log, topic.id).unwrap().deleted_by.unwrap();
    reader.record(topic.id, vec![Act::Undo(deletion)]);
    assert_eq!(Topic::of_set(&reader.log, &set, 0).labels(), ["Gait"]);
    assert_eq!(Topic::of_set(&reader.log, &set, 0).id, topic.id);
}

#[test]
fn a_pile_reopens_in_its_own_topic() {
    let mut reader = Reader::new(Unit::Document, &["a", "b"]);
    let falls = Topic::from_query(&reader.log, "\"had a fall\" -asleep", Unit::Document);
    reader.record(falls.id, [falls.description(), vec![Act::TakeUp(reader.unread.records().id())]].concat());
    let again = Topic::from_query(&reader.log, "had a fall", Unit::Document);
    reader.record(again.id, again.description());
    assert_eq!([&falls.name, &again.name], ["had a fall", "had a fall 2"]);
    assert_eq!(Topic::last_used(&reader.log, project_of(&["b", "a"]).records()), Some(falls));
    assert_eq!(Topic::last_used(&reader.log, project_of(&["c"]).records()), None);
}

fn old_marks(reader: &Reader, label: &str) -> Vec<OldMarks> {
    let marks = serde_json::json!([{
        "content": Digest::of(&reader.texts[0]), "label": label, "relevant": true, "read_at": 5.0,
        "accepted": [[4, 9]], "rejected": [[10, 13]], "complete": true,
    }]);
    serde_json::from_value(marks).unwrap()
}

#[test]
fn version_1_marks_join_their_label_s_topic_once() {
    let mut reader = Reader::new(Unit::Document, &["She walks far"]);
    let old = old_marks(&reader, "Gait");
    reader.log.extend(migrate(&reader.log, old.clone()).events);
    let marks = reader.marks_in(Topic::of_set(&reader.log, &trained_on("model", &["Gait"]), 0).id, 0);
    assert_eq!((&marks.accepted[..], &marks.rejected[..]), (&[reader.range("walks")][..], &[reader.range("far")][..]));
    assert!(marks.is_complete(Extent::Document));
    assert_eq!(marks.verdict(Extent::Document).map(|verdict| verdict.given.at), Some(5));
    assert_eq!(migrate(&reader.log, old), Default::default());
}

#[test]
fn version_1_marks_with_no_label_wait_for_one_answer() {
    let mut reader = Reader::new(Unit::Document, &["She walks far"]);
    let old = old_marks(&reader, "relevant");
    let migrated = migrate(&reader.log, old.clone());
    assert_eq!((migrated.events.len(), &migrated.ambiguous), (0, &old));
    reader.log.extend(into_topic(&reader.log, &old, &Topic::new(TOPIC, "Walking", Unit::Document)));
    assert_eq!(reader.spans(), ["walks"]);
    assert_eq!(migrate(&reader.log, old), Default::default());
}
