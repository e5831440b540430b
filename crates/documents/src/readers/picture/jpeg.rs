//! Knows a JPEG that is cut off. Its decoder fills in the rest with grey, which would pass for a page with less text.

const START: [u8; 2] = [0xFF, 0xD8];
const END: [u8; 2] = [0xFF, 0xD9];
const FIRST_SCAN: u8 = 0xDA;

pub fn is_cut_off(bytes: &[u8]) -> bool {
    let Some(mut rest) = bytes.strip_prefix(&START) else { return false };
    // The segments before the scan are skipped, as one may hold a thumbnail with an end of its own.
    while let [0xFF, marker, high, low, ..] = *rest {
        let length = match marker {
            FIRST_SCAN => break,
            0xFF => 1,
            _ => 2 + usize::from(u16::from_be_bytes([high, low])),
        };
        rest = rest.get(length..).unwrap_or_default();
    }
    !rest.windows(2).any(|pair| pair == END)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jpeg_is_whole_only_with_an_end_after_its_scan() {
        let head = [&START[..], &[0xFF, 0xE1, 0, 6], &START, &END, &[0xFF, FIRST_SCAN, 0, 2, 7, 0xFF, 0, 7]].concat();
        assert!(is_cut_off(&head));
        assert!(is_cut_off(&head[..7]));
        assert!(!is_cut_off(&[&head[..], &END, b"a camera's trailer"].concat()));
        assert!(!is_cut_off(b"\x89PNG"));
    }
}
