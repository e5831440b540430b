//! A review's events as JSON, one to a line.

use hare_core::corpus::sorting::sort_by_key;
use hare_review::event::Event;

/// In order of time, so that equal logs give equal files.
pub fn lines(events: &[Event]) -> Vec<String> {
    let mut order: Vec<&Event> = events.iter().collect();
    sort_by_key(&mut order, |event| event.moment());
    order.into_iter().map(|event| serde_json::to_string(event).expect("an event has string keys only")).collect()
}
