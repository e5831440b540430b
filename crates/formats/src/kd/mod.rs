//! eHealth-KD's folders of inputs, gold and submissions.

pub mod bundle;
pub mod files;
#[cfg(test)]
mod tests;
