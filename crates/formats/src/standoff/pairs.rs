//! Pairs each file of standoff annotations with its text.

use std::collections::{HashMap, HashSet};

use crate::input::counting::Offsets;
use crate::input::error::ReadError;
use crate::input::file::File;
use crate::input::locate::{Convention, Target};
use crate::input::remedy::Remedy;
use crate::input::spans::Unread;
use crate::standoff::{brat, hare_standoff, knowtator};
use crate::{Format, ReadOptions};
use hare_core::corpus::gold::Gold;

const SUFFIXES: [(&str, Format); 3] =
    [(".knowtator.xml", Format::Knowtator), (".ann", Format::Brat), (".csv", Format::HareStandoff)];

/// One text's annotations, not yet read.
pub struct Annotations {
    pub file: File,
    format: Format,
}

/// Annotations, by the name of their text without `.txt`.
#[derive(Default)]
pub struct Pairs {
    by_text: HashMap<String, Annotations>,
    /// Whether the texts lie in the `txt` folder of the original HARE's layout.
    in_hare_layout: bool,
}

impl Pairs {
    pub fn take(&mut self, stem: &str) -> Option<Annotations> {
        self.by_text.remove(stem)
    }

    /// The id of the document whose text is `stem` + `.txt`.
    pub fn id_of<'a>(&self, stem: &'a str) -> &'a str {
        if self.in_hare_layout { stem.strip_prefix("txt/").unwrap_or(stem) } else { stem }
    }

    fn add(&mut self, stem: &str, annotations: Annotations) -> Result<(), ReadError> {
        let format = annotations.format;
        self.in_hare_layout |= format == Format::HareStandoff;
        let Some(twin) = self.by_text.insert(stem.to_owned(), annotations) else { return Ok(()) };
        if twin.format == format {
            return Err(twin
                .file
                .whole()
                .error(format!("its text has other annotations, in {}", self.by_text[stem].file.path)));
        }
        let remedy = Remedy::ChooseFormat { candidates: vec![twin.format, format] };
        Err(twin.file.whole().error("its text has annotations in two formats").with(remedy))
    }
}

/// Takes the annotations out of `files`, and gives the rest back.
pub fn find(files: Vec<File>, reading: &ReadOptions) -> Result<(Pairs, Vec<File>), ReadError> {
    let texts: HashSet<String> = files.iter().filter_map(|file| file.stem(".txt")).map(str::to_owned).collect();
    let mut pairs = Pairs::default();
    let mut others = Vec::new();
    for file in files {
        let Some((format, stems)) = text_stems(&file) else {
            others.push(file);
            continue;
        };
        let found = stems.iter().find(|&stem| texts.contains(stem));
        if reading.format.is_some_and(|wanted| wanted != format) {
            others.push(file);
        } else if let Some(stem) = found {
            pairs.add(stem, Annotations { file, format })?;
        } else if format == Format::HareStandoff {
            others.push(file);
        } else if format == Format::Knowtator && file.is_under("adjudication") {
            reading.notices.add("files of eHOST's adjudication folder, left out", &file.path);
        } else {
            return Err(file.whole().error(format!("its text, {:?}, is missing", format!("{}.txt", stems[0]))));
        }
    }
    Ok((pairs, others))
}

/// Where the text of a standoff file named `name` may be, the likeliest first, relative to the same folder.
pub fn texts_of(name: &str) -> Vec<String> {
    let stems = text_stems(&File::in_memory(name, [])).map(|(_, stems)| stems).unwrap_or_default();
    stems.iter().map(|stem| format!("{stem}.txt")).collect()
}

/// What the annotations beside a text named `name` may be called.
pub fn annotations_of(name: &str) -> Vec<String> {
    let Some(stem) = name.strip_suffix(".txt") else { return Vec::new() };
    [".ann", ".txt.knowtator.xml", ".knowtator.xml"].iter().map(|suffix| format!("{stem}{suffix}")).collect()
}

/// A standoff file's format, and one or more names that its text may have before `.txt`.
fn text_stems(file: &File) -> Option<(Format, Vec<String>)> {
    let (stem, format) = SUFFIXES.iter().find_map(|&(suffix, format)| Some((file.stem(suffix)?, format)))?;
    let mut stems = match format {
        Format::HareStandoff => vec![moved(stem, "csv", "txt")?],
        // eHOST keeps texts in `corpus` and annotations in `saved`.
        Format::Knowtator => moved(stem, "saved", "corpus").into_iter().chain([stem.to_owned()]).collect(),
        _ => vec![stem.to_owned()],
    };
    // Knowtator adds its suffix to the text's whole name. brat replaces `.txt`, so `a.txt.ann` is `a.txt.txt`'s.
    let shorter: Vec<String> = stems.iter().filter_map(|stem| stem.strip_suffix(".txt")).map(str::to_owned).collect();
    let at = if format == Format::Knowtator { 0 } else { stems.len() };
    stems.splice(at..at, shorter);
    Some((format, stems))
}

/// The same path under a sibling of its innermost folder named `from`.
fn moved(path: &str, from: &str, to: &str) -> Option<String> {
    let rooted = format!("/{path}");
    let (above, below) = rooted.rsplit_once(&format!("/{from}/"))?;
    Some(format!("{above}/{to}/{below}")[1..].to_owned())
}

impl Annotations {
    /// `None` where the text is to count as unlabelled.
    pub fn gold(self, text: &str, had_bom: bool, reading: &ReadOptions) -> Result<Option<Gold>, ReadError> {
        reading.account.note_format(self.format);
        let content = self.file.read_in(reading.encoding.as_deref())?;
        let (raw, usual) = match self.format {
            Format::Knowtator => (knowtator::parse(content, &reading.notices)?, Offsets::Utf16),
            Format::HareStandoff => (hare_standoff::parse(content)?, Offsets::CodePoints),
            _ => (brat::parse(content, &reading.notices)?, Offsets::CodePoints),
        };
        if raw.spans.is_empty() && reading.empty_is_unlabelled {
            return Ok(None);
        }
        if raw.spans.is_empty() && raw.unread == Unread::Nothing && self.format != Format::HareStandoff {
            let what =
                "annotation files with no spans, taken as having nothing relevant, though opening a text makes one too";
            reading.notices.add_with(what, Remedy::TakeEmptyAsUnlabelled, &self.file.path);
        }
        let target = Target { text, convention: Convention::Usually(usual), had_bom, file: &self.file.path };
        raw.into_gold(target, reading)
    }
}
