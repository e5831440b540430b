//! The page's side of a review. The worker hosts the workspace: this sends it commands, holds its snapshots, and keeps
//! what it records.

mod choices;
mod connection;
mod database;
mod driver;
mod earlier_storage;
mod encoding;
mod guiding;
mod kept_texts;
mod kept_vectors;
mod learned_set;
mod opening;
mod originals;
mod place;
mod saving;
mod state;
mod storage;
mod store;

pub use choices::RememberedChoices;
pub use encoding::Encoding;
pub use kept_texts::{Extractions, KeptTexts};
pub use kept_vectors::VectorLines;
pub use learned_set::LEARNED;
pub use originals::{OriginalFile, OriginalFiles, Originals};
pub use place::to_spot;
pub use state::{Indexing, MarksFile, Review, Saved, Saving, review};
pub use storage::Storage;
pub use store::Draft;

/// Until then, what is asked of the review waits.
pub fn set_to_work(review: Review) {
    review.follow_openings();
    review.drive();
    review.encode_in_background();
    review.offer_learned_set();
    review.remember_places();
    review.save_as_it_changes();
}
