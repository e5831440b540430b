use proptest::prelude::*;

use super::collection::Collection;
use super::score::Score;
use super::*;
use crate::corpus::strategies::seeded;

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn columns_unpack_to_what_was_packed(runs in prop::collection::vec((0..=10_000u16, 1..70usize), 0..20)) {
        let scores: Vec<Score> = runs.iter().flat_map(|&(units, n)| vec![Score::from_units(units); n]).collect();
        let column = Column::parse(Column::new(&scores).as_str().to_owned(), scores.len()).unwrap();
        prop_assert_eq!(column.unpack(), scores);
    }
}

#[test]
fn damaged_columns_are_refused() {
    assert_eq!(Column::parse("BB".into(), 3).unwrap_err().to_string(), "there are 2 scores for 3 tokens");
    assert!(Column::parse("B!".into(), 1).unwrap_err().to_string().contains("damaged"));
    assert!(Column::parse("___f".into(), 1).unwrap_err().to_string().contains("outside 0 to 1"));
    assert!(Tokens::parse("AF".into(), 4).unwrap_err().to_string().contains("ends past"));
}

#[test]
fn every_written_score_passes_itself_as_a_threshold() {
    for units in 0..=Score::UNITS {
        let typed: Score = format!("{:.4}", f64::from(units) / 1e4).parse().unwrap();
        assert_eq!((typed.units(), Score::at_most(typed.value())), (units, typed));
    }
}

fn scored(id: &str, text: &str) -> ScoredDocument {
    let document = Document::new(id, text);
    let tokens = Tokens::in_text(text, &document.tokens(), Default::default());
    let labels = vec![Column::constant(Score::HALF, tokens.len()).into()];
    ScoredDocument { annotations: vec![Some(Annotation::new(tokens, labels))], ..document.into() }
}

#[test]
fn shards_join_and_other_models_stay_apart() {
    let model = SetInfo::binary("model");
    let other = SetInfo { provenance: [("seed".into(), "2".into())].into(), ..model.clone() };
    let mut collection = Collection::default();
    for (set, id) in [(&model, "a"), (&model, "b"), (&other, "a")] {
        collection.begin(std::slice::from_ref(set));
        collection.add(scored(id, "walks")).unwrap();
    }
    assert!(collection.add(scored("a", "walks")).unwrap_err().to_string().contains("duplicate id"));
    assert!(
        collection
            .add(scored("b", "walked"))
            .unwrap_err()
            .to_string()
            .contains("differs from the scored text at character 4")
    );
    let scores = collection.finish();
    assert_eq!(scores.sets.iter().map(|set| set.name.as_str()).collect::<Vec<_>>(), ["model", "model-2"]);
    assert_eq!([0, 1].map(|set| scores.scored_by(set).count()), [2, 1]);
}

#[test]
fn two_runs_of_one_model_are_two_sets_even_in_shards() {
    let model = [SetInfo::binary("model")];
    let gather = |mut collection: Collection| {
        // The second run's first shard meets its rival only at its second document.
        for ids in [&["a"][..], &["b"], &["c", "a"], &["b"]] {
            collection.begin(&model);
            for id in ids {
                collection.add(scored(id, "walks")).ok()?;
            }
        }
        Some(collection.finish())
    };
    assert_eq!(gather(Collection::default()), None);

    let scores = gather(Collection::keeping_rival_sets_apart()).unwrap();
    let ids = |set| scores.scored_by(set).map(|(_, document, _)| document.id.as_str()).collect::<Vec<_>>();
    assert_eq!(scores.sets.iter().map(|set| set.name.as_str()).collect::<Vec<_>>(), ["model", "model-2"]);
    assert_eq!(ids(0), ["a", "b"]);
    assert_eq!(ids(1), ["a", "b", "c"]);
}
