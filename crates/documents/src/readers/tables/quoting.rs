//! Finds the faults of quoting that a CSV parser passes over in silence.

/// The worse comes later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// As in `"I fell" she said`. The parser drops the two marks.
    TextAfterQuote,
    /// The same, over a line end: the opening mark was stray, and a mark in a later row closed it.
    MergedRows,
    Unclosed,
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

/// The faults in some rows as they are written, in order.
pub fn faults(written: &[u8], delimiter: u8) -> impl Iterator<Item = Fault> {
    let separates = move |byte: u8| byte == delimiter || is_line_end(byte);
    let mut marks = memchr::memchr_iter(b'"', written);
    std::iter::from_fn(move || {
        loop {
            // Only at the start of a field does a mark open a quote.
            let opening = marks.find(|&at| at == 0 || separates(written[at - 1]))?;
            let Some(closing) = closing_mark(written, &mut marks) else { return Some(Fault::Unclosed) };
            let next = written[closing + 1..].iter().find(|&&byte| byte != b' ');
            if next.is_some_and(|&byte| !separates(byte)) {
                let spans_lines = written[opening..closing].iter().copied().any(is_line_end);
                return Some(if spans_lines { Fault::MergedRows } else { Fault::TextAfterQuote });
            }
        }
    })
}

/// The next mark that is not doubled.
fn closing_mark(written: &[u8], marks: &mut impl Iterator<Item = usize>) -> Option<usize> {
    loop {
        let at = marks.next()?;
        if written.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        marks.next();
    }
}

/// Whether a row of `width` cells is written on several lines, each of which would be such a row by itself. Two
/// stray marks can make a well-formed field of the rows between them.
pub fn looks_like_several_rows(written: &[u8], delimiter: u8, width: usize) -> bool {
    let is_row = |line: &[u8]| {
        let first_cell = line.split(|&byte| byte == delimiter).next().unwrap_or_default();
        !first_cell.contains(&b' ') && memchr::memchr_iter(delimiter, line).count() + 1 == width
    };
    let ends = memchr::memchr2_iter(b'\n', b'\r', written).chain([written.len()]);
    let lines = ends.scan(0, |start, end| Some(&written[std::mem::replace(start, end + 1)..end]));
    let mut lines = lines.filter(|line| !line.is_empty());
    width > 1 && lines.clone().nth(1).is_some() && lines.all(is_row)
}
