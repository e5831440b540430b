//! Writes any document as a RIS record.

use std::borrow::Cow;

use super::fields::{NAMES, is_ris_tag};
use super::markup::{plain_abstract, plain_title};
use hare_core::corpus::Document;

/// What databases call the columns of their tables, in lower case and without spaces. The first that is there
/// takes the tag.
const COLUMNS: [(&str, &[&str]); 11] = [
    ("TI", &["title", "ti", "articletitle", "documenttitle", "primarytitle", "itemtitle", "papertitle", "t1"]),
    ("AB", &["abstract", "abstractnote", "ab"]),
    ("AU", &["authors", "au", "author", "authornames", "authorfullnames", "firstauthors", "creator"]),
    ("PY", &["year", "py", "publicationyear", "pubyear", "publishedyear", "yearpublished", "yearofpublication"]),
    ("DO", &["doi", "do", "di", "itemdoi", "digitalobjectidentifier", "doilink", "doiurl"]),
    ("JF", &["jf", "journal", "sourcetitle", "publicationtitle", "journaltitle", "journalname", "journalbook"]),
    ("IS", &["is", "issue"]),
    ("SP", &["sp", "pages", "pagestart", "startpage"]),
    ("EP", &["ep", "pageend", "endpage"]),
    ("KW", &["keywords", "kw", "authorkeywords"]),
    ("UR", &["url", "ur", "link"]),
];

/// A column of metadata, with the tag that it is written under.
struct Field<'a> {
    name: &'a str,
    tag: Option<&'a str>,
    value: Cow<'a, str>,
}

fn fields_of(document: &Document) -> Vec<Field<'_>> {
    let field = |name| Some(Field { name, tag: own_tag(name), value: document.column(name)? });
    let mut fields: Vec<Field> = document.column_names().filter_map(field).collect();
    let letters = |name: &str| name.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "");
    let names: Vec<String> = fields.iter().map(|field| letters(field.name)).collect();
    for (tag, known) in COLUMNS {
        if let Some(index) = known.iter().find_map(|known| names.iter().position(|name| name == known)) {
            fields[index].tag = Some(tag);
        }
    }
    fields
}

fn own_tag(name: &str) -> Option<&str> {
    let named = NAMES.iter().find(|(_, known)| known.eq_ignore_ascii_case(name)).map(|&(tag, _)| tag);
    named.or(Some(name).filter(|name| is_ris_tag(name) && *name != "ER"))
}

fn take<'a>(fields: &mut Vec<Field<'a>>, wanted: impl Fn(&Field) -> bool) -> Option<Cow<'a, str>> {
    let index = fields.iter().position(wanted)?;
    Some(fields.remove(index).value)
}

/// A table has all the authors in one cell: `Ng, A.; Roy, B.`, or PubMed's `Ng A, Roy BC`.
fn authors(list: &str) -> Vec<&str> {
    let ends_in_initials = |name: &str| {
        let last = name.trim().rsplit_once(' ');
        last.is_some_and(|(_, initials)| initials.len() <= 8 && !initials.contains(char::is_lowercase))
    };
    if list.contains('\n') {
        list.lines().collect()
    } else if !list.contains(';') && list.split(',').all(ends_in_initials) {
        list.split(',').collect()
    } else {
        list.split(';').collect()
    }
}

/// Most programs keep only one line of a title or an abstract.
fn on_one_line(text: &str) -> String {
    text.split(['\n', '\r']).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The text may be the title, the abstract or both, and the metadata may hold either.
fn title_and_abstract(text: &str, fields: &mut Vec<Field>) -> (String, String) {
    let written = take(fields, |field| field.tag == Some("TI")).unwrap_or_default();
    let title = plain_title(&written);
    let after = |title: &str| text.strip_prefix(title).filter(|rest| rest.is_empty() || rest.starts_with('\n'));
    let rest = after(&title).or_else(|| after(&written)).unwrap_or(text).trim();
    if !title.is_empty() && !rest.is_empty() {
        return (title, rest.to_owned());
    }
    match take(fields, |field| field.tag == Some("AB")).map(|summary| plain_abstract(&summary)) {
        Some(summary) if title.is_empty() && summary != rest => (rest.to_owned(), summary),
        Some(summary) => (title, summary),
        None => (title, rest.to_owned()),
    }
}

/// Metadata that RIS has no tag for becomes notes, as `name: value`.
pub fn to_ris(document: &Document) -> String {
    let mut fields = fields_of(document);
    let is_kind = |value: &str| value.len() <= 7 && value.bytes().all(|byte| byte.is_ascii_uppercase());
    let kind = take(&mut fields, |field| field.tag == Some("TY") && is_kind(&field.value));
    let (title, summary) = title_and_abstract(&document.text, &mut fields);
    let mut record = format!("TY  - {}\r\n", kind.as_deref().unwrap_or("GEN"));
    let mut write = |tag: &str, prefix: &str, value: &str| {
        for line in value.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()) {
            record.push_str(&format!("{tag}  - {prefix}{line}\r\n"));
        }
    };
    write("TI", "", &on_one_line(&title));
    for Field { name, tag, value } in fields {
        match tag {
            Some("AU") => write("AU", "", &authors(&value).join("\n")),
            None | Some("TY" | "TI" | "AB") => write("N1", &format!("{}: ", on_one_line(name)), &value),
            Some(tag) => write(tag, "", &value),
        }
    }
    write("AB", "", &on_one_line(&summary));
    record + "ER  - \r\n\r\n"
}
