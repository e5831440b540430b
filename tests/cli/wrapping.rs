//! Hard-wrapped text keeps its spans whole.

use serde_json::json;

use crate::support::*;

/// Each note has one span, which runs over `line_end`.
fn corpus(line_end: &str) -> String {
    let note = |day: usize| {
        let lines = [
            &format!("On day {day:02} she said that she walked"),
            "fifty feet to the shop and then sat",
            "down to rest.",
        ];
        let text = lines.join(line_end);
        format!("{}\n", json!({"id": day, "text": text, "label": [[28, 45, "Gait"]]}))
    };
    (0..40).map(note).collect()
}

#[test]
fn breaks_are_chosen_from_the_text_and_stored_in_the_model() {
    let dir = Dir::with_notes();
    dir.write("wrapped.jsonl", corpus("\n"));
    dir.write("flowing.jsonl", corpus(" "));
    for (training, breaks, segments) in
        [("wrapped.jsonl", "paragraph", 40), ("flowing.jsonl", "line", 40), ("wrapped.jsonl --breaks line", "line", 80)]
    {
        dir.run(&format!("train {training} {SMALL} -o model"));
        assert_eq!(dir.read_json("model/model.json")["recipe"]["breaks"], breaks);
        dir.run("predict model wrapped.jsonl -o scores.json");
        assert_eq!(dir.json("eval scores.json")["gold_segments"], segments, "{training}");
    }
    assert_eq!(dir.json("stats wrapped.jsonl")["gold"][0]["segments"], 40);
    assert_eq!(dir.json("eval wrapped.jsonl --gold wrapped.jsonl")["segments"], 40);
}
