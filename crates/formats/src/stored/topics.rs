//! The file of topics, to use on another pile. It holds their names, words and aims, and no marks.

use hare_core::scores::stored::Stamp;
use hare_review::plan::TopicPlan;
use serde::{Deserialize, Serialize};

use crate::input::error::ReadError;
use crate::input::file::File;
use crate::records::json::parse;

pub(super) const FORMAT: &str = "hare-topics";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct StoredTopics {
    format: String,
    version: u32,
    #[serde(default)]
    topics: Vec<TopicPlan>,
}

pub(super) fn are_in(json: &str) -> bool {
    json.split('"').take(8).any(|part| part == FORMAT)
}

pub(super) fn read(json: &str, file: &File, stamp: &Stamp) -> Result<Vec<TopicPlan>, ReadError> {
    stamp.check(FORMAT, VERSION).map_err(|cause| file.line(1).error(cause))?;
    Ok(parse::<StoredTopics>(json, file, 1)?.topics)
}

pub fn write(topics: Vec<TopicPlan>) -> String {
    let stored = StoredTopics { format: FORMAT.to_owned(), version: VERSION, topics };
    serde_json::to_string_pretty(&stored).expect("plans are plain data") + "\n"
}

#[cfg(test)]
mod tests {
    use hare_review::migration::StoredMarks;

    use super::*;
    use crate::stored::marks;

    const VERSION_1: &str = include_str!("../../../../tests/fixtures/v3/topics.json");

    #[test]
    fn version_1_opens_whole_and_a_wrong_recall_is_refused_at_its_line() {
        let read = |json: &str| marks::read(&File::in_memory("topics.json", json.as_bytes()));
        let Ok(StoredMarks::Topics(plans)) = read(VERSION_1) else { panic!("not read as topics") };
        assert_eq!(write(plans), VERSION_1);
        let refusal = read(&VERSION_1.replace("90", "85")).unwrap_err().to_string();
        assert!(refusal.contains("line 12: the recall is 80, 90 or 95"), "{refusal}");
    }
}
