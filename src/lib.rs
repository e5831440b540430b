#![allow(dead_code)]
mod analysis;
mod corpus;
mod formats;
mod scores;
