//! Who is reading, and what they have before them. A front end keeps this, and commands move it.

use hare_core::corpus::metadata::Filter;
use serde::{Deserialize, Serialize};

use crate::catalog::Catalog;
use hare_core::ids::Id;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    /// Empty until the reader gives a name.
    pub reviewer: String,
    /// `None` is the topic that the guide finds.
    pub topic: Option<Id>,
    pub filter: Option<Filter>,
    pub order: QueueOrder,
    /// While it has matches, they take the queue's place.
    pub search: String,
    /// `None` leaves it to the workspace where reading starts.
    pub spot: Option<Spot>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum QueueOrder {
    #[default]
    Learned,
    /// The guide's own order, which verdicts do not change.
    Fixed,
    Sample,
    /// The likely passages of rows that were left with no answer.
    SecondLook,
}

/// A place in a document, which stands for the unit there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    pub document: usize,
    pub offset: u32,
}

impl Spot {
    pub(super) fn of(catalog: &Catalog, unit: usize) -> Self {
        let entry = catalog.entries()[unit];
        Self { document: entry.document, offset: entry.range.start }
    }
}

impl Seat {
    /// Leaves behind all that belonged to the topic before.
    pub(super) fn turn_to(&mut self, topic: Option<Id>) {
        *self = Self { reviewer: self.reviewer.clone(), topic, filter: self.filter.take(), ..Self::default() };
    }
}
