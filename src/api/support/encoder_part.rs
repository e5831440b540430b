//! `--encoder` for a page: the compact copy of a sentence encoder that it carries.

use anyhow::Result;
use hare_model::encoder::sentence_model::{SentenceModel, licence};

use super::lazy_part::LazyPart;
use super::progress::Bar;

/// The page asks for it by this name.
const NAME: &str = "hare-encoder.bin";

#[derive(clap::Args)]
pub struct PageEncoder {
    /// A sentence encoder by which the page finds by meaning too, such as sentence-transformers/all-MiniLM-L6-v2
    #[arg(long, value_name = "HUB_NAME|DIR")]
    pub encoder: Option<String>,
}

impl PageEncoder {
    /// None where no encoder was asked for.
    pub fn parts(&self) -> Result<Vec<LazyPart>> {
        let Some(name) = &self.encoder else { return Ok(Vec::new()) };
        let bar = Bar::new();
        let model = SentenceModel::load(name, &bar)?;
        let notice = format!(
            "The sentence encoder {}, which is the work of its makers. HARE has rounded its weights.\n\n{}",
            model.name,
            licence(name, &bar)?
        );
        Ok(vec![LazyPart::new(NAME, model.into_compact_bytes()?).with_notice(notice)])
    }
}
