//! What is written reads back the same, on awkward documents.

use proptest::prelude::*;

use super::*;
use crate::columns::{conll, hare_tsv};
use crate::input::counting::Offsets;
use crate::records::jsonl::{self, Layout};
use crate::records::label_studio;
use crate::standoff::brat;
use hare_core::analysis::predicted;
use hare_core::analysis::settings::Choices;
use hare_core::analysis::track::tracks;
use hare_core::corpus::coverage::{Coverage, Extent};
use hare_core::corpus::gold::LabelFilter;
use hare_core::corpus::strategies::{document, seeded};
use hare_core::corpus::tokens::Breaks;
use hare_core::scores::packed::{Column, Tokens};
use hare_core::scores::score::Score;
use hare_core::scores::set::SetInfo;
use hare_core::scores::stored::{CLOSING_LINE, document_line, header_line};
use hare_core::scores::{Annotation, ScoredDocument};

fn scored() -> impl Strategy<Value = Scores> {
    (document(), prop::collection::vec(0..=10_000u16, 1..9)).prop_map(|(document, units)| {
        let tokens = Tokens::in_text(&document.text, &document.tokens(), Breaks::Line);
        let scores: Vec<Score> = units.into_iter().cycle().take(tokens.len()).map(Score::from_units).collect();
        let annotations = vec![Some(Annotation::new(tokens, vec![Column::new(&scores).into()]))];
        Scores {
            sets: vec![SetInfo::binary("set")],
            documents: vec![ScoredDocument { annotations, ..document.into() }],
        }
    })
}

/// Each span's label and visible characters, for formats that may move white space.
fn visible_spans(document: &Document) -> Vec<(String, String)> {
    let text = TextIndex::new(&document.text);
    let spans = document.gold.iter().flat_map(|gold| &gold.spans).map(|span| {
        (
            span.label.clone(),
            span.fragments.iter().flat_map(|&range| text.slice(range).split_whitespace()).collect::<String>(),
        )
    });
    spans.filter(|(_, text)| !text.is_empty()).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn scores_round_trip_even_when_reformatted(scores in scored()) {
        let written = header_line(&scores.sets) + &document_line(&scores.documents[0], &scores.sets, true) + CLOSING_LINE;
        let sorted_and_indented = format!("{:#}", serde_json::from_str::<serde_json::Value>(&written).unwrap());
        prop_assert_eq!(&read_one("s.json", &written), &scores);
        prop_assert_eq!(&read_one("s.json", &sorted_and_indented), &scores);
    }

    #[test]
    fn json_formats_round_trip(mut document in document(), partial: bool) {
        if partial && !document.text.is_empty() {
            document.gold.as_mut().unwrap().coverage = Coverage::for_labels(&["Gait".into()], &Extent::Whole);
        }
        document.meta.insert("ward".into(), "East".into());
        let notices = Notices::default();
        for layout in [Layout::Hare, Layout::Prodigy, Layout::Spacy] {
            prop_assert_eq!(&first_document("a.json", &jsonl::line(&document, layout, &notices)), &document);
        }
        let tasks = format!("[{}]", label_studio::task(&document, None, &notices));
        prop_assert_eq!(&first_document("a.json", &tasks), &document);
        // These spans ignore the edges of words, so the unit has to be named.
        let utf16 = ReadOptions { offsets: Some(Offsets::Utf16), ..ReadOptions::default() };
        for layout in [Layout::DoccanoSpans, Layout::DoccanoRelations] {
            let line = jsonl::line(&document, layout, &notices);
            prop_assert_eq!(&read(&[("a.jsonl", line)], &utf16).unwrap().documents[0].document, &document);
        }
    }

    #[test]
    fn label_studio_predictions_round_trip(scores in scored()) {
        let (scored, set) = (&scores.documents[0], &scores.sets[0]);
        let segments = |scored: &ScoredDocument| {
            predicted::segments(&scored.document, scored.annotation(0).unwrap(), set, &Choices::default().settings(set))
        };
        let task = label_studio::task(&scored.document, Some(("set", &segments(scored))), &Notices::default());
        prop_assert_eq!(segments(&read_one("a.json", &format!("[{task}]")).documents[0]), segments(scored));
    }

    #[test]
    fn brat_round_trips(document in document()) {
        let files = brat::Writer::default().files(&document, &Notices::default());
        let again = &read(&files, &ReadOptions::default()).unwrap().documents[0].document;
        prop_assert_eq!((&again.id, &again.text, visible_spans(again)), (&document.id, &document.text, visible_spans(&document)));
    }

    #[test]
    fn conll_keeps_each_span_or_counts_it(document in document()) {
        let notices = Notices::default();
        let again = read_one("a.conll", &conll::document(&document, &notices)).documents.remove(0).document;
        prop_assert_eq!(again.text.split_whitespace().collect::<String>(), document.text.split_whitespace().collect::<String>());
        let count = |notice: &String| notice.split_once(": ").unwrap().1.split(' ').next().unwrap().parse::<usize>().unwrap();
        let left_out: usize = notices.take().iter().map(count).sum();
        prop_assert!(visible_spans(&again).iter().all(|span| visible_spans(&document).contains(span)));
        prop_assert_eq!(visible_spans(&again).len() + left_out, document.gold.unwrap().spans.len());
    }

    #[test]
    fn predictions_tsv_round_trips(scores in scored()) {
        let columns = |scored: &ScoredDocument| {
            let (annotation, text) = (scored.annotation(0).unwrap(), TextIndex::new(&scored.document.text));
            let (tokens, breaks) = annotation.tokens.unpack();
            let words: Vec<String> = tokens.iter().map(|&token| text.slice(token).trim().to_owned()).collect();
            (words, breaks, annotation.labels.clone(), scored.document.gold.as_ref().unwrap().on_tokens(&tokens, &LabelFilter::anything()))
        };
        let (scored, set) = (&scores.documents[0], &scores.sets[0]);
        let annotation = scored.annotation(0).unwrap();
        prop_assume!(!annotation.tokens.is_empty());
        let tracks = tracks(&scored.document, annotation, set, &Choices::default().settings(set).preparation);
        let rows = hare_tsv::rows(&scored.document, &annotation.tokens.ranges(), &tracks[0], &Notices::default());
        prop_assert_eq!(columns(&read_one("a.tsv", &rows).documents[0]), columns(scored));
    }
}
