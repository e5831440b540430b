//! People's files: bytes in; text, metadata and places on the page out.
//!
//! Each layer uses only those before it:
//!
//! 1. [`input`] has files, errors and the account, and [`extracted`] what a heavy reader gives.
//! 2. Each of the [`readers`] is a function from bytes and [`Options`] to documents.
//! 3. An `original` draws the pages of a PDF or a picture, and `recognition` has an [`engine`] read those that are scans.
//! 4. The table in [`registry`] maps names and first bytes to readers.
//! 5. [`containers`] makes files of what a zip, a message or a portfolio holds, and [`opening`] reads one file.
//! 6. [`preparing`] has the heavy readers run elsewhere, for a program that lacks the `heavy` feature, as the page does.

pub mod containers;
pub mod engine;
pub mod extracted;
pub mod format;
#[cfg(all(feature = "heavy", not(target_arch = "wasm32")))]
mod guard;
#[cfg(feature = "heavy")]
mod heavy;
pub mod input;
pub mod limits;
pub mod opening;
mod options;
#[cfg(feature = "heavy")]
pub mod original;
pub mod preparing;
pub mod readers;
#[cfg(all(feature = "heavy", not(target_arch = "wasm32")))]
mod recognising;
#[cfg(feature = "heavy")]
pub mod recognition;
pub mod refusal;
pub mod registry;
mod stream;
pub mod tile;
#[cfg(feature = "heavy")]
pub mod transcript;
pub mod unread;
pub mod word_boxes;

pub use options::Options;
pub use stream::{Record, Stream};
