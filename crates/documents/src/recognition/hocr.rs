//! Reads the lines and words of hOCR, as Tesseract writes it.

use roxmltree::{Document, Node, ParsingOptions};

use crate::transcript::{TranscribedLine, TranscribedWord};

/// A line's size is measured from its letters, and so is off by up to this factor where few are tall or deep.
const SIZE_ERROR: f32 = 1.3;

/// The numbers of one of the properties in an element's title, as in `bbox 1 2 3 4; x_size 20`.
fn property<const COUNT: usize>(node: Node, name: &str) -> Option<[f32; COUNT]> {
    let values =
        node.attribute("title")?.split(';').find_map(|own| own.trim().strip_prefix(name)?.strip_prefix(' '))?;
    let numbers = values.split(' ').filter_map(|number| number.parse().ok()).filter(|own: &f32| own.is_finite());
    numbers.collect::<Vec<_>>().try_into().ok()
}

fn has_class(node: &Node, class: &str) -> bool {
    node.attribute("class") == Some(class)
}

fn in_points(pixels: f32, scale: f32) -> f32 {
    (pixels / scale * 10.0).round() / 10.0
}

fn word(node: Node, scale: f32) -> Option<TranscribedWord> {
    let parts = node.descendants().filter(Node::is_text).filter_map(|part| part.text());
    let text: String = parts.flat_map(str::split_whitespace).collect();
    let bounds = property(node, "bbox")?.map(|pixels| in_points(pixels, scale));
    let [confidence] = property(node, "x_wconf")?;
    (!text.is_empty()).then_some(TranscribedWord { text, bounds, confidence: confidence as u8 })
}

fn line(node: Node, scale: f32) -> Option<TranscribedLine> {
    let words: Vec<_> =
        node.children().filter(|own| has_class(own, "ocrx_word")).filter_map(|own| word(own, scale)).collect();
    let [left, top, right, bottom] = property(node, "bbox")?;
    let [slope, offset] = property(node, "baseline").unwrap_or_default();
    let is_level = property::<1>(node, "textangle").is_none();
    let baseline = is_level.then(|| in_points(bottom + offset + slope * (right - left) / 2.0, scale));
    let [size] = property(node, "x_size").unwrap_or([bottom - top]);
    (!words.is_empty()).then_some(TranscribedLine { baseline, size: in_points(size, scale).max(1.0), words })
}

/// Gives the lines that are nearly the size of the median word that very size, as typed text would have.
fn even_sizes(lines: &mut [TranscribedLine]) {
    let mut sizes: Vec<f32> = lines.iter().flat_map(|line| line.words.iter().map(|_| line.size)).collect();
    sizes.sort_by(f32::total_cmp);
    let Some(&usual) = sizes.get(sizes.len() / 2) else { return };
    for line in lines.iter_mut().filter(|line| (1.0 / SIZE_ERROR..SIZE_ERROR).contains(&(line.size / usual))) {
        line.size = usual;
    }
}

struct Paragraph {
    /// In pixels.
    bounds: [f32; 4],
    lines: Vec<TranscribedLine>,
}

impl Paragraph {
    /// The position of its line that is level with `other`, if that lies within it.
    fn line_beside(&self, other: &Self) -> Option<usize> {
        let [stray] = &other.lines[..] else { return None };
        let (x, y) = ((other.bounds[0] + other.bounds[2]) / 2.0, (other.bounds[1] + other.bounds[3]) / 2.0);
        let [left, top, right, bottom] = self.bounds;
        if self.lines.len() < 2 || !(left..right).contains(&x) || !(top..bottom).contains(&y) {
            return None;
        }
        let is_level = |(own, other): (f32, f32)| (own - other).abs() < stray.size / 2.0;
        self.lines.iter().position(|line| line.baseline.zip(stray.baseline).is_some_and(is_level))
    }
}

/// Tesseract may cut a line at a wide space, and give its end as a paragraph after the column.
fn take_back_strays(paragraphs: &mut [Paragraph]) {
    for stray in 0..paragraphs.len() {
        let beside = |(host, own): (usize, &Paragraph)| Some((host, own.line_beside(&paragraphs[stray])?));
        if let Some((host, line)) = paragraphs.iter().enumerate().find_map(beside) {
            let taken = paragraphs[stray].lines.remove(0);
            paragraphs[host].lines.insert(line + 1, taken);
        }
    }
}

/// `scale` is the picture's pixels to a point.
pub fn lines(hocr: &str, scale: f32) -> Result<Vec<TranscribedLine>, String> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let page = Document::parse_with_options(hocr.trim_start(), options).map_err(|error| format!("no hOCR: {error}"))?;
    let mut paragraphs = Vec::new();
    for node in page.descendants().filter(|node| has_class(node, "ocr_par")) {
        let lines = node.children().filter_map(|node| line(node, scale)).collect();
        paragraphs.push(Paragraph { bounds: property(node, "bbox").unwrap_or_default(), lines });
    }
    take_back_strays(&mut paragraphs);
    let mut lines = Vec::new();
    for mut paragraph in paragraphs {
        even_sizes(&mut paragraph.lines);
        lines.extend(paragraph.lines);
    }
    even_sizes(&mut lines);
    Ok(lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_end_of_a_line_that_was_read_apart_goes_back_into_its_paragraph() {
        let line = |text: &str, left: u32, bottom: u32| {
            let title = format!("bbox {left} {} {} {bottom}; x_wconf 90", bottom - 40, left + 400);
            format!("<span title='{title}'><span class='ocrx_word' title='{title}'>{text}</span></span>")
        };
        let paragraph = |bounds: &str, lines: String| format!("<p class='ocr_par' title='bbox {bounds}'>{lines}</p>");
        let page = [
            paragraph("0 60 900 150", line("one", 0, 100) + &line("three", 0, 150)),
            paragraph("0 260 400 300", line("four", 0, 300)),
            paragraph("500 59 900 99", line("two", 500, 99)),
        ];
        let read = lines(&format!("<html>{}</html>", page.concat()), 1.0).unwrap();
        assert_eq!(read.iter().map(|line| &*line.words[0].text).collect::<Vec<_>>(), ["one", "two", "three", "four"]);
    }
}
