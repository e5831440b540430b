//! The one engine of a review. It takes commands and hands out snapshots, for the page, the commands and Python alike.

mod answering;
mod applying;
mod aside;
mod cards;
mod command;
mod deciding;
mod encoding;
mod examples;
mod grid;
mod listing;
mod merging;
mod overview;
mod people;
mod planning;
mod results;
mod seat;
mod simulating;
mod sitting;
mod snapshot;
mod stages;
mod state;
mod suggesting;
mod topics;

pub use cards::{DisputeCard, OpinionCard, PassageCard};
pub use command::{Applied, Clock, Command, Declined, Marking, MergeReport, Pointer};
pub use encoding::EncodedCount;
pub use examples::{ExampleBatch, Examples};
pub use grid::{Grid, GridCell, GridColumn, GridQuery, GridRow};
pub use listing::{QueueRow, QueueWindow, RowOutcome, RowState};
pub use overview::{Introduction, Overview};
pub use planning::{TopicList, TopicProgress};
pub use results::{PairCard, ResultsBody, ResultsPart, ResultsQuery, ResultsSnapshot};
pub use seat::{QueueOrder, Seat, Spot};
pub use snapshot::{Guidance, Halt, LearnedWords, SearchSummary, Shown, Snapshot};
pub use state::{NoSuchTopic, Workspace};
pub use suggesting::Suggestion;
