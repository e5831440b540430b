//! Makes files of what a zip, a message or a portfolio holds.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::Options;
use crate::extracted::{Found, Member};
use crate::format::Kind;
use crate::input::error::ReadError;
use crate::input::file::{Contents, File, Prepared};

/// What a heavy reader finds in a file, now or when the file was prepared.
pub fn contents(file: &File, kind: Kind, reading: &Options) -> Result<Contents, ReadError> {
    match &file.prepared {
        Some(Prepared::Read(contents)) => Ok(contents.clone()),
        Some(Prepared::Failed(error)) => Err(error.clone()),
        #[cfg(feature = "heavy")]
        _ => {
            check_allowance(file)?;
            with_files(file, crate::heavy::extract(file, kind, reading, &mut Default::default())?)
        }
        #[cfg(not(feature = "heavy"))]
        _ => {
            _ = (kind, reading);
            Err(file.whole().error("this kind of file cannot be read here"))
        }
    }
}

/// Fails, before any work is done on `file`, if the file that holds it has passed a limit.
pub fn check_allowance(file: &File) -> Result<(), ReadError> {
    file.nesting.check().map_err(|refusal| file.whole().error(refusal))
}

/// Each file's name is that within `container`, and its path starts with the container's.
pub(crate) fn with_files(container: &File, found: Found) -> Result<Contents, ReadError> {
    let Found { extracted, embedded: members } = found;
    let mut contents = Contents { extracted: extracted.map(Arc::new), embedded: Vec::new() };
    if members.is_empty() {
        return Ok(contents);
    }
    let bytes = members.iter().flat_map(|member| &member.bytes).map(|bytes| bytes.len() as u64).sum();
    let nesting = container.nesting.within(members.len(), bytes).map_err(|refusal| container.whole().error(refusal))?;
    for member in with_distinct_names(members) {
        let mut file = file_of(member);
        file.path = format!("{}/{}", container.path, file.name);
        // So its listed name has the container's number.
        file.checksum = container.checksum.filter(|_| container.listed_name() != container.name);
        file.nesting = nesting.clone();
        contents.embedded.push(file);
    }
    Ok(contents)
}

/// One that could not be taken out says why when it is read.
fn file_of(member: Member) -> File {
    match member.bytes {
        Ok(bytes) => File::in_memory(&member.name, bytes),
        Err(cause) => File::new(String::new(), member.name, move || Err(std::io::Error::other(cause.clone()))),
    }
}

/// A second `letter.txt` becomes `letter (2).txt`.
fn with_distinct_names(mut members: Vec<Member>) -> Vec<Member> {
    let given: HashSet<String> = members.iter().map(|member| member.name.clone()).collect();
    let mut counts: HashMap<String, usize> = HashMap::new();
    for member in &mut members {
        let count = counts.entry(member.name.clone()).or_default();
        *count += 1;
        if *count == 1 {
            continue;
        }
        let title = File::in_memory(&member.name, []).title().to_owned();
        let extension = member.name[title.len()..].to_owned();
        while given.contains(&format!("{title} ({count}){extension}")) {
            *count += 1;
        }
        member.name = format!("{title} ({count}){extension}");
    }
    members
}
