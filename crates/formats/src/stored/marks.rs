//! The marks file. Versions 2 and 3 are a review's events, and version 1 is each document's marks.
//!
//! All hold offsets and digests, and never a document's text.

use serde::Deserialize;

use super::{events, project, topics};
use crate::input::error::ReadError;
use crate::input::file::File;
use crate::records::json::parse;
use hare_core::scores::stored::Stamp;
use hare_review::event::Event;
use hare_review::migration::{OldMarks, StoredMarks};

const FORMAT: &str = "hare-marks";
const VERSION: u32 = 3;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Deserialize)]
struct Version1 {
    marks: Vec<OldMarks>,
}

#[derive(Deserialize)]
struct Logged {
    events: Vec<Event>,
}

pub fn is_marks(file: &File) -> bool {
    let names_format = |head: &str| head.split('"').take(8).any(|part| part == FORMAT || part == topics::FORMAT);
    file.read().is_ok_and(|text| text.head.trim_start().starts_with('{') && names_format(&text.head))
}

pub fn write(events: &[Event]) -> String {
    of_lines(&events::lines(events))
}

/// The file of events that are JSON already.
pub fn of_lines(lines: &[String]) -> String {
    format!("{{\"format\":\"{FORMAT}\",\"version\":{VERSION},\"events\":[\n{}\n]}}\n", lines.join(",\n"))
}

/// A project gives its events too, and a file of topics its topics.
pub fn read(file: &File) -> Result<StoredMarks, ReadError> {
    if project::is_project(file) && !is_marks(file) {
        return Ok(StoredMarks::Events(project::read_review(file)?.events));
    }
    // A file that cannot be opened at all has its own error.
    file.bytes()?;
    let explained = |error| if is_marks(file) { error } else { file.whole().error("this is not a file of marks") };
    let json = file.read().and_then(|text| text.into_string()).map_err(explained)?;
    let stamp = parse::<Stamp>(&json, file, 1).map_err(explained)?;
    if topics::are_in(&json) {
        return topics::read(&json, file, &stamp).map(StoredMarks::Topics);
    }
    stamp.check(FORMAT, VERSION).map_err(|cause| file.line(1).error(cause))?;
    match parse::<Versioned>(&json, file, 1)?.version {
        1 => Ok(StoredMarks::Version1(parse::<Version1>(&json, file, 1)?.marks)),
        _ => Ok(StoredMarks::Events(parse::<Logged>(&json, file, 1)?.events)),
    }
}

#[cfg(test)]
mod tests {
    use hare_core::corpus::offsets::CharRange;
    use hare_core::ids::Digest;
    use hare_review::event::Extent;
    use hare_review::log::Log;
    use hare_review::marks::Marks;
    use hare_review::migration::migrate;
    use hare_review::topic::Topic;

    use super::*;

    const VERSION_1: &str = include_str!("../../../../tests/fixtures/v1/marks.json");
    const VERSION_2: &str = include_str!("../../../../tests/fixtures/v2/marks.json");
    const TEXT: &str = "Walks far. Sits. Rests.";

    fn read_text(json: &str) -> Result<StoredMarks, ReadError> {
        read(&File::in_memory("marks.json", json.as_bytes()))
    }

    fn check(log: &Log) {
        let topic = Topic::named(log, "Mobility").unwrap();
        let marks = Marks::of(log.decisions_on(topic.id, Digest::of(TEXT)), TEXT);
        assert_eq!(topic.labels(), ["Mobility"]);
        assert_eq!(marks.accepted, [CharRange::new(0, 9)]);
        assert_eq!(marks.rejected, [CharRange::new(11, 15)]);
        let verdict = marks.verdict(Extent::Document).unwrap();
        assert_eq!((verdict.relevant, verdict.given.at), (true, 1_798_236_000_000));
    }

    #[test]
    fn version_1_opens_whole() {
        let Ok(StoredMarks::Version1(marks)) = read_text(VERSION_1) else { panic!("not read as version 1") };
        check(&migrate(&Log::default(), marks).events.into_iter().collect());
    }

    #[test]
    fn version_2_opens_whole() {
        let Ok(StoredMarks::Events(events)) = read_text(VERSION_2) else { panic!("not read as version 2") };
        assert_eq!(write(&events), VERSION_2.replace("\"version\":2", "\"version\":3"));
        check(&events.into_iter().collect());
    }

    #[test]
    fn other_files_are_refused_for_what_they_are() {
        let refusal = |json: &str| read_text(json).unwrap_err().to_string();
        assert!(refusal(&VERSION_2.replace("\"version\":2", "\"version\":4")).contains("upgrade HARE"));
        assert!(refusal(&VERSION_2[..300]).contains("cut off"));
        assert!(refusal("id,text\n1,a\n").contains("not a file of marks"));
    }
}
