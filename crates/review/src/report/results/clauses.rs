//! The numbers by which a contract's reader cites it.

use std::ops::Range;

const DIVISIONS: [&str; 5] = ["article", "section", "clause", "paragraph", "§"];
const UP_TO_NINETEEN: [&str; 19] = [
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 4] = ["twenty", "thirty", "forty", "fifty"];
/// A heading that is further back than this may no longer hold.
const REACH_BYTES: usize = 3000;

struct Heading {
    at: usize,
    /// Such as "clause" or "article".
    division: &'static str,
    number: String,
}

/// As "12.3" or "7". A date, a year or a sum is none.
fn number_in(word: &str) -> Option<&str> {
    let number = word.trim_end_matches(['.', ':']);
    let is_part = |part: &str| (1..=2).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    number.split('.').all(is_part).then_some(number)
}

/// As "IV", "ELEVEN" or "Twenty-One".
fn is_lettered_number(word: &str) -> bool {
    let is_spelt = |part: &str| UP_TO_NINETEEN.iter().chain(&TENS).any(|name| part.eq_ignore_ascii_case(name));
    word.starts_with(char::is_uppercase) && (word.chars().all(|c| "IVXL".contains(c)) || word.split('-').all(is_spelt))
}

/// What `text` starts with, if that is as in "12.3 Governing law", "7. Notices" or "ARTICLE IV Term". A dose is none.
fn heading(text: &str) -> Option<(&'static str, &str)> {
    let mut words = text.split_whitespace();
    let first = words.next()?;
    let is_named = |name: &&str| first.eq_ignore_ascii_case(name) && !first.starts_with(char::is_lowercase);
    let (division, number) = match DIVISIONS.into_iter().find(is_named) {
        Some(division) => {
            let word = words.next()?;
            let lettered = Some(word.trim_end_matches(['.', ':'])).filter(|own| is_lettered_number(own));
            (division, number_in(word).or(lettered)?)
        }
        None => ("clause", number_in(first).filter(|_| first.contains('.'))?),
    };
    let title = words.find(|word| word.contains(char::is_alphanumeric))?;
    title.trim_start_matches(['"', '“']).starts_with(char::is_uppercase).then_some((division, number))
}

/// The number after "4" or "12.3".
fn successor(number: &str) -> Option<String> {
    let (parent, last) = number.split_at(number.rfind('.').map_or(0, |dot| dot + 1));
    Some(format!("{parent}{}", last.parse::<u32>().ok()? + 1))
}

/// Those that start a line, follow a sentence, or go on counting, as after an address or a page's number. Any other
/// number is a reference to a clause, or an amount.
fn headings(text: &str, within: Range<usize>) -> Vec<Heading> {
    let starts =
        text[within.clone()].char_indices().filter(|(_, c)| !c.is_whitespace()).map(|(at, _)| within.start + at);
    let mut found: Vec<Heading> = Vec::new();
    for at in starts.filter(|&at| text[..at].chars().next_back().is_none_or(char::is_whitespace)) {
        let Some((division, number)) = heading(&text[at..]) else { continue };
        let before = text[..at].trim_end();
        let gap = &text[before.len()..at];
        let follows_page_number = before.trim_end_matches(|c: char| c != '\n' && !c.is_alphabetic()).ends_with("\n\n");
        let is_set_apart =
            before.is_empty() || gap.contains('\n') || before.ends_with(['.', ':', ';']) || follows_page_number;
        let next = found.last().and_then(|last| successor(&last.number));
        let counts_on = division == "clause" && next.as_deref() == Some(number);
        let last_word = before.rsplit(char::is_whitespace).next().unwrap_or("");
        let is_cited = DIVISIONS.iter().any(|name| last_word.trim_end_matches('s').eq_ignore_ascii_case(name));
        if !is_cited && (is_set_apart || counts_on) {
            found.push(Heading { at, division, number: number.to_owned() });
        }
    }
    found
}

/// Where clauses run on in one passage, the only one of them that holds `words`.
pub fn clause_with(text: &str, passage: Range<usize>, words: &str) -> Option<Range<usize>> {
    let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let mut ends: Vec<usize> = headings(text, passage.clone()).iter().map(|heading| heading.at).collect();
    ends.insert(0, passage.start);
    ends.push(passage.end);
    let words = Some(plain(words)).filter(|own| !own.is_empty())?;
    let mut holders =
        ends.windows(2).map(|pair| pair[0]..pair[1]).filter(|own| plain(&text[own.clone()]).contains(&words));
    holders.next().filter(|_| holders.next().is_none())
}

/// A line of clause numbers alone was a margin, which no longer stands beside the clauses that it numbered.
fn is_stray_number(line: &str) -> bool {
    line.ends_with('\n') && line.contains('.') && line.split_whitespace().all(|word| number_in(word).is_some())
}

