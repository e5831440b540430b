//! eHealth-KD's folders of inputs, gold and submissions.

pub mod bundle;
pub mod files;
pub mod opened;
#[cfg(test)]
mod tests;
