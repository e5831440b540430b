//! Every set's figures. The chosen set follows the controls, and the others do if settings are shared.

use std::sync::Arc;

use hare_core::analysis::entities::EntityCounts;
use hare_core::analysis::pair::Pair;
use hare_core::analysis::predicted::are_of_one_system;
use hare_core::analysis::settings::{Choices, Settings, UnknownLabel};
use hare_core::analysis::spans::SpanCounts;
use hare_core::report::comparisons::Compared;
use hare_core::report::table::Table;
use hare_core::scores::set::SetInfo;
use leptos::prelude::*;

use crate::web::job::{Pace, Shared, job};
use crate::web::link::Link;
use crate::web::state::OpenScores;
use crate::web::state::{EvaluatedSet, PreparedSet, app};

/// The chosen set, and the one that it is set against.
#[derive(Clone, PartialEq)]
pub struct SetPair {
    pub first: Shared<EvaluatedSet>,
    pub second: Shared<EvaluatedSet>,
}

impl SetPair {
    pub fn as_pair(&self) -> Pair<'_, Shared<OpenScores>> {
        Pair { first: &self.first, second: &self.second }
    }
}

#[derive(Clone)]
struct Side {
    set: Shared<EvaluatedSet>,
    spans: SpanCounts,
}

#[derive(Clone, PartialEq)]
struct Wanted {
    /// The chosen set's tracks, which need not be made again.
    chosen: Arc<PreparedSet>,
    /// By set. `None` for one that is left out.
    settings: Vec<Option<Settings>>,
}

/// A set without a chosen label would be judged on its other labels, so it cannot be compared.
pub fn lacking_label(link: &Link, set: &SetInfo) -> Option<UnknownLabel> {
    Choices { labels: link.choices.labels.clone(), ..Choices::default() }.checked_settings(set).err()
}

fn wanted(chosen: &EvaluatedSet, link: &Link) -> Wanted {
    let shared = link.choices.pinned(chosen.prepared.info());
    let settings_of = |(index, set): (usize, &SetInfo)| {
        if lacking_label(link, set).is_some() {
            None
        } else if index == chosen.prepared.set {
            Some(chosen.settings().clone())
        } else if link.shared {
            Some(shared.settings(set))
        } else {
            Some(link.choices_for(&set.name, &chosen.prepared.scores).settings(set))
        }
    };
    let settings = chosen.prepared.scores.sets.iter().enumerate().map(settings_of).collect();
    Wanted { chosen: chosen.prepared.clone(), settings }
}

/// Whatever is as it was in `before` is not worked out again.
async fn evaluate_all(wanted: Wanted, mut before: Vec<Side>, mut pace: Pace) -> Option<Vec<Side>> {
    let scores = &wanted.chosen.scores;
    before.retain(|side| side.set.prepared.scores == *scores);
    let mut all = Vec::new();
    for (index, settings) in wanted.settings.into_iter().enumerate() {
        let Some(settings) = settings else { continue };
        let earlier = before.iter().find(|side| side.set.prepared.set == index);
        if let Some(same) = earlier.filter(|side| *side.set.settings() == settings) {
            all.push(same.clone());
            continue;
        }
        let mut known = earlier.map(|side| &side.set.prepared).into_iter().chain([&wanted.chosen]);
        let set = match known.find(|prepared| prepared.set == index && prepared.preparation == settings.preparation) {
            Some(prepared) => EvaluatedSet::new(prepared.clone(), settings),
            None => EvaluatedSet::prepare(scores.clone(), index, settings, &mut pace).await?,
        };
        let spans = SpanCounts::of(&set, &mut pace).await?;
        all.push(Side { set: Shared::new(set), spans });
    }
    Some(all)
}

#[derive(Clone, Copy)]
pub struct Sides {
    all: ReadSignal<Option<Shared<Vec<Side>>>>,
    /// The name of the set to compare with, if there is another.
    pub versus: Memo<Option<String>>,
    /// `None` also while either of the two is left out.
    pub pair: Memo<Option<SetPair>>,
}

/// The set that the link names, or else the first other that can be compared, by another system if there is one.
fn versus(chosen: &EvaluatedSet, link: &Link) -> Option<String> {
    let others = chosen.prepared.scores.sets.iter().filter(|set| set.name != chosen.name());
    let named = others.clone().find(|set| link.versus.as_ref() == Some(&set.name));
    let mut comparable = others.clone().filter(|set| lacking_label(link, set).is_none());
    let rival = comparable.clone().find(|set| !are_of_one_system(chosen.prepared.info(), set));
    Some(named.or(rival).or(comparable.next()).or(others.clone().next())?.name.clone())
}

impl Sides {
    pub fn start() -> Self {
        let app = app();
        let latest = StoredValue::new(Vec::new());
        let all = job(
            move || app.current.get().map(|chosen| wanted(&chosen, &app.link.read())),
            move |wanted, pace| async move {
                let all = evaluate_all(wanted, latest.try_get_value()?, pace).await?;
                latest.try_set_value(all.clone());
                Some(all)
            },
        );
        let versus = Memo::new(move |_| app.current.get().and_then(|chosen| versus(&chosen, &app.link.read())));
        let pair = Memo::new(move |_| {
            let all = all.get()?;
            let named = |name: &str| Some(all.iter().find(|side| side.set.name() == name)?.set.clone());
            Some(SetPair { first: named(app.current.get()?.name())?, second: named(&versus.get()?)? })
        });
        Self { all, versus, pair }
    }

    pub fn sets(self) -> Vec<Shared<EvaluatedSet>> {
        self.all.get().map(|all| all.iter().map(|side| side.set.clone()).collect()).unwrap_or_default()
    }

    pub fn entities_of(self, set: &str) -> Option<EntityCounts> {
        Some(self.all.get()?.iter().find(|side| side.set.name() == set)?.spans.entities.clone())
    }

    pub fn table(
        self,
        make: impl Fn(&[Compared<Shared<OpenScores>>]) -> Table + Send + Sync + 'static,
    ) -> Signal<Table> {
        let table = Memo::new(move |_| {
            let Some(all) = self.all.get() else { return Table::default() };
            let compared: Vec<_> = all.iter().map(|side| Compared { set: &side.set, spans: &side.spans }).collect();
            make(&compared)
        });
        table.into()
    }
}
