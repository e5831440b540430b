//! One reviewer at one topic: their verdicts, the documents that they read, and the order in which those come.

use std::sync::Arc;

use hare_core::corpus::metadata::Filter;
use hare_core::passages::Unit;
use hare_core::search::query::Query;

use super::seat::{QueueOrder, Seat, Spot};
use crate::advice::Advice;
use crate::answers::RowsRead;
use crate::catalog::{Catalog, Scope};
use crate::event::{Portion, Queue, Reached};
use crate::guide::{Guide, Heading};
use crate::learner::{Judgement, Model, Pile, TrainingSet, learnt_count};
use crate::portion::{self, Dealer};
use crate::project::Project;
use crate::topic::Topic;
use crate::training::{own_judgements, training_set};
use crate::verdicts::Verdicts;

/// A search lists no more than this.
pub const MOST_MATCHES: usize = 500;

pub struct Surroundings {
    pub catalog: Arc<Catalog>,
    /// `None` until the text is indexed.
    pub pile: Option<Arc<Pile>>,
    /// `None` unless it finds the topic.
    pub guide: Option<Arc<Guide>>,
    /// Whether each document is in the topic's pile. `None` if all are.
    pub stage: Option<Arc<Vec<bool>>>,
}

/// Units in the order of reading. The learner's has only those that it has not learnt from.
pub struct Order {
    /// `None` for the matches of a search.
    pub queue: Option<Queue>,
    pub units: Vec<usize>,
    pub headings: Vec<(usize, Heading)>,
}

pub struct Sitting {
    pub topic: Topic,
    pub around: Surroundings,
    pub verdicts: Verdicts,
    pub portion: Portion,
    pub scope: Scope,
    /// Where the topic is read for answers.
    pub rows: Option<RowsRead>,
    /// `None` while it waits for the index.
    pub order: Option<Order>,
    /// How many units the search matches.
    pub match_count: Option<usize>,
    /// The one in use is first. The others were learnt ahead, for each answer to the unit on screen.
    models: Vec<(TrainingSet, Model)>,
    /// The unit on screen, if it has stood at the head of its queue since it was shown, and that queue.
    was_head: Option<(usize, Reached)>,
    made_for: Basis,
}

/// What the scope and the order were derived from.
#[derive(Clone, Default, PartialEq)]
struct Basis {
    reviewer: String,
    filter: Option<Filter>,
    descriptions: usize,
    order: QueueOrder,
    search: String,
    /// How many verdicts were learnt from, and how many corrections.
    learnt: [usize; 2],
    /// How many events there were, where any of them may close a row or open it again.
    events: Option<usize>,
}

fn is_same<T>(first: &Option<Arc<T>>, second: &Option<Arc<T>>) -> bool {
    first.as_ref().map(Arc::as_ptr) == second.as_ref().map(Arc::as_ptr)
}

impl Surroundings {
    /// A document outside the reader's portion is in no queue, but a link may lead to it.
    fn can_show(&self, project: &Project, filter: Option<&Filter>, document: usize) -> bool {
        project.documents().get(document).is_some_and(|own| filter.is_none_or(|filter| filter.keeps(own)))
            && self.guide.as_ref().is_none_or(|guide| guide.has_scored(document))
            && self.stage.as_ref().is_none_or(|members| members[document])
    }
}

impl Sitting {
    /// Keeps what still holds of the reader before.
    pub fn after(before: Option<Self>, project: &Project, topic: Topic, around: Surroundings, seat: &Seat) -> Self {
        let is_kept = |old: &Self| {
            Arc::ptr_eq(&old.around.catalog, &around.catalog)
                && old.topic.id == topic.id
                && old.made_for.reviewer == seat.reviewer
        };
        let (mut reader, is_moved) = match before.filter(is_kept) {
            Some(old) => {
                let is_moved = !is_same(&old.around.guide, &around.guide)
                    || !is_same(&old.around.pile, &around.pile)
                    || old.around.stage != around.stage;
                (Self { topic, around, ..old }, is_moved)
            }
            None => (Self::new(project, topic, around, &seat.reviewer), true),
        };
        reader.verdicts.follow(project, &reader.around.catalog);
        let basis = Basis {
            reviewer: seat.reviewer.clone(),
            filter: seat.filter.clone(),
            descriptions: project.log().descriptions(reader.topic.id).count(),
            order: seat.order,
            search: seat.search.clone(),
            learnt: [learnt_count(reader.verdicts.own_count()), reader.verdicts.corrections()],
            events: reader.topic.seeks_answers().then(|| project.log().events().len()),
        };
        let old = std::mem::replace(&mut reader.made_for, basis.clone());
        let portion = portion::present(project.log(), reader.topic.id, &seat.reviewer);
        if is_moved || (&old.filter, old.descriptions, reader.portion) != (&basis.filter, basis.descriptions, portion) {
            reader.portion = portion;
            let members = reader.dealer(project).members(portion);
            reader.scope = reader.around.catalog.scope(project, |own| members[own] && reader.can_show(project, own));
        } else if old == basis {
            return reader;
        }
        reader.rows = reader.topic.seeks_answers().then(|| reader.rows_read(project, &seat.reviewer));
        reader.learn();
        reader.order = reader.searched().or_else(|| reader.queued(seat));
        reader
    }

    fn new(project: &Project, topic: Topic, around: Surroundings, reviewer: &str) -> Self {
        Self {
            verdicts: Verdicts::of(project, &around.catalog, topic.id, reviewer),
            portion: Portion::All,
            scope: around.catalog.scope(project, |_| false),
            rows: None,
            order: None,
            match_count: None,
            models: Vec::new(),
            was_head: None,
            made_for: Basis::default(),
            topic,
            around,
        }
    }

