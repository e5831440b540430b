//! Files that were prepared elsewhere, as the page has them.

use std::io::{Cursor, Read, Write};

use super::*;
use hare_documents::input::file::Prepared;
use hare_documents::input::need::Need;
use hare_documents::preparing::{Order, fulfil};

fn prepare(file: &mut File, reading: &ReadOptions) {
    let Some(need) = Need::of(file, &reading.for_documents()) else { return };
    let mut bytes = Vec::new();
    file.bytes().unwrap().read_to_end(&mut bytes).unwrap();
    let order = Order { need: need.clone(), name: file.name.clone(), path: file.path.clone() };
    file.take_prepared(need, fulfil(&order, &bytes, &mut Default::default()));
    if let Some(Prepared::Read(contents)) = &mut file.prepared {
        for inner in &mut contents.embedded {
            prepare(inner, reading);
        }
    }
}

#[test]
fn prepared_files_give_the_documents_that_they_give_when_read_here() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in [("a.md", &b"# One\n\n*two*"[..]), ("b.txt", b"caf\xe9"), ("c.pdf", b"no PDF")] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    let files = vec![
        File::in_memory("more.zip", zip.finish().unwrap().into_inner()),
        File::in_memory("wide.txt", &b"\xff\xfeh\0i\0"[..]),
        File::in_memory("page.html", &b"<p>na\xefve</p>"[..]),
    ];
    let options = || ReadOptions { encoding: Some("windows-1252".to_owned()), ..ReadOptions::default() };
    let read = |files| {
        let reading = options();
        (read_all(files, Some("pile"), &reading).unwrap(), reading.account.entries())
    };

    let mut prepared = files.clone();
    for file in &mut prepared {
        prepare(file, &options());
        assert!(file.prepared.is_some());
    }
    let (scores, account) = read(prepared);
    let texts: Vec<&str> = scores.documents.iter().map(|scored| scored.document.text.trim()).collect();
    assert_eq!(texts, ["One\n\ntwo", "café", "naïve", "hi"]);
    assert_eq!((scores, account), read(files));
}
