//! What was recognised on each scanned page, so that none is recognised twice. It is sealed under a key that only its
//! file gives.

use crate::web::review::Storage;
use hare_core::ids::Digest;
use hare_review::vault::Key;

/// A file's source key, and a page of it.
pub type Scan = (Digest, u32);

#[derive(Clone, Copy)]
pub struct Transcripts(pub Storage);

fn key_of((source, page): Scan) -> Key {
    Key::derived("recognised page", format!("{source} {page}"))
}

fn row_name(key: &Key) -> String {
    format!("r/{}", key.name())
}

impl Transcripts {
    /// With a `language`, only one that was made in that will do.
    pub async fn find(self, scan: Scan, language: Option<Digest>) -> Option<String> {
        self.0.until_ready().await;
        let key = key_of(scan);
        let row = String::from_utf8(key.open(&self.0.get(&row_name(&key)).await?)?).ok()?;
        let (own, transcript) = row.split_once(' ')?;
        language.is_none_or(|language| own.parse() == Ok(language)).then(|| transcript.to_owned())
    }

    /// `language` is `None` for the one that came with the page.
    pub fn keep(self, scan: Scan, language: Option<Digest>, transcript: &str) {
        let key = key_of(scan);
        let language = language.map(String::from).unwrap_or_default();
        self.0.put(vec![(row_name(&key), key.seal(format!("{language} {transcript}").as_bytes()))], None);
    }
}
