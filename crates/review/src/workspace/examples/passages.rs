//! Pasted passages. Each teaches, and one that is surely a unit of the pile is also that unit's verdict.

use hare_core::search::words::words;

use super::Located;
use crate::catalog::Catalog;
use crate::duplicates::citation::folded_words;
use crate::event::Example;
use crate::project::Project;
use crate::topic::Topic;
use crate::workspace::Declined;

/// Each is looked for in every unit, and is learnt from anew after each verdict.
const MOST_PASSAGES: usize = 200;
/// Fewer words than this may stand in a unit that is about something else.
const LEAST_WORDS_OF_PART: usize = 8;

/// With a space on each side of every word, so that one holds another only by whole words.
fn spaced(text: &str) -> String {
    format!(" {} ", folded_words(text).join(" "))
}

fn paragraphs(text: &str) -> Vec<String> {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let mut paragraphs: Vec<String> = lines.split(|line| line.is_empty()).map(|lines| lines.join("\n")).collect();
    paragraphs.retain(|paragraph| !words(paragraph).is_empty());
    paragraphs
}

pub(super) fn locate(
    project: &Project,
    catalog: &Catalog,
    topic: &Topic,
    text: &str,
    relevant: bool,
) -> Result<Located, Declined> {
    let pasted = paragraphs(text);
    if pasted.is_empty() {
        return Err(Declined::Empty);
    } else if pasted.len() > MOST_PASSAGES {
        return Err(Declined::Unusable(format!("Give at most {MOST_PASSAGES} passages at a time.")));
    }
    // All that was pasted may be one unit, as a title with its abstract is.
    let sought: Vec<String> = pasted.iter().map(String::as_str).chain([text]).map(spaced).collect();
    // A unit that holds a relevant part is relevant. One that holds another part may be relevant too.
    let may_be_part: Vec<bool> = sought.iter().map(|own| relevant && words(own).len() >= LEAST_WORDS_OF_PART).collect();
    let mut holders: Vec<Vec<usize>> = vec![Vec::new(); sought.len()];
    let units = project.documents().iter().flat_map(|document| {
        catalog.unit().byte_ranges(&document.text).into_iter().map(|range| spaced(&document.text[range]))
    });
    for (unit, own) in units.enumerate() {
        for (at, passage) in sought.iter().enumerate() {
            if own == *passage || (may_be_part[at] && own.contains(passage)) {
                holders[at].push(unit);
            }
        }
    }

    let original = |unit: usize| catalog.entries()[unit].original;
    // Each document's answer is read in that document.
    let is_one = |units: &Vec<usize>| {
        units.len() == 1 || (!topic.seeks_answers() && units.iter().all(|&unit| original(unit) == original(units[0])))
    };
    let (sure, unsure): (Vec<_>, Vec<_>) = holders.into_iter().partition(is_one);
    let mut verdicts: Vec<(usize, bool)> = sure.concat().into_iter().map(|unit| (unit, relevant)).collect();
    verdicts.sort_unstable();
    verdicts.dedup();
    let remark =
        (!unsure.is_empty()).then_some("A passage that stands in several places is left for you to read in each.");
    Ok(Located {
        verdicts,
        texts: pasted.into_iter().map(|text| Example { text, relevant }).collect(),
        remarks: remark.map(str::to_owned).into_iter().collect(),
    })
}
