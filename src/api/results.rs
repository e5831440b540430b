//! The stable API. Every later release must keep it working, so it stays small.

use hare_core::analysis::evaluation::{Evaluation, order_by_id};
use hare_core::analysis::metrics::Figures;
use hare_core::analysis::settings::Choices;
use hare_core::scores::Scores;
use hare_formats::ReadOptions;
use hare_formats::input::error::ReadError;
use hare_formats::input::file::File;
use hare_formats::input::source::read_all;

/// The annotation sets of one file.
///
/// ```
/// let tsv = "a\t0\trests\t0\t0.1\nb\t0\twalks\t1\t0.9\nb\t0\tdaily\t0\t0.6\n";
/// let results = hare::Results::read("mine.tsv", tsv.as_bytes())?;
/// assert_eq!(results.sets().collect::<Vec<_>>(), ["mine"]);
///
/// let report = results.report("mine").unwrap();
/// assert_eq!(report.ranking, ["b", "a"]);
/// assert_eq!(report.figures.precision, Some(0.5));
/// # Ok::<(), hare::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Results(Scores);

/// A set's ranking and metrics, at the settings that it recommends.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// Document ids, the most relevant first.
    pub ranking: Vec<String>,
    /// Token metrics. All are `None` without gold.
    pub figures: Figures,
    /// Spearman's ρ between the model's ranking and gold's.
    pub spearman: Option<f64>,
}

impl Results {
    /// Reads a scores file or another system's output, gzipped or not. `name` helps to recognise the
    /// format, and stands in errors.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, ReadError> {
        read_all(vec![File::in_memory(name, bytes)], None, &ReadOptions::default()).map(Self)
    }

    /// The names of the sets.
    pub fn sets(&self) -> impl Iterator<Item = &str> {
        self.0.sets.iter().map(|set| set.name.as_str())
    }

    /// `None` if no set has that name.
    pub fn report(&self, set: &str) -> Option<Report> {
        let index = self.0.set_named(set)?;
        let evaluation = Evaluation::of_set(&self.0, index, Choices::default().settings(&self.0.sets[index]));
        let ids: Vec<&str> = self.0.scored_by(index).map(|(_, document, _)| document.id.as_str()).collect();
        let ranking = evaluation.ranking(&order_by_id(ids.iter().copied()));
        let ranking = ranking.iter().map(|ranked| ids[ranked.row].to_owned()).collect();
        Some(Report { ranking, figures: evaluation.confusion().figures(), spearman: evaluation.spearman() })
    }
}
