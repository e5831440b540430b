//! The tagger's errors in the command line's words, with the flag that mends each.

use anyhow::anyhow;

use hare_model::spec::Kind;
use hare_model::{Error, Part};

/// `None` for another kind of error, and for one whose own words will do.
pub fn reword(cause: &(dyn std::error::Error + 'static)) -> Option<String> {
    let error = cause.downcast_ref::<Error>().or_else(|| Some(&**cause.downcast_ref::<Box<Error>>()?))?;
    Some(match error {
        Error::KindNotAsked { origin, kind, asked } => {
            let hint = if asked == &[Kind::Elmo] { "; ELMo's folder holds options.json and its weights" } else { "" };
            format!("{origin:?} gives {kind} features, which --features leaves out{hint}")
        }
        Error::FastWithFeatures => "--preset fast uses no pretrained features; for those, use best or paper".to_owned(),
        Error::CannotFinetune => "--finetune needs --preset best and a BERT-family encoder".to_owned(),
        Error::CannotSample => "--negative-ratio and --positive-fraction belong to --preset paper".to_owned(),
        Error::NoUnlabelled => format!("{error}, which `hare train` takes as --unlabelled CORPUS"),
        Error::NothingRelevant(_) => format!("{error}; label more"),
        Error::NothingIrrelevant { part: Part::Training, .. } => format!(
            "{error}, so a model would mark every word. \
            Mark some passages or documents as not relevant, or add labelled documents with text outside their spans"
        ),
        Error::NothingIrrelevant { part: Part::Dev, .. } => {
            format!("{error}, so marking every word would look perfect. Mark more documents as not relevant")
        }
        Error::Diverged => format!("{error}; lower --learning-rate"),
        Error::NoExamples => format!("{error}; train it with --keep-examples"),
        Error::OtherWeights { .. } => format!("{error}; copy the whole folder again, or train again"),
        Error::NeedsPretrained { .. } => format!("{error}; if that has moved, pass --encoder or --vectors"),
        Error::NoElmoFolder => "ELMo needs --encoder FOLDER".to_owned(),
        Error::UnreadableElmoFolder { .. } => format!("ELMo needs --encoder FOLDER; {error}"),
        Error::NoLayers => "--layers must be at least 1".to_owned(),
        _ => return None,
    })
}

/// For a run that could have been given `--dev`, which one over folds cannot.
pub fn suggesting_dev(error: Error) -> anyhow::Error {
    match error {
        Error::TooFewToHoldOut => anyhow!("{error}; or pass --dev"),
        Error::NothingRelevant(_) => anyhow!("{error}; label more, or pass --dev"),
        other => other.into(),
    }
}
