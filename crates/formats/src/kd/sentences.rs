//! An evaluation cut into sentences, for reading, and as an ordinary annotation set.

use crate::kd::bundle::{Bundle, Judged};
use crate::kd::report::Side;
use hare_core::analysis::predicted::Predicted;
use hare_core::analysis::predicted::annotation;
use hare_core::corpus::Document;
use hare_core::corpus::gold::{Gold, Span};
use hare_core::corpus::offsets::{CharRange, TextIndex, char_count};
use hare_core::kd::Scenario;
use hare_core::kd::matching::MatchKind;
use hare_core::scores::score::Score;
use hare_core::scores::set::SetInfo;
use hare_core::scores::{ScoredDocument, Scores};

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

/// Empty where the topic's text is not known. A mark belongs to the line on which it starts.
pub fn sentences(judged: &Judged) -> Vec<Sentence> {
    let (text, mut starts, mut all) = (judged.topic.text.as_deref().unwrap_or(""), vec![0], Vec::new());
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        starts.push(starts[number - 1] + char_count(line));
        all.push(Sentence {
            id: format!("{}:{number}", judged.topic.name),
            text: line.trim_end().to_owned(),
            marks: Default::default(),
        });
    }
    let sides = [Side::new(&judged.topic.gold), Side::new(&judged.submitted)];
    for (at, item) in judged.items.iter().enumerate().filter(|(_, item)| item.subtask != 'B') {
        // A phrase's class is judged right after the phrase.
        let wrong_class = judged.items.get(at + 1).is_some_and(|next| next.verdict == MatchKind::Incorrect);
        let (verdict, is_relation) =
            (if wrong_class { MatchKind::Incorrect } else { item.verdict }, item.subtask == 'C');
        for (which, index) in
            [item.gold, item.submitted].into_iter().enumerate().filter_map(|(which, index)| Some((which, index?)))
        {
            let (side, own) = (&sides[which], sides[which].annotations);
            let Some(ends) = side.ends(item.subtask, index) else { continue };
            let line = starts.partition_point(|&start| start <= ends[0].start) - 1;
            let Some(sentence) = all.get_mut(line) else { continue };
            let within = |offset: u32| offset.saturating_sub(starts[line]).min(char_count(&sentence.text));
            let ends = ends.map(|range| CharRange::new(within(range.start), within(range.end)));
            let confidence = if is_relation { own.relations[index].confidence } else { own.phrases[index].confidence };
            sentence.marks[which].push(Mark {
                ends,
                is_relation,
                label: side.label(item.subtask, index).to_owned(),
                verdict,
                confidence,
            });
        }
    }
    all.retain(|sentence| !sentence.text.is_empty());
    all
}

/// The first scenario's key phrases, with a document per sentence.
pub fn as_scores(bundle: &Bundle) -> Scores {
    let provenance = [("made from".to_owned(), "an eHealth-KD submission, scenario 1".to_owned())].into();
    let set = SetInfo { provenance, ..SetInfo::binary("key phrases") };
    let scored = |Sentence { id, text, marks }| {
        let [gold, submitted] =
            marks.map(|marks| marks.into_iter().filter(|mark| !mark.is_relation && !mark.ends[0].is_empty()));
        let gold = Gold { spans: gold.map(|mark| Span::new(mark.ends[0], mark.label)).collect(), ..Gold::default() };
        let predicted: Vec<_> = submitted
            .map(|mark| Predicted { range: mark.ends[0], label: mark.label, score: mark.confidence })
            .collect();
        let document = Document { gold: Some(gold), ..Document::new(id, text) };
        ScoredDocument { annotations: vec![Some(annotation(&document, &predicted, &set))], ..document.into() }
    };
    let documents = bundle.judge(Scenario::Phrases, Score::ZERO).iter().flat_map(sentences).map(scored).collect();
    Scores { sets: vec![set], documents }
}

impl Sentence {
    pub fn words(&self, range: CharRange) -> &str {
        TextIndex::new(&self.text).slice(range)
    }
}
