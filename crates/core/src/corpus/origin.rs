//! Where a document came from: its file, and where its pages start. Both are metadata, so any format keeps them.

use super::Document;

pub const FILE: &str = "source_file";
const PAGE_STARTS: &str = "page_starts";

impl Document {
    /// The file's name within the folder that was opened.
    pub fn file(&self) -> Option<&str> {
        self.meta.get(FILE)?.as_str()
    }

    /// A file that is already known stays, as in a corpus that was converted from PDFs.
    pub fn set_file(&mut self, name: &str) {
        self.meta.entry(FILE.to_owned()).or_insert_with(|| name.into());
    }

    /// `starts` has an offset in code points for each page, in order. An empty page starts where the next does.
    pub fn set_page_starts(&mut self, starts: Vec<u32>) {
        if !starts.is_empty() {
            self.meta.insert(PAGE_STARTS.to_owned(), starts.into());
        }
    }

    /// The page, from 1, on which the character at `offset` lies. It is the page's position in the file, whatever
    /// number is printed on it.
    pub fn page_at(&self, offset: u32) -> Option<u32> {
        let starts = self.meta.get(PAGE_STARTS)?.as_array()?;
        let begun = starts.partition_point(|start| start.as_u64().is_some_and(|start| start <= u64::from(offset)));
        (begun > 0).then_some(begun as u32)
    }

    /// The names of the metadata that is meant to be read by a person.
    pub fn column_names(&self) -> impl Iterator<Item = &str> {
        let shown = self.meta.iter().filter(|(name, value)| *name != PAGE_STARTS || !value.is_array());
        shown.map(|(name, _)| name.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_offset_gives_its_page_and_empty_pages_are_counted() {
        let mut document = Document::new("a.pdf", "one two three");
        assert_eq!(document.page_at(0), None);
        document.set_file("a.pdf");
        document.set_page_starts(vec![0, 4, 4, 8]);
        assert_eq!([0, 3, 4, 7, 8, 12].map(|offset| document.page_at(offset).unwrap()), [1, 1, 3, 3, 4, 4]);
        assert_eq!(document.column_names().collect::<Vec<_>>(), ["source_file"]);
    }
}
