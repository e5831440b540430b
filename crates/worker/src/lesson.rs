//! How the evidence has changed, so that a message stays small however long the review is.

use serde::{Deserialize, Serialize};

use hare_core::learner::Evidence;

#[derive(Debug, Serialize, Deserialize)]
pub struct Lesson {
    /// How many of the earlier judgements stay. Those of `rest` follow them.
    kept: usize,
    keeps_prior: bool,
    rest: Evidence,
}

impl Lesson {
    pub fn between(old: &Evidence, new: &Evidence) -> Self {
        let kept = old.judgements.iter().zip(&new.judgements).take_while(|(old, new)| old == new).count();
        let keeps_prior = old.prior == new.prior;
        let rest = Evidence {
            queries: new.queries.clone(),
            judgements: new.judgements[kept..].to_vec(),
            prior: if keeps_prior { None } else { new.prior.clone() },
        };
        Self { kept, keeps_prior, rest }
    }

    pub fn apply(self, evidence: &mut Evidence) {
        evidence.queries = self.rest.queries;
        evidence.judgements.truncate(self.kept);
        evidence.judgements.extend(self.rest.judgements);
        if !self.keeps_prior {
            evidence.prior = self.rest.prior;
        }
    }
}

#[cfg(test)]
mod tests {
    use hare_core::learner::Judgement;

    use super::*;

    #[test]
    fn a_lesson_turns_any_evidence_into_any_other() {
        let evidence = |verdicts: &[bool], prior: Option<Vec<f32>>| {
            let judgements = verdicts.iter().enumerate().map(|(unit, &relevant)| Judgement::new(unit, relevant));
            Evidence { queries: vec![verdicts.len().to_string()], judgements: judgements.collect(), prior }
        };
        let all = [evidence(&[], None), evidence(&[true, true], Some(vec![0.5])), evidence(&[true, false, true], None)];
        for (old, new) in all.iter().flat_map(|old| all.iter().map(move |new| (old, new))) {
            let mut taught = old.clone();
            Lesson::between(old, new).apply(&mut taught);
            assert_eq!(&taught, new);
        }
    }
}
