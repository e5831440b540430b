//! Reviewed documents as one file to download.

use super::zipped;
use crate::input::notices::Notices;
use crate::records::jsonl;
use crate::records::jsonl::Layout;
use crate::records::label_studio;
use crate::standoff::brat;
use hare_core::corpus::Document;

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub enum Target {
    Jsonl,
    Brat,
    LabelStudio,
}

/// A topic's name as part of a file's name.
pub fn slug(topic: &str) -> String {
    let words = topic.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.flat_map(|word| std::iter::once('-').chain(word.chars())).take(60).collect()
}

/// The file's name and content.
pub fn write(documents: &[Document], topic: &str, target: Target, notices: &Notices) -> (String, Vec<u8>) {
    let stem = format!("corrections{}", slug(topic));
    match target {
        Target::Jsonl => (
            format!("{stem}.jsonl"),
            documents.iter().flat_map(|document| jsonl::line(document, Layout::Hare, notices).into_bytes()).collect(),
        ),
        Target::LabelStudio => {
            let tasks: serde_json::Value =
                documents.iter().map(|document| label_studio::task(document, None, notices)).collect();
            (format!("{stem}.json"), tasks.to_string().into_bytes())
        }
        Target::Brat => {
            let mut writer = brat::Writer::default();
            let mut files: Vec<_> = documents.iter().flat_map(|document| writer.files(document, notices)).collect();
            files.extend(writer.configuration_files());
            (format!("{stem}-brat.zip"), zipped(files))
        }
    }
}
