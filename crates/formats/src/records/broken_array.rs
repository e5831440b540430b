//! Finds the elements of a JSON array that does not parse, so that one bad record does not cost the others.

pub struct Elements<'a> {
    pub whole: Vec<&'a str>,
    /// From the start of an element that has no end, or of what follows the array. `None` if nothing does.
    pub rest: Option<&'a str>,
}

/// `json` starts with the array's bracket.
pub fn elements(json: &str) -> Elements<'_> {
    let mut whole = Vec::new();
    let mut rest = json.strip_prefix('[').unwrap_or(json);
    loop {
        rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
        if rest.trim_end() == "]" {
            return Elements { whole, rest: None };
        }
        let Some(length) = element_length(rest) else { return Elements { whole, rest: Some(rest) } };
        whole.push(&rest[..length]);
        rest = &rest[length..];
    }
}

/// Up to the next comma or closing bracket that is not the element's own.
fn element_length(json: &str) -> Option<usize> {
    let bytes = json.as_bytes();
    let mut depth = 0_usize;
    let mut at = 0;
    loop {
        match (bytes.get(at)?, depth) {
            (b',' | b']', 0) => return (at > 0).then_some(at),
            (b'}' | b']', 1) => return Some(at + 1),
            (b'}' | b']', _) => depth = depth.saturating_sub(1),
            (b'{' | b'[', _) => depth += 1,
            (b'"', _) => at = closing_quote(bytes, at)?,
            _ => {}
        }
        at += 1;
    }
}

/// A quotation mark that nobody escaped is followed by more text, and not by what may follow a string.
fn closing_quote(bytes: &[u8], opening: usize) -> Option<usize> {
    let mut at = opening + 1;
    loop {
        match bytes.get(at)? {
            b'\\' => at += 1,
            b'"' if may_follow_a_string(&bytes[at + 1..]) => return Some(at),
            _ => {}
        }
        at += 1;
    }
}

fn may_follow_a_string(rest: &[u8]) -> bool {
    match rest.trim_ascii_start() {
        [b',', next @ ..] => !next.trim_ascii_start().first().is_some_and(u8::is_ascii_alphabetic) || is_word(next),
        [b':' | b']' | b'}', ..] => true,
        _ => false,
    }
}

fn is_word(rest: &[u8]) -> bool {
    ["true", "false", "null"].iter().any(|word| rest.trim_ascii_start().starts_with(word.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(json: &str, whole: &[&str], rest: Option<&str>) {
        let found = elements(json);
        assert_eq!(found.whole, whole);
        assert_eq!(found.rest, rest);
    }

    #[test]
    fn a_fault_stays_in_its_element() {
        for bad in [
            r#"{"a": NaN}"#,
            r#"{"a": "5" tall"}"#,
            r#"{"a": "said "no", then ]"}"#,
            r#"{"a": "\q\"}", "b": ["c", null]}"#,
            r#"{"a": 1,}"#,
            "oops",
        ] {
            check(&format!("[{{}},\n{bad}, [2]]\n"), &["{}", bad, "[2]"], None);
        }
    }

    #[test]
    fn what_has_no_end_is_left_over() {
        check(r#"[{}, {"a": "cut"#, &["{}"], Some(r#"{"a": "cut"#));
        check("[{},", &["{}"], Some(""));
        check("[{}] more", &["{}"], Some("] more"));
    }
}
