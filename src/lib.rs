//! HARE finds where a topic appears in a pile of documents.
//!
//! The product is the `hare` binary and its page. This library offers one thing: reading scores, and
//! getting from them the figures that both of those show. Start at [`Results`].

// The page and the command line each use a part of the shared core, so neither build uses all of it.
#[allow(dead_code)]
mod analysis;
mod api;
#[cfg(not(target_arch = "wasm32"))]
mod cli;
#[allow(dead_code)]
mod corpus;
#[allow(dead_code)]
mod formats;
#[allow(dead_code)]
mod kd;
#[cfg(not(target_arch = "wasm32"))]
mod model;
#[allow(dead_code)]
mod scores;
#[cfg(target_arch = "wasm32")]
mod web;

pub use analysis::metrics::Figures;
pub use api::{Report, Results};
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use cli::main;
pub use formats::error::ReadError;
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub use web::main;

/// A folder of reference data that is kept beside the checkout, for the tests that can use it.
#[cfg(all(test, not(target_arch = "wasm32")))]
fn reference(name: &str) -> Option<std::path::PathBuf> {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(name);
    path.exists().then_some(path).or_else(|| {
        eprintln!("skipped: {name} is not beside the checkout");
        None
    })
}
