//! HARE's rules: documents, scores and every figure. Nothing here does I/O.

pub mod analysis;
pub mod corpus;
pub mod ids;
pub mod kd;
pub mod pacing;
pub mod passages;
pub mod report;
pub mod scores;
pub mod search;
pub mod seeded;
pub mod terms;
