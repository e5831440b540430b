//! The licences of what HARE holds. `scripts/notices.py` gathers those of the crates.

use super::lazy_part::LazyPart;

const OWN: &str = include_str!("../../../LICENSE");
const OF_CRATES: &str = include_str!("../../../NOTICES.txt");

/// HARE's licence, and then the notices of `parts` and of the crates.
pub fn text(parts: &[LazyPart]) -> String {
    let own = format!("HARE {}\n\n{OWN}", env!("CARGO_PKG_VERSION"));
    let of_parts = parts.iter().filter_map(|part| part.notice.as_deref());
    let sections: Vec<&str> =
        [own.as_str()].into_iter().chain(of_parts).chain([OF_CRATES]).map(str::trim_end).collect();
    sections.join(&format!("\n\n{}\n", "=".repeat(80)))
}

/// Adds the part that the page shows its notices from.
pub fn added_to(mut parts: Vec<LazyPart>) -> Vec<LazyPart> {
    parts.push(LazyPart::new("hare-notices.txt", text(&parts).into_bytes()));
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parts_notice_is_there_only_with_the_part() {
        let model = LazyPart::new("model", Vec::new()).with_notice("A model, copyright its makers");
        assert!(text(&[model]).contains("A model, copyright its makers"));
        let without = text(&[]);
        assert!(!without.contains("copyright its makers"));
        assert!(without.contains(OWN.trim_end()) && without.contains("\nleptos "));
    }
}
