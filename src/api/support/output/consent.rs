//! What an output may replace: what HARE wrote there and nobody has changed. Anything else takes consent.

use std::path::Path;

use anyhow::{Result, bail};

use super::receipt::{self, Provenance};

#[derive(Clone, Copy, Default, clap::Args)]
pub struct Consent {
    /// Replace an output that HARE did not write, or that was changed since. An input is never replaced
    #[arg(long, help_heading = "Writing")]
    pub overwrite: bool,
}

impl Consent {
    /// Refuses without it. `why` follows the path.
    pub(super) fn require(self, path: &Path, why: &str) -> Result<()> {
        if !self.overwrite {
            bail!("{} {why}, and would be lost; choose another output, or pass --overwrite", path.display());
        }
        Ok(())
    }

    /// For an output that exists. `looks_own` decides where there is no receipt, as for a file that was moved.
    pub(super) fn require_unless_own(self, path: &Path, looks_own: impl FnOnce() -> bool) -> Result<()> {
        if self.overwrite {
            return Ok(());
        }
        match receipt::provenance(path) {
            Provenance::Unchanged => Ok(()),
            Provenance::Changed => self.require(path, "has changed since HARE wrote it"),
            Provenance::Unknown if looks_own() => Ok(()),
            Provenance::Unknown => self.require(path, "is not known to be HARE's own output"),
        }
    }

    /// For a corpus that turned out to have no gold. What it replaces may be the only copy of someone's labels.
    pub fn require_if_gold(self, path: &Path) -> Result<()> {
        if path.exists() && receipt::held_gold(path) {
            self.require(path, "holds gold, which this output has none of")?;
        }
        Ok(())
    }
}
