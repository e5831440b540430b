//! The links from one part of a Word file to others, which its standard calls relationships.

use roxmltree::Node;

use crate::readers::archive::Archive;
use crate::readers::package::{parse, part};
use crate::refusal::Refusal;

pub struct Link {
    pub id: String,
    /// The end of its type, such as `footnotes`.
    pub kind: String,
    pub path: String,
}

/// Those of the part at `path`, in order of their own paths. The package's own have an empty `path`.
pub fn links_of(package: &mut Archive, path: &str) -> Result<Vec<Link>, Refusal> {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let Some(list) = part(package, &format!("{folder}_rels/{name}.rels"))? else { return Ok(Vec::new()) };
    let link = |node: Node| {
        Some(Link {
            id: node.attribute("Id").unwrap_or_default().to_owned(),
            kind: node.attribute("Type")?.rsplit('/').next()?.to_owned(),
            path: resolved(folder, node.attribute("Target")?),
        })
    };
    let mut links: Vec<_> = parse(&list)?.root_element().children().filter_map(link).collect();
    links.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(links)
}

fn resolved(folder: &str, target: &str) -> String {
    let start = if target.starts_with('/') { "" } else { folder };
    let mut steps = Vec::new();
    for step in start.split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => _ = steps.pop(),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}
