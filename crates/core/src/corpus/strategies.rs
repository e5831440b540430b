//! Seeded generators of awkward text and documents, for property tests.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Document;
use super::gold::{Gold, Span};
use super::offsets::{CharRange, char_count};

pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(2019), failure_persistence: None, ..ProptestConfig::default() }
}

/// Astral characters, combining marks, right-to-left and unspaced scripts, markup and every line end.
pub fn text() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        "walks",
        "a",
        "10",
        " ",
        " ",
        " ",
        "\n",
        "\r\n",
        "\n\n",
        "\t",
        ".",
        "#",
        "\"",
        "\\",
        "=",
        "<b>",
        "🙂",
        "👩‍⚕️",
        "𝒳",
        "e\u{301}",
        "行走",
        "يمشي",
        "चलना",
        "\u{a0}",
        "🇪🇸",
    ];
    prop::collection::vec(prop::sample::select(PIECES), 0..30).prop_map(|pieces| pieces.concat())
}

/// A labelled document whose spans may nest, cross and ignore token boundaries.
pub fn document() -> impl Strategy<Value = Document> {
    let span = (0..80u32, 1..12u32, prop::sample::select(&["Gait", "Pain", "Équilibre"][..]));
    (text(), prop::collection::vec(span, 0..5)).prop_map(|(text, spans)| {
        let length = char_count(&text);
        let place = |(start, width, label): (u32, u32, &str)| {
            let start = start.checked_rem(length)?;
            Some(Span::new(CharRange::new(start, (start + width).min(length)), label))
        };
        let gold = Gold { spans: spans.into_iter().filter_map(place).collect(), ..Gold::default() };
        Document { gold: Some(gold), ..Document::new("note", text) }
    })
}
