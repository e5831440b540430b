//! An evaluation cut into sentences, for reading, and as an ordinary annotation set.

use super::Scenario;
use super::bundle::{Bundle, Judged, TaskFile};
use super::matching::MatchKind;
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
    pub verdict: MatchKind,
    pub confidence: Score,
}

/// One line of a topic's text.
#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    pub id: String,
    pub text: String,
    /// Gold's, then the submission's.
    pub marks: [Vec<Mark>; 2],
}

impl Sentence {
    pub fn words(&self, range: CharRange) -> &str {
        TextIndex::new(&self.text).slice(range)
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
            sentence: Sentence { id, text: text.trim_end().to_owned(), marks: Default::default() },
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

/// Empty where the topic's text is not known. A mark belongs to the line on which it starts.
pub fn sentences(judged: &Judged) -> Vec<Sentence> {
    let mut lines = lines(judged.topic);
    let sides = [Side::new(&judged.topic.gold), Side::new(&judged.submitted)];
    for (position, item) in judged.items.iter().enumerate().filter(|(_, item)| item.subtask != 'B') {
        // A phrase's class is judged right after the phrase.
        let has_wrong_class = judged.items.get(position + 1).is_some_and(|next| next.verdict == MatchKind::Incorrect);
        let verdict = if has_wrong_class { MatchKind::Incorrect } else { item.verdict };
        for (which, index) in [item.gold, item.submitted].into_iter().enumerate() {
            let side = &sides[which];
            let Some(index) = index else { continue };
            let Some(ends) = side.ends(item.subtask, index) else { continue };
            let number = lines.partition_point(|line| line.range.end <= ends[0].start);
            let Some(line) = lines.get_mut(number) else { continue };
            let mark = Mark {
                ends: ends.map(|range| line.within(range)),
                is_relation: item.subtask == 'C',
                label: side.label(item.subtask, index).to_owned(),
                verdict,
                confidence: side.confidence(item.subtask, index),
            };
            line.sentence.marks[which].push(mark);
        }
    }
    lines.into_iter().map(|line| line.sentence).filter(|sentence| !sentence.text.is_empty()).collect()
}

fn phrases(marks: Vec<Mark>) -> impl Iterator<Item = Mark> {
    marks.into_iter().filter(|mark| !mark.is_relation && !mark.ends[0].is_empty())
}

fn scored(sentence: Sentence, set: &SetInfo) -> ScoredDocument {
    let [gold, submitted] = sentence.marks;
    let spans = phrases(gold).map(|mark| Span::new(mark.ends[0], mark.label)).collect();
    let predicted = |mark: Mark| Predicted { range: mark.ends[0], label: mark.label, score: mark.confidence };
    let predicted: Vec<Predicted> = phrases(submitted).map(predicted).collect();
    let gold = Some(Gold { spans, ..Gold::default() });
    let document = Document { gold, ..Document::new(sentence.id, sentence.text) };
    ScoredDocument { annotations: vec![Some(annotation(&document, &predicted, set))], ..document.into() }
}

/// The first scenario's key phrases, with a document per sentence.
pub fn as_scores(bundle: &Bundle) -> Scores {
    let provenance = [("made from".to_owned(), "an eHealth-KD submission, scenario 1".to_owned())].into();
    let set = SetInfo { provenance, ..SetInfo::binary("key phrases") };
    let topics = bundle.judge(Scenario::Phrases, Score::ZERO);
    let documents = topics.iter().flat_map(sentences).map(|sentence| scored(sentence, &set)).collect();
    Scores { sets: vec![set], documents }
}
