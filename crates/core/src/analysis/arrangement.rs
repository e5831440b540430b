//! The order of reading: the ranking, filtered, rolled up into groups such as patients, or made joint.

use super::evaluated::EvaluatedSet;
use super::evaluation::{Evaluation, order_by_id};
use super::novelty::{JointRanking, Placed};
use super::outcome::Tally;
use super::prepared::ScoresHandle;
use super::repeats::{self, Repeat};
use super::shingles::Shingles;
use crate::corpus::Document;
use crate::corpus::metadata::{Filter, by_value};
use crate::corpus::sorting::sort_by;
use crate::pacing::Pacing;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Order {
    /// A document must pass them all.
    pub filters: Vec<Filter>,
    /// The column to roll up by.
    pub group_by: Option<String>,
    /// Whether to demote documents that repeat those above them. In a roll-up, that is within each group.
    pub joint: bool,
    /// How many to keep: groups in a roll-up, and otherwise documents.
    pub most: Option<usize>,
}

impl Order {
    pub fn keeps(&self, document: &Document) -> bool {
        self.filters.iter().all(|filter| filter.keeps(document))
    }
}

pub struct Group {
    /// Empty for the documents that have none.
    pub value: String,
    /// In the order of reading.
    pub rows: Vec<usize>,
    /// Its documents, scored as one.
    pub tally: Tally,
}

/// A line of a list that shows an arrangement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    /// The heading of the group with this index.
    Group(usize),
    /// The document at this place.
    Document(usize),
}

pub struct Arrangement {
    /// In the order of reading. A *place* is an index into these.
    pub documents: Vec<Placed>,
    /// From the most relevant down. Empty unless rolled up.
    pub groups: Vec<Group>,
    pub order: Order,
    shingles: Shingles,
}

impl Arrangement {
    /// `documents` go with the evaluation's outcomes, and need no text. So do `shingles`, if the order is joint.
    pub async fn new(
        evaluation: &Evaluation,
        documents: &[&Document],
        shingles: Shingles,
        order: &Order,
        pace: &mut impl Pacing,
    ) -> Option<Self> {
        let by_id = order_by_id(documents.iter().map(|document| document.id.as_str()));
        let mut rows: Vec<usize> = evaluation.ranking(&by_id).iter().map(|ranked| ranked.row).collect();
        rows.retain(|&row| order.keeps(documents[row]));

        let most = order.most.unwrap_or(usize::MAX);
        let mut joint = order.joint.then(|| JointRanking::new(evaluation, &shingles));
        let mut groups = Vec::new();
        let mut placed = Vec::new();
        if let Some(column) = &order.group_by {
            groups = roll_up(evaluation, documents, &rows, column);
            groups.truncate(most);
            for group in &mut groups {
                let members = place(&group.rows, usize::MAX, joint.as_mut(), pace).await?;
                group.rows = members.iter().map(|member| member.row).collect();
                placed.extend(members);
            }
        } else {
            placed = place(&rows, most, joint.as_mut(), pace).await?;
        }
        Some(Self { documents: placed, groups, order: order.clone(), shingles })
    }

    pub fn lines(&self) -> Vec<Line> {
        let mut documents = (0..self.documents.len()).map(Line::Document);
        let mut lines = Vec::new();
        for (index, group) in self.groups.iter().enumerate() {
            lines.push(Line::Group(index));
            lines.extend(documents.by_ref().take(group.rows.len()));
        }
        lines.extend(documents);
        lines
    }

    /// The first place of the group that holds `place`, or else of all.
    fn start_of_group(&self, place: usize) -> usize {
        let mut start = 0;
        for group in &self.groups {
            if place < start + group.rows.len() {
                break;
            }
            start += group.rows.len();
        }
        start
    }

    /// The segments at `place` that copy an earlier document of the same group. Only a joint order knows of any.
    pub fn repeats<S: ScoresHandle>(&self, set: &EvaluatedSet<S>, place: usize) -> Vec<Repeat> {
        if !self.order.joint {
            return Vec::new();
        }
        let earlier = &self.documents[self.start_of_group(place)..place];
        let earlier_rows: Vec<usize> = earlier.iter().map(|placed| placed.row).collect();
        repeats::find(set, &self.shingles, self.documents[place].row, &earlier_rows)
    }
}

/// The first `most` of `rows`, as they are or in their joint order.
async fn place(
    rows: &[usize],
    most: usize,
    joint: Option<&mut JointRanking<'_>>,
    pace: &mut impl Pacing,
) -> Option<Vec<Placed>> {
    let Some(joint) = joint else {
        return Some(rows.iter().take(most).map(|&row| Placed { row, novelty: 1.0 }).collect());
    };
    joint.start(rows);
    let mut placed = Vec::new();
    for next in joint.take(most) {
        placed.push(next);
        pace.yield_if_due().await?;
    }
    Some(placed)
}

/// From the most relevant group down. Ties list by value.
fn roll_up(evaluation: &Evaluation, documents: &[&Document], rows: &[usize], column: &str) -> Vec<Group> {
    let listed: Vec<&Document> = rows.iter().map(|&row| documents[row]).collect();
    let mut groups = Vec::new();
    for group in by_value(&listed, column) {
        let members: Vec<usize> = group.members.iter().map(|&member| rows[member]).collect();
        let tally = Tally::of_documents(members.iter().map(|&row| evaluation.outcomes[row].model));
        groups.push(Group { value: group.value, rows: members, tally });
    }
    let scorer = evaluation.settings.model_scorer;
    sort_by(&mut groups, |a, b| b.tally.key(scorer).total_cmp(&a.tally.key(scorer)));
    groups
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::fixtures::{evaluated, notes};
    use crate::analysis::settings::Choices;
    use crate::pacing::{Uninterrupted, at_once};

    const COPIED: &str = "she WALKS to the shop and later CLIMBS the stairs";

    fn arranged(order: &Order) -> Arrangement {
        let scores = notes(&[("P1", COPIED), ("p1", COPIED), ("P1", "he SITS all day"), ("P2", COPIED)]);
        at_once(evaluated(&scores, &Choices::default()).arrange(order, &mut Uninterrupted))
    }

    fn rows(arrangement: &Arrangement) -> Vec<usize> {
        arrangement.documents.iter().map(|placed| placed.row).collect()
    }

    #[test]
    fn the_filter_and_the_roll_up_agree_on_letter_case() {
        let filter = Filter { column: "patient".to_owned(), value: "p1".to_owned() };
        let filtered = arranged(&Order { filters: vec![filter], ..Order::default() });
        let rolled_up = arranged(&Order { group_by: Some("patient".to_owned()), ..Order::default() });
        assert_eq!(rows(&filtered), [0, 1, 2]);
        assert_eq!(rolled_up.groups[0].rows, rows(&filtered));
        assert_eq!(rolled_up.groups[0].value, "P1");
        let document = Line::Document;
        assert_eq!(
            rolled_up.lines(),
            [Line::Group(0), document(0), document(1), document(2), Line::Group(1), document(3)]
        );
    }

    #[test]
    fn in_a_roll_up_only_the_same_group_makes_a_copy() {
        let joint = Order { joint: true, ..Order::default() };
        assert_eq!(rows(&arranged(&joint)), [0, 2, 1, 3]);
        let rolled_up = arranged(&Order { group_by: Some("patient".to_owned()), ..joint });
        let novelties: Vec<f64> = rolled_up.documents.iter().map(|placed| placed.novelty).collect();
        assert_eq!(rows(&rolled_up), [0, 2, 1, 3]);
        assert_eq!(novelties, [1.0, 1.0, 0.0, 1.0]);
    }
}