/// The clause or clauses that some bytes of a text are in.
pub fn citation(text: &str, quoted: Range<usize>) -> Option<String> {
    let all = headings(text, text.ceil_char_boundary(quoted.start.saturating_sub(REACH_BYTES))..quoted.end);
    let first_word = quoted.start + text[quoted.clone()].find(char::is_alphabetic).unwrap_or(0);
    let (before, inside) = all.split_at(all.partition_point(|heading| heading.at <= first_word));
    let named = |heading: &Heading| format!("{} {}", heading.division, heading.number);
    // A plain number may be that of a list's last item, which says nothing of the paragraphs after it.
    let still_holds = |heading: &&Heading| {
        let is_plain = heading.division == "clause" && !heading.number.contains('.');
        let since = &text[heading.at..quoted.start.max(heading.at)];
        if is_plain { !since.contains('\n') } else { !since.split_inclusive('\n').any(is_stray_number) }
    };
    Some(match (before.last().filter(still_holds), inside.last()) {
        (Some(first), None) if first.at >= quoted.start => named(first),
        (Some(first), None) => format!("under {}", named(first)),
        (Some(first), Some(last)) => format!("{} to {}", named(first), named(last)),
        (None, Some(last)) if inside.len() > 1 => format!("from before {} to {}", named(&inside[0]), named(last)),
        (None, last) => format!("up to {}", named(last?)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clause_is_known_by_a_number_that_is_no_date_dose_or_reference() {
        let cited = |text: &str| citation(text, 0..text.len()).unwrap_or_default();
        let clauses = ["12.3 Governing law", "7. Notices", "ARTICLE IV - Term", "Section 5.2. Fees"];
        assert_eq!(clauses.map(cited), ["clause 12.3", "clause 7", "article IV", "section 5.2"]);
        let others =
            ["2.5 mg daily", "12.03.2020 Seen today", "30 Days pass", "See Section\n4.1 Fees", "Aged 12. She fell"];
        assert_eq!(others.map(cited), [""; 5]);
    }

    #[test]
    fn of_clauses_that_run_on_the_one_with_the_answer_is_cited() {
        let text = "9. Notices are written. 10. The law is Ohio's.\n\nIts courts hear us.";
        assert_eq!(citation(text, 0..46).unwrap(), "clause 9 to clause 10");
        assert_eq!(citation(text, clause_with(text, 0..46, "ohio").unwrap()).unwrap(), "clause 10");
        assert_eq!(citation(text, 39..46).unwrap(), "under clause 10");
        assert_eq!(citation(text, 48..text.len()), None);
        assert_eq!(citation("9.1 Law\n\nIt is Ohio's.", 9..22).unwrap(), "under clause 9.1");
        assert_eq!(clause_with(text, 0..46, "e"), None);
    }

    #[test]
    fn page_numbers_and_numbers_from_a_margin_mislead_no_citation() {
        let from = |text: &str, start: &str| citation(text, text.find(start).unwrap()..text.len());
        assert_eq!(from("It ends.\n\n-3-  4 13.  GOVERNING LAW", "-3-").unwrap(), "clause 13");
        assert_eq!(from("11. 11.1\n\n11.2.\n\nSource: a filing\n\nTERM It ends.", "TERM"), None);
        assert_eq!(from("C) It ends. 17. Effect. 18. Reports", "C)").unwrap(), "from before clause 17 to clause 18");
    }

    #[test]
    fn an_article_may_have_its_number_in_words() {
        let text = "9.2 Fees are due.\n\nARTICLE TEN TERM\n\nIt ends.\n\nARTICLE ELEVEN LAW\n\n11.1 Ohio's law holds.";
        let cited = |start: &str, end: usize| citation(text, text.find(start).unwrap()..end).unwrap();
        assert_eq!(cited("ARTICLE ELEVEN", text.len()), "article ELEVEN to clause 11.1");
        assert_eq!(cited("It ends", text.find("\n\nARTICLE ELEVEN").unwrap()), "under article TEN");
        assert_eq!(citation("Article Twenty-One: Law", 0..23).unwrap(), "article Twenty-One");
        assert_eq!(citation("Section one Of these", 0..20), None);
    }

    #[test]
    fn a_number_that_counts_on_starts_a_clause_wherever_it_stands() {
        let last_word = |text: &str| citation(text, text.len() - 4..text.len()).unwrap_or_default();
        assert_eq!(last_word("4. Notices go to ATTN: Sales 5. Law. It is that of Ohio"), "under clause 5");
        assert_eq!(last_word("2.9 Fees are due. 7 2.10 Law. It is that of Ohio"), "under clause 2.10");
        assert_eq!(last_word("4. Law. Subject to Section 5. It is that of Ohio"), "under clause 4");
    }
}
