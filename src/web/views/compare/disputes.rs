//! The documents that two sets share, sorted by how far the sets disagree, and how each looks.

use hare_core::analysis::pair::{Disputed, SharedRow};
use hare_core::corpus::sorting::sort_by_key;
use hare_core::scores::packed::Tokens;

use super::sides::SetPair;
use crate::web::job::Pace;
use crate::web::parts::chart::{Axis, Chart, Point, Series, Stroke};
use crate::web::parts::reader::{Appearance, Layer};
use crate::web::state::EvaluatedSet;

/// More dots than this would be a solid block. Those with the most disagreement stay.
const MOST_DOTS: usize = 3000;

/// A *place* is an index into `documents`.
pub struct Disputes {
    pub pair: SetPair,
    pub documents: Vec<Disputed>,
}

/// Each row's rank by the model.
fn ranks(set: &EvaluatedSet) -> Vec<usize> {
    let mut ranks = vec![0; set.ranking.len()];
    for ranked in &set.ranking {
        ranks[ranked.row] = ranked.model_rank;
    }
    ranks
}

fn rank_axis(set: &EvaluatedSet) -> Axis {
    Axis { label: format!("Rank by {}", set.name()), low: 0.0, high: set.ranking.len() as f64 + 1.0 }
}

impl Disputes {
    pub async fn of(pair: SetPair, mut pace: Pace) -> Option<Self> {
        let documents = pair.as_pair().by_disagreement(&mut pace).await?;
        Some(Self { pair, documents })
    }

    fn id_of(&self, row: SharedRow) -> String {
        self.pair.first.prepared.document(row.first).id.clone()
    }

    pub fn id_at(&self, place: usize) -> Option<String> {
        Some(self.id_of(self.documents.get(place)?.row))
    }

    pub fn place_of(&self, id: &str) -> Option<usize> {
        let row = self.pair.first.prepared.row_of(id)?;
        self.documents.iter().position(|disputed| disputed.row.first == row)
    }

    pub fn rank_chart(&self) -> Chart {
        let first_ranks = ranks(&self.pair.first);
        let second_ranks = ranks(&self.pair.second);
        let mut rows: Vec<SharedRow> = self.documents.iter().take(MOST_DOTS).map(|disputed| disputed.row).collect();
        // The arrow keys then go from left to right.
        sort_by_key(&mut rows, |row| first_ranks[row.first]);
        let point = |row: &SharedRow| Point::new(first_ranks[row.first] as f64, second_ranks[row.second] as f64);
        Chart {
            x: rank_axis(&self.pair.first),
            y: rank_axis(&self.pair.second),
            counts: false,
            series: vec![Series::new("Document", Stroke::Dots, rows.iter().map(point).collect())],
            ids: rows.iter().map(|&row| self.id_of(row)).collect(),
            landmark: None,
            diagonal: true,
        }
    }

    /// Its layers are what the first set alone marks, what the second does, and what both do.
    pub fn difference(&self, row: SharedRow) -> Appearance {
        let found = self.pair.as_pair().disagreement(row);
        let layer = |name: &str, class: &str, tokens| Layer { name: name.to_owned(), class: class.to_owned(), tokens };
        let layers = vec![
            layer(self.pair.first.name(), "label-1", found.first_only()),
            layer(self.pair.second.name(), "label-4", found.second_only()),
            layer("", "agreed", found.agreed()),
        ];
        let prepared = &self.pair.first.prepared;
        let gold_of = |&label: &usize| {
            let gold = prepared.document(row.first).gold.as_ref()?;
            Some(gold.on_tokens(&found.pieces, &prepared.info().label_filter(label))?.relevant)
        };
        let gold = prepared.preparation.labels.iter().filter_map(gold_of).collect();
        let (tokens, breaks) =
            Tokens::in_text(prepared.text(row.first), &found.pieces, prepared.info().breaks).unpack();
        Appearance { tokens, breaks, layers, tagged: true, gold, reviewed: None, heat: None }
    }
}
