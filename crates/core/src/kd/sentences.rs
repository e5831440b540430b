//! An evaluation cut into sentences, for reading, and as an ordinary annotation set.

use super::Scenario;
use super::bundle::{Bundle, Judged, TaskFile};
use super::matching::{Item, MatchKind};
use super::side::Side;
use crate::analysis::predicted::{Predicted, annotation};
use crate::corpus::Document;
use crate::corpus::gold::{Gold, Span};
use crate::corpus::offsets::{CharRange, TextIndex, char_count};
use crate::scores::score::Score;
use crate::scores::set::SetInfo;
use crate::scores::{ScoredDocument, Scores};

/// A phrase, or a relation between two, with offsets within its sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub ends: [CharRange; 2],
    pub is_relation: bool,
    pub label: String,
    /// Empty if it is right. A phrase can be both partial and of an incorrect class.
    pub errors: Vec<MatchKind>,
    pub confidence: Score,
    /// A relation's target, if that is in another sentence. Its end here is then the nearer edge.
    pub elsewhere: Option<Elsewhere>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Elsewhere {
    /// The sentence's id.
    pub sentence: String,
    pub words: String,
}

/// One line of a topic's text.
#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    pub id: String,
    pub text: String,
    pub gold: Vec<Mark>,
    pub submitted: Vec<Mark>,
}

impl Sentence {
    pub fn words(&self, range: CharRange) -> &str {
        TextIndex::new(&self.text).slice(range)
    }

    /// Each wrong mark once. One that pairs two phrases is told from gold's side.
    pub fn wrong_marks(&self) -> impl Iterator<Item = &Mark> {
        let spurious = self.submitted.iter().filter(|mark| mark.errors == [MatchKind::Spurious]);
        self.gold.iter().filter(|mark| !mark.errors.is_empty()).chain(spurious)
    }

    pub fn count(&self, error: MatchKind) -> usize {
        self.wrong_marks().filter(|mark| mark.errors.contains(&error)).count()
    }
}

struct Line {
    /// In the topic's text, with its line end.
    range: CharRange,
    sentence: Sentence,
}

fn lines(topic: &TaskFile) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut start = 0;
    for (text, number) in topic.text.as_deref().unwrap_or("").split_inclusive('\n').zip(1..) {
        let range = CharRange::new(start, start + char_count(text));
        let id = format!("{}:{number}", topic.name);
        lines.push(Line {
            range,
            sentence: Sentence { id, text: text.trim_end().to_owned(), gold: Vec::new(), submitted: Vec::new() },
        });
        start = range.end;
    }
    lines
}

impl Line {
    /// A range of the topic's text as one of the sentence, cut to fit.
    fn within(&self, range: CharRange) -> CharRange {
        let length = char_count(&self.sentence.text);
        let offset = |offset: u32| offset.saturating_sub(self.range.start).min(length);
        CharRange::new(offset(range.start), offset(range.end))
    }
}

/// The index of the line on which a range starts. It is past the last if the text is too short.
fn line_of(lines: &[Line], range: CharRange) -> usize {
    lines.partition_point(|line| line.range.end <= range.start)
}

/// A mark, and the index of the line on which it starts.
fn mark(lines: &[Line], side: &Side, subtask: char, index: usize, errors: &[MatchKind]) -> Option<(usize, Mark)> {
    let [from, to] = side.ends(subtask, index)?;
    let own = line_of(lines, from);
    let line = lines.get(own)?;
    let target = line_of(lines, to);
    let target_line = if target == own { None } else { lines.get(target) };
    let mark = Mark {
        ends: [line.within(from), line.within(to)],
        is_relation: subtask == 'C',
        label: side.label(subtask, index).to_owned(),
        errors: errors.to_vec(),
        confidence: side.confidence(subtask, index),
        elsewhere: target_line.map(|other| Elsewhere {
            sentence: other.sentence.id.clone(),
            words: other.sentence.words(other.within(to)).to_owned(),
        }),
    };
    Some((own, mark))
}

