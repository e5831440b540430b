//! eHealth-KD's folders of inputs, gold and submissions.

pub mod bundle;
pub mod files;
pub mod report;
pub mod sentences;
#[cfg(test)]
mod tests;
