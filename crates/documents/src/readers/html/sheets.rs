//! The rules of a page's own style sheets that hold on a wide screen.

use super::tree::Tree;

/// Each as written, without comments, and with the rules of each `@media` block either freed from it or dropped.
pub fn on_screen(tree: &Tree) -> Vec<String> {
    let sheets = tree.root().descendants().filter(|node| node.name() == "style");
    let in_force = sheets.filter(|sheet| is_for_screen(sheet.attribute("media").unwrap_or_default()));
    in_force.flat_map(|sheet| rules_in_force(&without_comments(&sheet.all_text()))).collect()
}

fn is_for_screen(queries: &str) -> bool {
    let holds = |term: &str| matches!(term, "" | "all" | "screen" | "only screen") || term.starts_with("(min-width");
    queries.to_ascii_lowercase().split(',').any(|query| query.split(" and ").map(str::trim).all(holds))
}

fn without_comments(sheet: &str) -> String {
    let mut rules = String::new();
    let mut rest = sheet;
    while let Some((before, after)) = rest.split_once("/*") {
        rules.push_str(before);
        rest = after.split_once("*/").map_or("", |(_, after)| after);
    }
    rules.push_str(rest);
    ["<!--", "-->", "<![CDATA[", "]]>"].iter().fold(rules, |rules, wrapper| rules.replace(wrapper, " "))
}

fn rules_in_force(sheet: &str) -> Vec<String> {
    let mut rules = Vec::new();
    let mut rest = sheet;
    loop {
        // A closing brace here is that of a block whose rules were freed.
        rest = rest.trim_start_matches(|character: char| character.is_whitespace() || character == '}');
        let is_at_rule = rest.starts_with('@');
        let Some(end) = rest.find(|sign| sign == '{' || (is_at_rule && sign == ';')) else { return rules };
        let prelude = &rest[..end];
        let is_freed = prelude.strip_prefix("@media").is_some_and(is_for_screen) || prelude.starts_with("@layer");
        let length = if is_freed || rest[end..].starts_with(';') { end + 1 } else { end + block_length(&rest[end..]) };
        if !is_at_rule {
            rules.push(rest[..length].to_owned());
        }
        rest = &rest[length..];
    }
}

fn block_length(block: &str) -> usize {
    let mut depth = 0;
    let is_end = |byte| {
        depth += i64::from(byte == b'{') - i64::from(byte == b'}');
        depth == 0
    };
    block.bytes().position(is_end).map_or(block.len(), |end| end + 1)
}