    pub fn catalog(&self) -> &Catalog {
        &self.around.catalog
    }

    pub fn dealer<'a>(&'a self, project: &'a Project) -> Dealer<'a> {
        Dealer { project, catalog: self.catalog(), topic: self.topic.id, reviewer: &self.made_for.reviewer }
    }

    pub fn can_show(&self, project: &Project, document: usize) -> bool {
        self.around.can_show(project, self.made_for.filter.as_ref(), document)
    }

    pub fn training_set(&self) -> TrainingSet {
        TrainingSet {
            prior: self.around.guide.as_ref().map(|guide| guide.prior(self.catalog())),
            ..training_set(&self.topic, own_judgements(&self.verdicts))
        }
    }

    pub fn model(&self) -> Option<&Model> {
        self.models.first().map(|(_, model)| model)
    }

    fn learn(&mut self) {
        let Some(pile) = &self.around.pile else { return self.models.clear() };
        let training = self.training_set().as_learnt();
        self.models.retain(|(known, model)| *known == training && model.is_of(pile));
        if self.models.is_empty() {
            let model = Model::learn(pile, &training);
            self.models.push((training, model));
        }
    }

    /// Learns both answers to `unit` while the reader reads, so that the next unit waits for neither.
    pub fn learn_ahead(&mut self, unit: usize) {
        let Some(pile) = self.around.pile.clone().filter(|_| self.verdicts.verdict(unit).is_none()) else { return };
        self.models.truncate(3);
        for relevant in [false, true] {
            let mut training = self.training_set();
            training.judgements.push(Judgement::new(unit, relevant));
            let training = training.as_learnt();
            if self.models.iter().all(|(known, _)| *known != training) {
                let model = Model::learn(&pile, &training);
                self.models.insert(self.models.len().min(1), (training, model));
            }
        }
    }

    pub fn in_scope(&self, mut units: Vec<usize>) -> Vec<usize> {
        units.retain(|&unit| self.scope.holds(self.catalog().entries()[unit].document));
        units
    }

    fn searched(&mut self) -> Option<Order> {
        self.match_count = None;
        let pile = self.around.pile.as_ref().filter(|_| !self.made_for.search.is_empty())?;
        let matches = Query::checked(&self.made_for.search).map(|query| pile.search(&query));
        let mut units = self.in_scope(matches.unwrap_or_default());
        self.match_count = Some(units.len());
        units.truncate(MOST_MATCHES);
        (!units.is_empty()).then_some(Order { queue: None, units, headings: Vec::new() })
    }

    fn queued(&self, seat: &Seat) -> Option<Order> {
        let plain = |queue, units| Order { queue: Some(queue), units, headings: Vec::new() };
        let ranking = || {
            let (queue, units, headings) =
                self.around.guide.as_ref()?.order(self.catalog(), &self.scope, self.topic.id);
            Some(Order { queue: Some(queue), units, headings })
        };
        match (seat.order, self.model()) {
            (QueueOrder::Sample, _) => Some(plain(Queue::Sample, self.catalog().shuffled(&self.scope, self.topic.id))),
            (order, _) if self.topic.seeks_answers() => Some(plain(Queue::Answers, self.rows_to_read(order)?)),
            (QueueOrder::Fixed, _) if self.around.guide.is_some() => ranking(),
            (_, Some(model)) => Some(plain(Queue::Learner, self.in_scope(model.order()))),
            // A guide's ranking serves while the text is indexed, unless the learner is about to give another order.
            (_, None) => {
                let goes_on = self.verdicts.own_count() == 0 || seat.spot.is_some();
                (goes_on && !self.topic.has_lead() && self.topic.unit == Unit::Document).then(ranking)?
            }
        }
    }

    pub fn advice(&self, project: &Project) -> Advice {
        Advice::of(project, &self.verdicts, self.catalog(), &self.scope, self.topic.recall.into())
    }

    /// The first unread unit of the queue.
    pub fn head(&self) -> Option<usize> {
        self.verdicts.head(&self.order.as_ref()?.units)
    }

    pub fn unit_at(&self, project: &Project, spot: Option<Spot>) -> Option<usize> {
        let spot = spot.filter(|spot| self.can_show(project, spot.document))?;
        self.catalog().unit_at(spot.document, spot.offset)
    }

    pub fn spot_of(&self, unit: usize) -> Spot {
        Spot::of(self.catalog(), unit)
    }

    /// How the reader came to the unit on screen. One that was shown as the head stays so, though marking it has since
    /// changed the order.
    pub fn arrive_at(&mut self, unit: usize) -> Reached {
        let queue = self.order.as_ref().and_then(|order| order.queue);
        let as_head = queue.map(|queue| (unit, Reached::Head { queue, scope: self.scope.id }));
        self.was_head = as_head.filter(|_| self.was_head == as_head || self.head() == Some(unit));
        match (self.was_head, &self.order) {
            (Some((_, reached)), _) => reached,
            (None, Some(Order { queue: None, units, .. })) if units.contains(&unit) => Reached::Search,
            (None, _) => Reached::Browsing,
        }
    }

    /// Once nothing else is left, what was set aside comes round again.
    pub fn next_unsure(&self, after: Option<usize>) -> Option<usize> {
        let has_more = self.rows.as_ref().map(|rows| rows.counts.open > 0);
        if has_more.unwrap_or_else(|| self.verdicts.head(&self.scope.units).is_some()) {
            return None;
        }
        let entries = self.catalog().entries();
        let mut unsure = self.verdicts.unsure_in(self.catalog(), &self.scope).filter(|&unit| !self.is_answered(unit));
        let is_further = |&unit: &usize| Some(entries[unit].original) > after.map(|last| entries[last].original);
        unsure.clone().find(is_further).or(unsure.next())
    }
}
