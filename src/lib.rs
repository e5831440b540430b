//! HARE finds where a topic appears in a pile of documents.
//!
//! The product is the `hare` binary and its page. This library offers one thing: reading scores, and
//! getting from them the figures that both of those show. Start at [`Results`].

mod api;
#[cfg(not(target_arch = "wasm32"))]
mod cli;
#[cfg(target_arch = "wasm32")]
mod web;

#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use api::jobs;
pub use api::results::{Report, Results};
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use cli::{main, status_of};
pub use hare_core::analysis::metrics::Figures;
pub use hare_formats::input::error::ReadError;
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub use web::main;
