//! The reports and tables that the page and the commands both show. Their figures come from `analysis`.

pub mod assessment;
pub mod comparisons;
pub mod entities;
pub mod headline;
pub mod listings;
pub mod table;
pub mod wording;
