//! Splits labelled documents into folds or a dev part, keeping each group on one side.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use fastrand::Rng;

use crate::recipe::Recipe;
use crate::{Error, Result};
use hare_core::corpus::Document;
use hare_core::corpus::gold::LabelFilter;
use hare_core::corpus::grouping::{self, Grouping};
use hare_core::corpus::metadata::value_key;
use hare_core::scores::set::Mode;
use hare_core::seeded::shuffle;

/// The labelled documents of a run.
#[derive(Clone, Default)]
pub struct Corpus<'a> {
    pub documents: Vec<&'a Document>,
    /// If there are none, some of `documents` are held out.
    pub dev: Vec<&'a Document>,
    /// The column that was chosen for [`Grouping`].
    pub group_by: Option<&'a str>,
}

pub struct Split<'a> {
    pub training: Vec<&'a Document>,
    pub dev: Vec<&'a Document>,
}

type Group<'a> = Vec<&'a Document>;

impl<'a> Corpus<'a> {
    pub fn new(documents: &'a [Document], dev: &'a [Document], group_by: Option<&'a str>) -> Self {
        Self { documents: documents.iter().collect(), dev: dev.iter().collect(), group_by }
    }

    /// The column whose documents stay together.
    pub fn column(&self) -> Option<String> {
        grouping::column(&self.documents, self.group_by)
    }

    /// For each dev document, whether training has its text or its group.
    pub fn leaks(&self) -> Vec<bool> {
        let column = self.column();
        let group = |document: &&Document| Some(value_key(&document.column(column.as_ref()?)?));
        let text = |document: &&Document| grouping::wording(document);
        let groups: HashSet<String> = self.documents.iter().filter_map(group).collect();
        let texts: HashSet<String> = self.documents.iter().filter_map(text).collect();
        let is_leaked = |document| {
            group(document).is_some_and(|own| groups.contains(&own))
                || text(document).is_some_and(|own| texts.contains(&own))
        };
        self.dev.iter().map(is_leaked).collect()
    }

    pub fn grouping(&self) -> Result<Grouping> {
        let grouping = Grouping::new(&self.documents, self.group_by).map_err(|cause| Error::Grouping(cause.into()))?;
        Ok(grouping.with_near_copies(&self.documents))
    }

    fn shuffled_groups(&self, seed: u64) -> Result<Vec<Vec<usize>>> {
        let mut groups = self.grouping()?.groups;
        shuffle(&mut Rng::with_seed(seed), &mut groups);
        Ok(groups)
    }

    /// Each document's fold. Folds are as even as the groups allow.
    pub fn assign_folds(&self, folds: usize, seed: u64) -> Result<Vec<usize>> {
        let mut groups = self.shuffled_groups(seed)?;
        if groups.len() < folds {
            return Err(Error::TooFewForFolds { folds, groups: groups.len() });
        }
        groups.sort_by_key(|group| Reverse(group.len()));
        let mut sizes = vec![0; folds];
        let mut fold_of = vec![0; self.documents.len()];
        for group in groups {
            let smallest = (0..folds).min_by_key(|&fold| sizes[fold]).unwrap_or(0);
            sizes[smallest] += group.len();
            for document in group {
                fold_of[document] = smallest;
            }
        }
        Ok(fold_of)
    }

    pub fn without_fold(&self, fold_of: &[usize], fold: usize) -> Self {
        let others = self.documents.iter().zip(fold_of).filter(|&(_, &own)| own != fold);
        Self { documents: others.map(|(&document, _)| document).collect(), ..self.clone() }
    }

    /// Training and dev documents: those given, or else a part held out.
    pub fn split(&self, recipe: &Recipe) -> Result<Split<'a>> {
        if self.dev.is_empty() {
            return self.hold_out(recipe);
        }
        Ok(Split { training: self.documents.clone(), dev: self.dev.clone() })
    }

    /// Where two groups have gold spans, each side gets one. So it is with text that is not relevant.
    fn hold_out(&self, recipe: &Recipe) -> Result<Split<'a>> {
        let members = |group: Vec<usize>| group.into_iter().map(|at| self.documents[at]).collect();
        let mut groups: Vec<Group> = self.shuffled_groups(recipe.seed)?.into_iter().map(members).collect();
        if groups.len() < 2 {
            return Err(Error::TooFewToHoldOut);
        }
        // A group that is most of the corpus belongs in training.
        groups.sort_by_key(|group| 2 * group.len() > self.documents.len());
        put_spans_at_both_ends(&mut groups);
        let wanted = (self.documents.len() as f64 * recipe.dev_fraction).round() as usize;
        let mut dev_groups = 1;
        let mut dev_documents = groups[0].len();
        while dev_documents < wanted && dev_groups + 1 < groups.len() {
            dev_documents += groups[dev_groups].len();
            dev_groups += 1;
        }
        let mut training = groups.split_off(dev_groups);
        let mut dev = groups;
        let any_label = recipe.labels.is_empty();
        share_irrelevant_text(&mut training, &mut dev, &LabelFilter { labels: recipe.labels.clone(), any_label });
        if recipe.mode == Mode::Multilabel {
            keep_reviews_learnable(&mut training, &mut dev);
        }
        Ok(Split { training: training.concat(), dev: dev.concat() })
    }
}

fn put_spans_at_both_ends(groups: &mut [Group]) {
    let has_spans = |group: &Group| {
        let mut gold = group.iter().flat_map(|document| &document.gold);
        gold.any(|gold| gold.counted_spans().next().is_some())
    };
    let Some(first) = groups.iter().position(has_spans) else { return };
    let last = groups.iter().rposition(has_spans).unwrap_or(first);
    groups.swap(last, groups.len() - 1);
    if first != last {
        groups.swap(first, 0);
    }
}

