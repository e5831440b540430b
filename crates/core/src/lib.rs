//! HARE's rules: documents, scores, every figure, and the review. Nothing here does I/O.

pub mod analysis;
pub mod corpus;
pub mod kd;
pub mod learner;
pub mod pacing;
pub mod passages;
pub mod report;
pub mod review;
pub mod scores;
pub mod search;
pub mod seeded;
pub mod terms;
