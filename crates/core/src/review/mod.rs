//! A reader's review of a topic.

pub mod stopping;