/// A review that mostly accepted leaves few documents with irrelevant text, and chance may put them on one side.
/// Dev's first group and training's last hold those sides' spans, and stay.
fn share_irrelevant_text<'a>(training: &mut Vec<Group<'a>>, dev: &mut Vec<Group<'a>>, topic: &LabelFilter) {
    let has_irrelevant = |group: &Group| has_token(group, topic, false);
    let first = |side: &[Group]| side.iter().position(has_irrelevant);
    let last = |side: &[Group]| side.iter().rposition(has_irrelevant);
    match (first(training), last(dev)) {
        (Some(spare), None) if last(training) != Some(spare) => dev.push(training.remove(spare)),
        (None, Some(spare)) if first(dev) != Some(spare) => training.push(dev.remove(spare)),
        _ => {}
    }
}

/// Dev must not take the only yes, or the only no, of a label that was reviewed by itself.
fn keep_reviews_learnable<'a>(training: &mut Vec<Group<'a>>, dev: &mut Vec<Group<'a>>) {
    let golds = training.iter().chain(dev.iter()).flatten().flat_map(|&document| &document.gold);
    let labels: BTreeSet<&String> = golds.flat_map(|gold| gold.coverage.labels()).collect();
    for (label, relevant) in labels.iter().flat_map(|label| [(label, true), (label, false)]) {
        let has = |group: &Group| has_token(group, &LabelFilter::only(label), relevant);
        if training.iter().any(has) {
            continue;
        }
        let Some(needed) = dev.iter().position(has) else { continue };
        training.push(dev.remove(needed));
        // Dev needs a yes and a no too, so it gets one of another label that training can spare.
        let mut spares = labels.iter().filter_map(|other| {
            let has = |group: &Group| has_token(group, &LabelFilter::only(other), relevant);
            training.iter().position(has).filter(|&first| training.iter().rposition(has) != Some(first))
        });
        if let Some(spare) = spares.next() {
            dev.push(training.remove(spare));
        }
    }
}

/// Whether any token was reviewed for `topic`, and found to be as `relevant` says.
fn has_token(group: &Group, topic: &LabelFilter, relevant: bool) -> bool {
    group.iter().any(|document| {
        let tokens = document.tokens();
        let gold = document.gold.as_ref().and_then(|gold| gold.on_tokens(&tokens, topic));
        gold.is_some_and(|gold| (0..tokens.len()).any(|token| gold.get(token) == Some(relevant)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::Preset;
    use crate::tests::labelled;
    use hare_core::corpus::gold::{Gold, Span};

    #[test]
    fn a_patient_stays_in_one_fold_and_on_one_side() {
        let note = |at: usize| Document {
            meta: [("patient".to_owned(), (at % 7).into())].into(),
            ..Document::new(at.to_string(), "")
        };
        let notes: Vec<Document> = (0..30).map(note).collect();
        let corpus = Corpus::new(&notes, &[], Some("patient"));
        let folds = corpus.assign_folds(3, 1).unwrap();
        assert!((7..30).all(|at| folds[at] == folds[at - 7]));
        assert!((0..3).all(|fold| folds.contains(&fold)));

        let recipe = Recipe { dev_fraction: 0.2, ..Recipe::new(Preset::Fast, None) };
        let Split { training, dev } = corpus.split(&recipe).unwrap();
        assert_eq!(training.len() + dev.len(), 30);
        assert!(dev.len() >= 6);
        assert!(dev.iter().all(|held| training.iter().all(|other| held.meta != other.meta)));

        let by_ward = Corpus::new(&notes, &[], Some("ward")).assign_folds(3, 1);
        assert!(by_ward.unwrap_err().to_string().contains("no \"ward\""));
    }

    #[test]
    fn training_keeps_the_only_yes_and_the_only_no_of_a_small_review() {
        let review = |label: &str, day: usize, is_relevant: bool| {
            let spans = Vec::from_iter(is_relevant.then(|| Span::new((0, 3).into(), label)));
            let gold = Gold::reviewed_for(&[label.to_owned()], spans, None);
            Document { gold: Some(gold), ..Document::new("", format!("{label}{day}")) }
        };
        let mut notes: Vec<Document> = (0..10).map(|day| review("Gait", day, day < 5)).collect();
        notes.extend([review("Pain", 0, true), review("Pain", 1, false)]);
        for seed in 0..200 {
            let recipe = Recipe { seed, mode: Mode::Multilabel, ..Recipe::new(Preset::Fast, None) };
            let Split { training, dev } = Corpus::new(&notes, &[], None).split(&recipe).unwrap();
            assert_eq!(training.iter().filter(|note| note.text.starts_with("Pain")).count(), 2, "seed {seed}");
            for relevant in [true, false] {
                assert!(has_token(&dev, &LabelFilter::only("Gait"), relevant), "seed {seed}");
            }
        }
    }

    #[test]
    fn both_sides_get_one_of_two_rejected_documents() {
        let mut notes: Vec<Document> = (0..20).map(|day| labelled(&format!("[walks{day}]"))).collect();
        notes.extend([labelled("rests"), labelled("sleeps")]);
        for seed in 0..200 {
            let recipe = Recipe { seed, dev_fraction: 0.3, ..Recipe::new(Preset::Fast, None) };
            let Split { training, dev } = Corpus::new(&notes, &[], None).split(&recipe).unwrap();
            for side in [training, dev] {
                let rejected = side.iter().filter(|note| !note.text.starts_with("walks")).count();
                assert!(rejected == 1 && side.len() > 1, "seed {seed}");
            }
        }
    }
}
