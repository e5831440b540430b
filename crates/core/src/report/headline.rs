//! The answer of a comparison in a sentence: which set is better, by how much, and whether that is settled.

use super::comparisons::why_undecided;
use crate::analysis::bootstrap::Difference;
use crate::analysis::pair::Contrast;

/// A difference as the set that is ahead sees it.
struct Lead<'a> {
    ahead: &'a str,
    behind: &'a str,
    by: f64,
    interval: Option<(f64, f64)>,
}

impl<'a> Lead<'a> {
    fn of(contrast: &'a Contrast, Difference { delta, low, high }: Difference) -> Option<Self> {
        let Contrast { first, second, .. } = contrast;
        let delta = delta?;
        let interval = low.zip(high);
        if delta >= 0.0 {
            return Some(Self { ahead: second, behind: first, by: delta, interval });
        }
        // Subtracting from zero gives no negative zero.
        let interval = interval.map(|(low, high)| (0.0 - high, 0.0 - low));
        Some(Self { ahead: first, behind: second, by: -delta, interval })
    }

    fn is_settled(&self) -> bool {
        self.interval.is_some_and(|(low, _)| low > 0.0)
    }
}

fn on_f2(lead: &Lead) -> String {
    let Lead { ahead, behind, by, interval } = lead;
    if *by == 0.0 {
        return format!("{behind:?} and {ahead:?} have the same F2, so neither is better.");
    }
    let by = if *by < 0.0005 { "less than 0.001".to_owned() } else { format!("{by:.3}") };
    let Some((low, high)) = interval else {
        return format!("{ahead:?} is ahead of {behind:?} by {by} in F2, but there is no interval to settle that.");
    };
    let interval = format!("the 95% interval, {low:.3} to {high:.3},");
    if lead.is_settled() {
        format!("{ahead:?} is better than {behind:?} by {by} in F2, and {interval} settles that.")
    } else {
        format!("{ahead:?} is ahead of {behind:?} by {by} in F2, but {interval} does not settle which is better.")
    }
}

/// It goes by F2. A second sentence follows where the ranking settles what F2 does not, or the opposite.
pub fn headline(contrast: &Contrast) -> String {
    if !contrast.is_fair() {
        return why_undecided(contrast).unwrap_or_default();
    }
    let Some(tagging) = Lead::of(contrast, contrast.differences.f2) else {
        return "F2 is undefined for one of the sets, so neither is called better.".to_owned();
    };
    let is_news = |ranking: &Lead| ranking.is_settled() && !(tagging.is_settled() && ranking.ahead == tagging.ahead);
    match Lead::of(contrast, contrast.differences.spearman).filter(is_news) {
        Some(Lead { ahead, by, .. }) => {
            format!("{} {ahead:?} ranks documents better, by {by:.3} in ρ.", on_f2(&tagging))
        }
        None => on_f2(&tagging),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::bootstrap::ByFigure;
    use crate::analysis::pair::Resampling;

    fn contrast(f2: [f64; 3], spearman: [f64; 3]) -> Contrast {
        let difference =
            |[delta, low, high]: [f64; 3]| Difference { delta: Some(delta), low: Some(low), high: Some(high) };
        Contrast {
            first: "a".to_owned(),
            second: "b".to_owned(),
            documents: 9,
            groups: 9,
            has_same_gold: true,
            harder_side: None,
            resampling: Resampling::default(),
            differences: ByFigure { f2: difference(f2), spearman: difference(spearman) },
        }
    }

    #[track_caller]
    fn check(f2: [f64; 3], spearman: [f64; 3], expected: &str) {
        assert_eq!(headline(&contrast(f2, spearman)), expected);
    }

    #[test]
    fn it_names_the_set_that_is_ahead_and_says_whether_that_is_settled() {
        let settled = r#""a" is better than "b" by 0.200 in F2, and the 95% interval, 0.100 to 0.300, settles that."#;
        check([-0.2, -0.3, -0.1], [-0.2, -0.3, -0.1], settled);
        check([-0.2, -0.3, -0.1], [0.4, 0.1, 0.5], &format!(r#"{settled} "b" ranks documents better, by 0.400 in ρ."#));
        let open = "by 0.020 in F2, but the 95% interval, -0.010 to 0.050, does not settle which is better.";
        check([0.02, -0.01, 0.05], [0.0; 3], &format!(r#""b" is ahead of "a" {open}"#));
        check([0.0; 3], [0.0; 3], r#""a" and "b" have the same F2, so neither is better."#);
    }

    #[test]
    fn sets_with_different_tasks_have_no_winner() {
        let unfair = Contrast { has_same_gold: false, ..contrast([0.2, 0.1, 0.3], [0.0; 3]) };
        assert!(headline(&unfair).ends_with("so neither is called better."));
    }
}
