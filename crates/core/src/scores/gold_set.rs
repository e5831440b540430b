//! A corpus's gold in the form of a set, so that it can be ranked and read though nothing has scored it.

use super::packed::{Column, Tokens};
use super::score::Score;
use super::set::SetInfo;
use super::{Annotation, ScoredDocument};
use crate::corpus::Document;
use crate::corpus::bits::Bits;
use crate::corpus::tokens::{Breaks, overlapping};

pub fn info() -> SetInfo {
    let provenance = [("made from".to_owned(), "the gold spans themselves".to_owned())].into();
    SetInfo { provenance, breaks: Breaks::None, ..SetInfo::binary("gold") }
}

/// A segment for each span, or for spans that overlap. The copy has no gold, since a set that was made from the gold
/// must not be judged by it, and no text, which stays with `document`.
pub fn stand_in(document: &Document) -> ScoredDocument {
    let tokens = document.tokens();
    let mut scores = vec![Score::ZERO; tokens.len()];
    let mut starts = Bits::zeros(tokens.len());
    let mut insides = Bits::zeros(tokens.len());
    for (range, _) in document.gold.iter().flat_map(|gold| gold.fragments()) {
        let run = overlapping(&tokens, range);
        if !run.is_empty() {
            starts.fill(run.start..run.start + 1);
            insides.fill(run.start + 1..run.end);
            scores[run].fill(Score::ONE);
        }
    }
    let tokens = Tokens::new(&tokens, &starts.without(&insides));
    ScoredDocument {
        document: Document { meta: document.meta.clone(), ..Document::new(&document.id, "") },
        annotations: vec![Some(Annotation::new(tokens, vec![Column::new(&scores).into()]))],
        text_withheld: true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::predicted::segments;
    use crate::analysis::settings::Choices;
    use crate::corpus::gold::{Gold, Span};
    use crate::corpus::offsets::CharRange;

    #[test]
    fn neighbours_stay_apart_and_nothing_is_left_to_judge_by() {
        let spans = [(0, 5, "Gait"), (6, 10, "Aid"), (14, 25, "Gait"), (21, 25, "Place")];
        let spans = spans.map(|(start, end, label)| Span::new(CharRange::new(start, end), label)).into();
        let gold = Gold { spans, ..Gold::default() };
        let shown = stand_in(&Document { gold: Some(gold), ..Document::new("a", "walks cane so climbs\nhome") });

        let settings = Choices::default().settings(&info());
        let found = segments(&shown.document, shown.annotation(0).unwrap(), &info(), &settings);
        let ranges: Vec<(u32, u32)> = found.iter().map(|segment| segment.range.into()).collect();
        assert_eq!(ranges, [(0, 5), (6, 10), (14, 25)]);
        assert_eq!(shown.document.gold, None);
    }
}
