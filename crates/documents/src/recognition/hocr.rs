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

/// `scale` is the picture's pixels to a point.
pub fn lines(hocr: &str, scale: f32) -> Result<Vec<TranscribedLine>, String> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let page = Document::parse_with_options(hocr.trim_start(), options).map_err(|error| format!("no hOCR: {error}"))?;
    let mut lines = Vec::new();
    for paragraph in page.descendants().filter(|node| has_class(node, "ocr_par")) {
        let mut own: Vec<TranscribedLine> = paragraph.children().filter_map(|node| line(node, scale)).collect();
        even_sizes(&mut own);
        lines.extend(own);
    }
    even_sizes(&mut lines);
    Ok(lines)
}
