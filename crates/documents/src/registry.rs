//! The one table that maps names and first bytes to readers.

use crate::format::{Format, Kind};
use crate::input::error::ReadError;
use crate::input::file::{File, Text};
use crate::readers::references::{bibtex, endnote, endnote_xml, nbib, ris, web_of_science};
use crate::readers::signatures;
use crate::readers::tables::delimited;
use crate::{Options, Stream};

#[derive(Clone, Copy)]
pub enum Method {
    /// It is small enough for the page itself.
    Light(fn(Text, &Options) -> Result<Stream, ReadError>),
    /// It runs under a time limit, and in the page's worker. `heavy.rs` calls it.
    Heavy(Kind),
}

pub struct Reader {
    /// `None` for a zip, which is a folder of any format.
    pub format: Option<Format>,
    /// For a menu.
    pub label: &'static str,
    /// In lower case. A folder that holds such files is a pile.
    pub suffixes: &'static [&'static str],
    /// Whether a file that starts so has this format, whatever its name.
    pub is_recognised: fn(head: &str) -> bool,
    pub method: Method,
}

const fn light(
    format: Format,
    label: &'static str,
    suffixes: &'static [&'static str],
    is_recognised: fn(&str) -> bool,
    read: fn(Text, &Options) -> Result<Stream, ReadError>,
) -> Reader {
    Reader { format: Some(format), label, suffixes, is_recognised, method: Method::Light(read) }
}

const fn heavy(kind: Kind, format: Format, label: &'static str, suffixes: &'static [&'static str]) -> Reader {
    Reader { format: Some(format), label, suffixes, is_recognised: never, method: Method::Heavy(kind) }
}

fn never(_: &str) -> bool {
    false
}

/// The first that recognises a file reads it.
const READERS: &[Reader] = &[
    light(Format::Ris, "RIS", &[".ris"], ris::is_recognised, ris::read),
    light(Format::Nbib, "PubMed", &[".nbib"], nbib::is_recognised, nbib::read),
    light(Format::WebOfScience, "Web of Science", &[".ciw"], web_of_science::is_recognised, web_of_science::read),
    light(Format::Bibtex, "BibTeX", &[".bib", ".bibtex"], bibtex::is_recognised, bibtex::read),
    light(Format::Endnote, "EndNote", &[".enw"], endnote::is_recognised, endnote::read),
    light(Format::EndnoteXml, "EndNote XML", &[], endnote_xml::is_recognised, endnote_xml::read),
    // Annotation tools use a table's names too, so whoever knows their formats decides.
    light(Format::Csv, "A table (CSV or TSV)", &[], never, delimited::read),
    heavy(Kind::Pdf, Format::Pdf, "PDF", &[".pdf"]).known_by(signatures::is_pdf),
    heavy(Kind::Picture, Format::Picture, "A picture (PNG, JPEG or TIFF)", &[".png", ".jpg", ".jpeg", ".tif", ".tiff"]),
    heavy(Kind::Word, Format::Docx, "Word", &[".docx", ".docm"]),
    heavy(Kind::Rtf, Format::Rtf, "RTF", &[".rtf"]).known_by(signatures::is_rtf),
    heavy(Kind::Odt, Format::Odt, "OpenDocument text", &[".odt"]),
    heavy(Kind::Markdown, Format::Markdown, "Markdown", &[".md", ".markdown"]),
    heavy(Kind::Html, Format::Html, "HTML", &[".html", ".htm", ".xhtml"]).known_by(signatures::is_html),
    heavy(Kind::Workbook, Format::Excel, "Excel", &[".xlsx", ".xlsm", ".xls", ".ods"]),
    heavy(Kind::Parquet, Format::Parquet, "Parquet", &[".parquet", ".pq"]),
    heavy(Kind::Mail, Format::Eml, "E-mail", &[".eml"]).known_by(signatures::is_message),
    heavy(Kind::Mailbox, Format::Mbox, "Mailbox (mbox)", &[".mbox", ".mbx"]).known_by(signatures::is_mailbox),
    Reader { format: None, label: "Zip", suffixes: &[".zip"], is_recognised: never, method: Method::Heavy(Kind::Zip) },
];

/// These names are often given to another kind of file than they stand for.
const LOOSE_SUFFIXES: [&str; 2] = [".doc", ".msg"];

impl Reader {
    const fn known_by(self, is_recognised: fn(&str) -> bool) -> Self {
        Self { is_recognised, ..self }
    }

    /// By its name, or by its first bytes where its name says nothing.
    pub fn of_file(file: &File) -> Option<&'static Self> {
        if file.has_extension() && !file.has_suffix(&LOOSE_SUFFIXES) {
            return Self::of_name(&file.name);
        }
        Self::of_head(&String::from_utf8_lossy(&file.start()?))
    }

    pub fn of_name(name: &str) -> Option<&'static Self> {
        let name = name.to_ascii_lowercase();
        let name = name.strip_suffix(".gz").unwrap_or(&name);
        READERS.iter().find(|reader| reader.suffixes.iter().any(|suffix| name.ends_with(suffix)))
    }

    pub fn of_head(head: &str) -> Option<&'static Self> {
        READERS.iter().find(|reader| (reader.is_recognised)(head))
    }

    pub fn of_format(format: Format) -> Option<&'static Self> {
        READERS.iter().find(|reader| reader.format == Some(format))
    }

    /// `None` for a light reader.
    pub fn kind(&self) -> Option<Kind> {
        match self.method {
            Method::Light(_) => None,
            Method::Heavy(kind) => Some(kind),
        }
    }
}

impl Kind {
    pub fn of_name(name: &str) -> Option<Self> {
        Reader::of_name(name)?.kind()
    }

    /// By the file itself, unless a format was named. A zip is a folder, whatever the format of its files.
    pub fn of(file: &File, named: Option<Format>) -> Option<Self> {
        match (Self::of_name(&file.name), named) {
            (Some(Self::Zip), Some(Format::Docx)) => Some(Self::Word),
            (Some(Self::Zip), _) => Some(Self::Zip),
            (_, None) => Reader::of_file(file)?.kind(),
            (_, Some(format)) => Reader::of_format(format)?.kind(),
        }
    }

    pub fn format(self) -> Option<Format> {
        READERS.iter().find(|reader| reader.kind() == Some(self))?.format
    }
}
