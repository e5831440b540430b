//! Notes labelled by a rule that any tagger can learn, in words that the fixtures' vocabularies know.

use fastrand::Rng;
use serde_json::{Value, json};

const FILLER: [&str; 6] = ["the", "a", "patient", "then", "to", "with"];
/// Each phrase with its spans. Distance lies within Mobility, so that labels overlap.
const PHRASES: [(&str, &[Span]); 3] = [
    ("walked 50 ft", &[(0, 12, "Mobility"), (7, 12, "Distance")]),
    ("walking", &[(0, 7, "Mobility")]),
    ("rests", &[(0, 5, "Rest")]),
];
const LINES: usize = 4;

/// Start, end and label, in code points.
pub type Span = (usize, usize, &'static str);

#[derive(Clone)]
pub struct Note {
    pub id: String,
    pub text: String,
    pub spans: Vec<Span>,
    pub patient: String,
}

impl Note {
    pub fn slice(&self, start: usize, end: usize) -> String {
        self.text.chars().take(end).skip(start).collect()
    }

    /// The spans that no other holds, which are a binary model's segments.
    pub fn segments(&self) -> Vec<(usize, usize)> {
        self.spans.iter().filter(|span| span.2 != "Distance").map(|span| (span.0, span.1)).collect()
    }

    /// The same note after `prefix`.
    pub fn after(&self, prefix: &str) -> Self {
        let shift = prefix.chars().count();
        let spans = self.spans.iter().map(|&(start, end, label)| (start + shift, end + shift, label)).collect();
        Self { text: format!("{prefix}{}", self.text), spans, ..self.clone() }
    }
}

/// A generator whose draws depend on `name` alone.
pub fn rng(name: &str) -> Rng {
    Rng::with_seed(name.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(byte.into())))
}

/// Not `Rng::usize`, whose draws differ between 32-bit and 64-bit machines.
pub fn below(rng: &mut Rng, limit: usize) -> usize {
    rng.u64(..limit as u64) as usize
}

/// Note N is `NAME-N`. N mod 5 of its four lines hold a phrase, and its patient is N mod 8.
pub fn notes(name: &str, count: usize) -> Vec<Note> {
    let mut rng = rng(name);
    let filler =
        |rng: &mut Rng| (0..1 + below(rng, 3)).map(|_| FILLER[below(rng, FILLER.len())]).collect::<Vec<_>>().join(" ");
    let note = |at: usize| {
        let (mut text, mut spans) = (String::new(), Vec::new());
        for line in 0..LINES {
            text += &(filler(&mut rng) + " ");
            if (line + at) % LINES < at % (LINES + 1) {
                let (phrase, own) = PHRASES[below(&mut rng, PHRASES.len())];
                spans.extend(own.iter().map(|&(start, end, label)| (text.len() + start, text.len() + end, label)));
                text += &format!("{phrase} ");
            }
            text += &(filler(&mut rng) + " .\n");
        }
        Note { id: format!("{name}-{at:03}"), text, spans, patient: format!("P{}", at % 8) }
    };
    (0..count).map(note).collect()
}

fn record(note: &Note) -> Value {
    json!({"id": note.id, "text": note.text, "label": note.spans, "patient": note.patient})
}

pub fn jsonl(notes: &[Note]) -> String {
    notes.iter().map(|note| format!("{}\n", record(note))).collect()
}

pub fn unlabelled(notes: &[Note]) -> String {
    notes.iter().map(|note| format!("{}\n", json!({"id": note.id, "text": note.text}))).collect()
}

/// A set's tokens and scores in the easy form, with one score for each word between spaces.
pub fn by_word(text: &str, scores: &[f64]) -> Value {
    let (mut starts, mut ends) = (Vec::new(), Vec::<usize>::new());
    for word in text.split(' ') {
        let start = ends.last().map_or(0, |end| end + 1);
        starts.push(start);
        ends.push(start + word.chars().count());
    }
    json!({"starts": starts, "ends": ends, "scores": scores})
}

pub fn scores_file(sets: Value, documents: &[Value]) -> String {
    json!({"format": "hare-scores", "version": 1, "sets": sets, "documents": documents}).to_string()
}
