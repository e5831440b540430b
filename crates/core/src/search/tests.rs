//! Boolean queries: how they are read, and what they find.

use proptest::prelude::*;

use super::matching::TextSearch;
use super::query::Query;
use super::wildcards::fits;
use crate::corpus::offsets::TextIndex;

#[track_caller]
fn reads(typed: &str, expected: &str) {
    assert_eq!(Query::checked(typed).unwrap().expression.expect("it is Boolean").to_string(), expected);
}

#[track_caller]
fn refuses(typed: &str, expected: &str) {
    assert_eq!(Query::checked(typed).unwrap_err().to_string(), expected);
}

/// `expected` is what is highlighted, or `None` where the text does not match.
#[track_caller]
fn finds(typed: &str, text: &str, expected: Option<&str>) {
    let search = TextSearch::new(typed).unwrap().unwrap();
    let index = TextIndex::new(text);
    let found: Vec<&str> = search.ranges_in(text).into_iter().map(|range| index.slice(range)).collect();
    assert_eq!(search.is_in(&[text]).then(|| found.join("|")).as_deref(), expected);
}

#[test]
fn near_binds_before_not_and_and_or() {
    reads("a OR b AND c", "a OR (b AND c)");
    reads("(a OR b) AND c NOT d", "(a OR b) AND c AND NOT d");
    reads("a AND NOT b NEAR/2 c OR d", "(a AND NOT (b NEAR/2 c)) OR d");
    reads("heart failure OR chf -rats", "((heart AND failure) OR chf) AND NOT \"rats\"");
    reads("(change of control OR merger) NEAR/5 consent", "(change-of-control OR merger) NEAR/5 consent");
    reads("HIV OR AIDS", "hiv OR aids");
}

#[test]
fn librarians_and_lawyers_are_read_as_they_type() {
    reads("(“hip fracture*” OR fall*)AND(elderly)", "(\"hip fracture*\" OR fall*) AND elderly");
    reads("(fall$ or trip*) adj3 wom?n not rat*", "((fall* OR trip*) NEAR/3 wom?n) AND NOT rat*");
    reads("terminat! w/5 convenience and not cause", "(terminat* NEAR/5 convenience) AND NOT cause");
    reads("assign! /s consent & merger % lease", "(assign* NEAR/25 consent) AND merger AND NOT lease");
    reads("a /5 b BUT NOT c PRE/2 d", "(a NEAR/5 b) AND NOT (c PRE/2 d)");
    reads("fall* N3 prevent* AND mask N95 fit", "(fall* NEAR/3 prevent*) AND (mask AND n95 AND fit)");
    reads("401(k) OR non-compete\nOR \"AND\"", "401-k OR non-compete OR \"and\"");
    reads("shall not compete AND staff", "(shall AND not AND compete) AND staff");
}

#[test]
fn prose_and_plain_words_have_no_operators() {
    for text in [
        "terms and conditions (or not)",
        "falls \"lost AND found\" -denies",
        "strength 4 /5, walks w/ cane near home, 5*3 [***]",
        "OR",
        "COVENANT NOT TO SUE",
        "IN NO EVENT SHALL EITHER PARTY BE LIABLE FOR INDIRECT, SPECIAL OR CONSEQUENTIAL DAMAGES (INCLUDING",
        "She was taken to the OR.",
        "Each party shall a) keep the terms secret AND b) NOT disclose them* to anyone (see Section 5. It survives.",
    ] {
        assert!(!Query::has_syntax(text), "{text}");
    }
}

#[test]
fn a_star_alone_leaves_the_query_plain() {
    let query = Query::parse("fall* *triptan p*diatric \"lost balanc*\" -den*");
    assert_eq!(query.words, ["fall*", "*triptan", "p*diatric"]);
    assert_eq!([query.phrases.concat(), query.exclusions.concat()].concat(), ["lost", "balanc*", "den*"]);
    assert_eq!(query.expression, None);
}

#[test]
fn a_malformed_query_is_told_with_its_place() {
    refuses("chûte AND", "AND needs a word after it, or quotes if it is a word itself, at character 7: chûte ▸AND");
    refuses("(OR b)", "OR needs a word before it, or quotes if it is a word itself, at character 2: (▸OR b)");
    refuses("a AND (b OR c", "A bracket is never closed, at character 7: a AND ▸(b OR c");
    refuses("a OR b) AND c", "A bracket closes that was never opened, at character 7: a OR b▸) AND c");
    refuses("a AND ()", "The brackets hold no word, at character 7: a AND ▸()");
    refuses("a AND “b c", "A quotation mark is never closed, at character 7: a AND ▸“b c");
    refuses("a NEAR/x b", "The distance must be a number of words, as in NEAR/5, at character 3: a ▸NEAR/x b");
    let place = |typed: &str| Query::checked(typed).unwrap_err().at;
    let typed = ["a AND OR b", "(a AND b) W/2 c", "falls[tiab] OR b", "(a OR b).ti,ab.", "a AND *"];
    assert_eq!(typed.map(place), [2, 10, 5, 8, 6]);
    for deep in ["(".repeat(9999) + "a OR b", "NOT ".repeat(9999) + "a", "a W/1 ".repeat(9999) + "b"] {
        assert!(Query::checked(&deep).unwrap_err().to_string().starts_with("The query is nested too deeply"));
    }
}

#[test]
fn near_counts_the_words_between() {
    let text = "Notice ends it. He may end the lease on written notice.";
    finds("lease NEAR/2 notice", text, Some("lease|notice"));
    finds("lease NEAR/1 notice", text, None);
    finds("notice NEAR/2 lease", text, Some("lease|notice"));
    finds("notice PRE/2 lease", text, None);
    finds("lease NEAR/9 lease", text, None);
    finds("(\"written notice\" OR fax) /1 leas*", text, Some("lease|written notice"));
}

#[test]
fn and_or_and_not_decide_on_whole_words() {
    finds("fall AND (hip OR wrist) NOT rat", "Falls, at a high rate, broke her Hip", Some("Falls|Hip"));
    finds("fall NOT rat", "Rats fall", None);
    finds("\"fall\" AND hip", "Falls and hips", None);
    finds("cai*", "Una caída", Some("caída"));
    finds("跌倒 AND 病人", "病人昨天跌倒", Some("病人|跌倒"));
    assert!(Query::parse("NOT rats").is_empty());
}

#[test]
fn wildcards_stand_for_letters() {
    let words = ["color", "colour", "colours", "col", "decolor"];
    assert_eq!(words.map(|word| fits("colo?r", word)), [true, true, false, false, false]);
    assert_eq!(words.map(|word| fits("*col*r", word)), [true, true, false, false, true]);
}

#[test]
fn an_earlier_query_is_written_so_that_it_means_what_it_did() {
    assert_eq!(Query::without_syntax("falls \"a b\" -c"), "falls \"a b\" -c");
    assert_eq!(Query::without_syntax("fall* AND (hip adj5 \"a b\") -c"), "fall and hip adj5- \"a b\" -\"c\"");
}

proptest! {
    #[test]
    fn any_query_is_read_or_refused(typed in r#"(a|é*|\*| |AND|OR|NOT|or|NEAR/2|/|[()\[“"-]|\?|!|步){0,14}"#) {
        if let Ok(Some(search)) = TextSearch::new(&typed) {
            search.ranges_in("a é 步 a");
        }
        prop_assert!(!Query::has_syntax(&Query::without_syntax(&typed)));
    }
}
