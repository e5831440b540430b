//! The stated limits on what one file may hold, and on the time to read it.

use std::time::Duration;

/// For a file that a heavy reader takes whole, and for one entry of a zip or one stream of a PDF, unpacked.
pub const MAX_PART_BYTES: u64 = 512 << 20;
/// For all that one file holds, at any depth.
pub const MAX_UNPACKED_BYTES: u64 = 1 << 30;
pub const MAX_ENTRIES: usize = 100_000;
/// How many files may lie one within another, as mail within mail does.
pub const MAX_DEPTH: usize = 16;
pub const MAX_PAGES: usize = 10_000;
/// For one picture, by itself or in a PDF.
pub const MAX_PIXELS: u64 = 100_000_000;
pub const MAX_CELLS: usize = 20_000_000;

/// For one page, whichever way up it is.
pub const RECOGNITION_TIME_LIMIT: Duration = Duration::from_secs(300);

/// How long a heavy reader may take before it counts as stuck: half a minute, and two seconds for each megabyte.
pub fn time_limit(bytes: usize) -> Duration {
    Duration::from_secs(30 + 2 * (bytes as u64 >> 20))
}
