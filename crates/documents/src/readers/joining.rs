//! Makes one text of a record's fields.

/// A title as the first paragraph of its text. Either may be missing.
pub fn titled(title: &str, text: &str) -> String {
    match (title.trim(), text.trim()) {
        ("", _) => text.to_owned(),
        (title, "") => title.to_owned(),
        (title, _) => format!("{title}\n\n{text}"),
    }
}

/// A paragraph for each answer that was given, under its question.
pub fn answers<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let given = pairs.filter(|(_, answer)| !answer.trim().is_empty());
    let paragraphs: Vec<String> = given.map(|(question, answer)| format!("{question}\n{}", answer.trim())).collect();
    paragraphs.join("\n\n")
}
