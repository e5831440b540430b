//! The columns and encodings that were chosen for single files. Without them, the same folder would give other
//! documents on the next visit. Each is sealed under a key from its file's path, since no text is read yet.

use std::collections::BTreeMap;

use hare_core::ids::Digest;
use hare_formats::input::choices::Choices;
use hare_review::vault::Key;

use crate::web::browser::local_storage;

const SEALED: &str = "hare-choices";
/// Where an earlier HARE kept them readable, by the digest of the path.
const EARLIER: &str = "hare-answers";

#[derive(Default)]
pub struct RememberedChoices(BTreeMap<String, Vec<u8>>);

fn read<T: serde::de::DeserializeOwned>(name: &str) -> Option<T> {
    serde_json::from_str(&local_storage()?.get_item(name).ok()??).ok()
}

fn key_of(path: Digest) -> Key {
    Key::derived("choices", path.bytes())
}

impl RememberedChoices {
    pub fn load() -> Self {
        Self(read(SEALED).unwrap_or_default())
    }

    /// `None` where storage is refused.
    pub fn store(&self) -> Option<()> {
        if self.0.is_empty() {
            Some(())
        } else {
            local_storage()?.set_item(SEALED, &serde_json::to_string(&self.0).ok()?).ok()
        }
    }

    pub fn of(&self, path: &str) -> Option<Choices> {
        let key = (!self.0.is_empty()).then(|| key_of(Digest::of(path)))?;
        serde_json::from_slice(&key.open(self.0.get(&key.name())?)?).ok()
    }

    pub fn set(&mut self, path: &str, choices: &Choices) {
        self.seal(Digest::of(path), choices);
    }

    fn seal(&mut self, path: Digest, choices: &Choices) {
        let key = key_of(path);
        self.0.insert(key.name(), key.seal(&serde_json::to_vec(choices).unwrap_or_default()));
    }
}

pub fn seal_earlier() -> Option<()> {
    let earlier: BTreeMap<Digest, Choices> = read(EARLIER)?;
    let mut remembered = RememberedChoices::load();
    for (path, choices) in earlier {
        remembered.seal(path, &choices);
    }
    remembered.store()?;
    local_storage()?.remove_item(EARLIER).ok()
}

pub fn forget() {
    for name in [SEALED, EARLIER] {
        let _ = local_storage().map(|storage| storage.remove_item(name));
    }
}