fn of_topic(judged: &Judged, has_submission: bool) -> Vec<Sentence> {
    let mut lines = lines(judged.topic);
    let gold = Side::new(&judged.topic.gold);
    let submitted = Side::new(&judged.submitted);
    // A phrase's class is judged right after the phrase, and the two make one mark.
    for items in judged.items.chunk_by(|_, next| next.subtask == 'B') {
        let Item { subtask, gold: in_gold, submitted: in_submission, .. } = items[0];
        let mut errors: Vec<MatchKind> = items.iter().map(|item| item.verdict).collect();
        errors.retain(|&verdict| has_submission && verdict != MatchKind::Correct);
        if let Some((line, mark)) = in_gold.and_then(|index| mark(&lines, &gold, subtask, index, &errors)) {
            lines[line].sentence.gold.push(mark);
        }
        if let Some((line, mark)) = in_submission.and_then(|index| mark(&lines, &submitted, subtask, index, &errors)) {
            lines[line].sentence.submitted.push(mark);
        }
    }
    lines.into_iter().map(|line| line.sentence).filter(|sentence| !sentence.text.is_empty()).collect()
}

/// Of the topics whose text is known. Gold alone has no errors.
pub fn sentences(bundle: &Bundle, scenario: Scenario, threshold: Score) -> Vec<Sentence> {
    let topics = bundle.judge(scenario, threshold);
    topics.iter().flat_map(|judged| of_topic(judged, bundle.submission.is_some())).collect()
}

fn phrases(marks: Vec<Mark>) -> impl Iterator<Item = Mark> {
    marks.into_iter().filter(|mark| !mark.is_relation && !mark.ends[0].is_empty())
}

fn scored(sentence: Sentence, set: &SetInfo) -> ScoredDocument {
    let spans = phrases(sentence.gold).map(|mark| Span::new(mark.ends[0], mark.label)).collect();
    let predicted = |mark: Mark| Predicted { range: mark.ends[0], label: mark.label, score: mark.confidence };
    let predicted: Vec<Predicted> = phrases(sentence.submitted).map(predicted).collect();
    let gold = Some(Gold { spans, ..Gold::default() });
    let document = Document { gold, ..Document::new(sentence.id, sentence.text) };
    ScoredDocument { annotations: vec![Some(annotation(&document, &predicted, set))], ..document.into() }
}

/// The first scenario's key phrases, with a document per sentence. Gold alone gives no set.
pub fn as_scores(bundle: &Bundle) -> Scores {
    let provenance = [("made from".to_owned(), "an eHealth-KD submission, scenario 1".to_owned())].into();
    let set = SetInfo { provenance, ..SetInfo::binary("key phrases") };
    let all = sentences(bundle, Scenario::Phrases, Score::ZERO);
    let mut documents: Vec<ScoredDocument> = all.into_iter().map(|sentence| scored(sentence, &set)).collect();
    if bundle.submission.is_some() {
        return Scores { sets: vec![set], documents };
    }
    for scored in &mut documents {
        scored.annotations.clear();
    }
    Scores { sets: Vec::new(), documents }
}

/// The same for submissions against one gold. Where there are several, each set has its submission's name.
pub fn all_as_scores(bundles: &[Bundle]) -> Scores {
    if let [only] = bundles {
        return as_scores(only);
    }
    let mut all = Scores::default();
    for bundle in bundles {
        let Scores { sets, documents } = as_scores(bundle);
        let named = |set| SetInfo { name: bundle.submission.clone().unwrap_or_default(), ..set };
        all.sets.extend(sets.into_iter().map(named));
        if all.documents.is_empty() {
            all.documents = documents;
        } else {
            all.documents.iter_mut().zip(documents).for_each(|(kept, new)| kept.annotations.extend(new.annotations));
        }
    }
    all
}
