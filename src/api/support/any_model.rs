//! What a command's MODEL names: a folder that HARE trained, a checkpoint, or a list of terms.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{inputs, keyword, model_folder, progress};
use hare_core::report::wording::counted;
use hare_core::scores::set::RELEVANT;
use hare_core::terms::TermList;
use hare_formats::input::file::File;
use hare_formats::input::notices::Notices;
use hare_formats::terms;
use hare_model::Progress;
use hare_model::encoder::classifier::TokenClassifier;
use hare_model::encoder::hub;
use hare_model::model::Model;
use hare_model::spec::Precision;
use hare_model::storage::DESCRIPTION;

#[derive(clap::Args)]
pub struct ModelArgs {
    /// A model's folder, a token-classification checkpoint by hub name or folder, or a file of terms
    pub model: PathBuf,
    /// Where the model's encoder or vectors are now, if they have moved
    #[arg(long, visible_alias = "vectors", value_name = "HUB_NAME|PATH")]
    pub encoder: Option<String>,
    /// The encoder's precision; int8 is faster, for a small loss [default: as in training]
    #[arg(long, ignore_case = true, value_parser = keyword::<Precision>())]
    pub precision: Option<Precision>,
}

enum Kind {
    Tagger,
    Checkpoint,
    Terms,
}

/// A mistyped path must not go to the hub, so a name there has an owner that is no folder here.
fn is_on_hub(path: &Path) -> bool {
    let parsed = path.to_str().and_then(hub::parse_name);
    let owner = parsed.and_then(|(name, _)| name.split_once('/'));
    owner.is_some_and(|(owner, _)| !Path::new(owner).exists()) && !terms::is_named_as_list(&inputs::named_file(path))
}

fn kind_of(path: &Path) -> Result<Kind> {
    let is_checkpoint = path.join("config.json").is_file() && !path.join(DESCRIPTION).exists();
    if is_checkpoint || is_on_hub(path) {
        Ok(Kind::Checkpoint)
    } else if terms::is_named_as_list(&inputs::named_file(path)) && !path.is_dir() {
        Ok(Kind::Terms)
    } else if path.is_file() {
        bail!("{} is not a model: give a model's folder, or a list of terms as .txt, .csv or .tsv", path.display())
    } else {
        Ok(Kind::Tagger)
    }
}

/// What is read of the model at `path`.
pub fn files(path: &Path) -> Vec<PathBuf> {
    match kind_of(path) {
        Ok(Kind::Tagger) => model_folder::files(path).into(),
        Ok(Kind::Checkpoint) => {
            inputs::files_under(path).unwrap_or_default().into_iter().map(|file| file.path.into()).collect()
        }
        _ => vec![path.to_owned()],
    }
}

pub fn term_list(file: &File, encoding: Option<&str>) -> Result<TermList> {
    let notices = Notices::default();
    let list = terms::read(file, encoding, &notices)?;
    progress::report(&notices);
    if let Some((first, label)) = list.entries().next() {
        let label = if label == RELEVANT { String::new() } else { format!(", with the label {label:?}") };
        progress::say(format_args!("Read {}. The first is {first:?}{label}.", counted(list.entries().count(), "term")));
    }
    Ok(list)
}

fn of_terms(path: &Path, encoding: Option<&str>) -> Result<Model> {
    let file = inputs::existing_file(path)?;
    Ok(Model::of_terms(term_list(&file, encoding)?, file.title()))
}

/// One that can run in a page. Any other is refused before its encoder is fetched.
pub fn portable(path: &Path, encoding: Option<&str>) -> Result<Model> {
    match kind_of(path)? {
        Kind::Tagger => Ok(model_folder::load_portable(path)?.into()),
        Kind::Checkpoint => bail!(
            "a checkpoint cannot run in a page; export the scores that `hare predict` makes with it, \
            or train a model with the fast or the distilled preset"
        ),
        Kind::Terms => of_terms(path, encoding),
    }
}

impl ModelArgs {
    pub fn files(&self) -> Vec<PathBuf> {
        files(&self.model).into_iter().chain(self.encoder.iter().map(PathBuf::from)).collect()
    }

    /// `encoding` is that of a list of terms.
    pub fn load(&self, encoding: Option<&str>, progress: &dyn Progress) -> Result<Model> {
        let Self { model, encoder, precision } = self;
        match kind_of(model)? {
            Kind::Tagger => Ok(model_folder::load_tagger(model, encoder.as_deref(), *precision, progress)?.into()),
            Kind::Checkpoint => {
                progress::no_effect([("--encoder", encoder.is_some())], "on a checkpoint, which holds its own");
                let name = model.to_string_lossy();
                Ok(Model::Checkpoint(Box::new(TokenClassifier::load(&name, precision.unwrap_or_default(), progress)?)))
            }
            Kind::Terms => {
                let flags = [("--encoder", encoder.is_some()), ("--precision", precision.is_some())];
                progress::no_effect(flags, "on a list of terms");
                of_terms(model, encoding)
            }
        }
    }
}
