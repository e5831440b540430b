//! The library. The commands and the Python module are front ends of its jobs.

#[cfg(not(target_arch = "wasm32"))]
pub mod jobs;
pub mod results;
#[cfg(not(target_arch = "wasm32"))]
pub mod support;
