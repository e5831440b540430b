//! How one file is to be read, where that differs from the files beside it. The page stores it.

use serde::{Deserialize, Deserializer, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choices {
    pub sheet: Option<String>,
    pub id_column: Option<String>,
    #[serde(alias = "text_column", deserialize_with = "one_or_several")]
    pub text_columns: Vec<String>,
    pub with_title: Option<bool>,
    /// For whoever prepares the file, which is UTF-8 from then on.
    pub encoding: Option<String>,
}

/// The first release stored one name, or null.
fn one_or_several<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Names {
        One(Option<String>),
        Several(Vec<String>),
    }
    Ok(match Names::deserialize(deserializer)? {
        Names::One(name) => name.into_iter().collect(),
        Names::Several(names) => names,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_first_release_stored_still_opens() {
        let stored = r#"{"sheet":null,"id_column":"","text_column":"story","with_title":true,"encoding":null}"#;
        let choices: Choices = serde_json::from_str(stored).unwrap();
        assert_eq!((&choices.text_columns[..], choices.with_title), (&["story".to_owned()][..], Some(true)));
        assert_eq!(serde_json::from_str::<Choices>(&serde_json::to_string(&choices).unwrap()).unwrap(), choices);
        let unchosen: Choices = serde_json::from_str(&stored.replace(r#""story""#, "null")).unwrap();
        assert!(unchosen.text_columns.is_empty());
    }
}
