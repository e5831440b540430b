//! The kinds of file that are often taken for documents and have no reader, with what to do about each.

use crate::input::file::File;

const ADVICE: [(&[&str], &str); 9] = [
    (&[".gif", ".bmp", ".heic", ".webp"], "this kind of picture is not read; for OCR, save it as PNG or JPEG"),
    (&[".doc", ".dot"], "Word's old .doc format is not read; save it as .docx or PDF"),
    (&[".pages", ".wpd", ".wps"], "this kind of document is not read; save it as .docx or PDF"),
    (&[".msg", ".oft"], "Outlook's .msg format is not read; save the message as .eml or PDF"),
    (&[".pst", ".ost", ".olm"], "Outlook's mailboxes are not read; export the messages as .eml or mbox"),
    (&[".pptx", ".pptm", ".ppsx", ".ppt", ".pps", ".odp"], "presentations are not read; save the slides as PDF"),
    (&[".xlsb", ".numbers"], "this kind of spreadsheet is not read; save it as .xlsx or CSV"),
    (&[".enl", ".enlx"], "EndNote's libraries are not read; export the references as RIS or XML"),
    (&[".7z", ".rar", ".tar", ".tgz"], "this kind of archive is not read; unpack it, or pack it as a zip"),
];

/// `None` for any other kind of file.
pub fn advice(file: &File) -> Option<&'static str> {
    ADVICE.iter().find(|(suffixes, _)| file.has_suffix(suffixes)).map(|&(_, advice)| advice)
}
