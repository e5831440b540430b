//! Every set's figures. The chosen set follows the controls, and the others do if settings are shared.

use leptos::prelude::*;

use crate::web::job::{Pace, Shared, job};
use crate::web::link::Side;
use crate::web::state::{Current, Prepared, app};
use hare_core::analysis::settings::{Choices, Settings};
use hare_core::analysis::spans::SpanCounts;
use hare_core::report::comparisons::Assessed;
use hare_core::report::table::Table;

type All = Vec<(Shared<Current>, SpanCounts)>;

#[derive(Clone, Copy)]
pub struct Sides {
    all: ReadSignal<Option<Shared<All>>>,
    /// The chosen set, and the one that it is set against.
    pub pair: Memo<Option<[Shared<Current>; 2]>>,
}

/// Sets whose settings are as `before` are not worked out again.
async fn assess(
    (chosen, settings): (Shared<Current>, Vec<Settings>),
    before: Option<Shared<All>>,
    mut pace: Pace,
) -> Option<All> {
    let (scores, mut all) = (&chosen.prepared.scores, Vec::new());
    for (set, settings) in settings.into_iter().enumerate() {
        let before =
            before.as_ref().and_then(|all| all.get(set)).filter(|(current, _)| current.prepared.scores == *scores);
        if let Some(same) = before.filter(|(current, _)| *current.settings() == settings) {
            all.push(same.clone());
            continue;
        }
        let mut known =
            [&chosen].into_iter().chain(before.map(|(current, _)| current)).map(|current| &current.prepared);
        let prepared = match known.find(|prepared| prepared.set == set && prepared.preparation == settings.preparation)
        {
            Some(prepared) => prepared.clone(),
            None => Shared::new(Prepared::new((scores.clone(), set, settings.preparation.clone()), &mut pace).await?),
        };
        let (current, mut spans) = (Current::new(prepared, settings, Side::Model), SpanCounts::default());
        pace.each(0..current.ranking.len(), |row| spans.add(current.highlights(row))).await?;
        all.push((Shared::new(current), spans));
    }
    Some(all)
}

impl Sides {
    pub fn start() -> Self {
        let app = app();
        let wanted = move || {
            let (current, link) = (app.current.get()?, app.link.read());
            let (own, chosen) = (current.settings(), &link.choices);
            let others = match link.shared {
                true => chosen.pinned(own, current.prepared.info()),
                false => Choices {
                    labels: chosen.labels.clone(),
                    gold_scorer: chosen.gold_scorer,
                    collapse_gold: chosen.collapse_gold,
                    ..Choices::default()
                },
            };
            let mut settings: Vec<Settings> =
                current.prepared.scores.sets.iter().map(|set| others.settings(set)).collect();
            settings[current.prepared.set] = own.clone();
            Some((current, settings))
        };
        let latest = StoredValue::new(None);
        let all = job(wanted, move |wanted, pace| assess(wanted, latest.get_value(), pace));
        let pair = Memo::new(move |_| {
            let (all, first) = (all.get()?, app.current.get()?.prepared.set);
            latest.set_value(Some(all.clone()));
            let named = app.link.read().versus.as_deref().and_then(|name| all[0].0.prepared.scores.set_named(name));
            let second = named.filter(|&second| second != first).unwrap_or(usize::from(first == 0));
            Some([all.get(first)?.0.clone(), all.get(second)?.0.clone()])
        });
        Self { all, pair }
    }

    pub fn each(self) -> Vec<Shared<Current>> {
        self.all.get().iter().flat_map(|all| all.iter()).map(|(current, _)| current.clone()).collect()
    }

    pub fn table(self, make: impl Fn(&[Assessed]) -> Table + Send + Sync + 'static) -> Signal<Table> {
        let table = Memo::new(move |_| {
            let Some(all) = self.all.get() else { return Table::default() };
            let assessed = all.iter().map(|(current, spans)| Assessed {
                name: &current.prepared.info().name,
                evaluation: &current.evaluation,
                spans,
                documents: current.prepared.all_documents(),
            });
            make(&assessed.collect::<Vec<_>>())
        });
        table.into()
    }
}

/// The rows, in each of two sets, of the documents that both scored.
pub fn shared_rows([first, second]: &[Shared<Current>; 2]) -> impl Iterator<Item = [usize; 2]> + '_ {
    let documents = first.prepared.documents.iter().enumerate();
    documents.filter_map(|(row, &index)| Some([row, second.prepared.row_at(index)?]))
}
