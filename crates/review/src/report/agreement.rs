//! Agreement as it is printed, shown and given as JSON.

use serde::Serialize;

use crate::agreement::{Agreement, Crossed, Kappa};
use hare_core::report::table::Table;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AgreementReport {
    pub first: String,
    pub second: String,
    pub documents: usize,
    pub unit_kappa: Option<f64>,
    pub unit_kappa_interval: Option<[f64; 2]>,
    pub units: Crossed,
    pub token_kappa: Option<f64>,
    pub token_kappa_interval: Option<[f64; 2]>,
    pub tokens: Crossed,
    pub span_f1: Option<f64>,
    pub spans: Crossed,
    /// Sentences on what was left out, and why a figure is missing.
    pub notes: Vec<String>,
}

fn caveat(kappa: &Kappa, what: &str) -> Option<String> {
    let no_interval = || format!("Kappa on {what} has no interval, since resampling the documents does not change it.");
    let undefined = kappa.why_undefined().map(|why| format!("Kappa on {what} is undefined: {why}."));
    undefined.or_else(|| kappa.interval.is_none().then(no_interval))
}

/// How the one note that names a reviewer starts.
fn given_only_by(name: &str) -> String {
    format!("Verdicts left out because only {name} gave one: ")
}

impl AgreementReport {
    pub fn rename(&mut self, [first, second]: [String; 2]) {
        for note in &mut self.notes {
            let renamed =
                |(old, new): (&String, &String)| Some(given_only_by(new) + note.strip_prefix(&given_only_by(old))?);
            if let Some(renamed) = [(&self.first, &first), (&self.second, &second)].into_iter().find_map(renamed) {
                *note = renamed;
            }
        }
        self.first = first;
        self.second = second;
    }

    pub fn new([first, second]: [&str; 2], agreement: &Agreement, has_text: bool) -> Self {
        let Agreement { units, tokens, .. } = agreement;
        let mut notes = Vec::new();
        for (name, count) in [(first, agreement.units_of_first_only), (second, agreement.units_of_second_only)] {
            if count > 0 {
                notes.push(format!("{}{count}.", given_only_by(name)));
            }
        }
        if agreement.tokens_left_out > 0 {
            notes.push(format!(
                "Tokens left out because only one of them reviewed them: {}.",
                agreement.tokens_left_out
            ));
        }
        notes.extend(caveat(units, "verdicts"));
        if !has_text {
            notes.push("Tokens and spans were not compared, since marks hold no text.".to_owned());
        } else if tokens.counts.total() > 0 && tokens.counts.total() == tokens.counts.neither {
            notes.push("Kappa on tokens is undefined: neither marked any of the text that both reviewed.".to_owned());
        } else {
            notes.extend(caveat(tokens, "tokens"));
        }
        Self {
            first: first.to_owned(),
            second: second.to_owned(),
            documents: agreement.documents,
            unit_kappa: units.value,
            unit_kappa_interval: units.interval,
            units: units.counts,
            token_kappa: tokens.value,
            token_kappa_interval: tokens.interval,
            tokens: tokens.counts,
            span_f1: agreement.span_f1,
            spans: agreement.spans,
            notes,
        }
    }

    pub fn table(&self) -> Table {
        let row =
            |name: &str, value: Option<f64>, interval: Option<[f64; 2]>, counts: Crossed, neither: Option<usize>| {
                let [low, high] = [0, 1].map(|end| interval.map(|interval| interval[end]));
                let [both, first, second] = [counts.both, counts.only_first, counts.only_second].map(Into::into);
                vec![name.into(), value.into(), low.into(), high.into(), both, first, second, neither.into()]
            };
        let only = [&self.first, &self.second].map(|name| format!("Only {name}"));
        let mut table =
            Table::new(["Figure", "Value", "95% low", "95% high", "Both relevant", &only[0], &only[1], "Neither"])
                .with_rows([
                    row(
                        "Kappa on verdicts",
                        self.unit_kappa,
                        self.unit_kappa_interval,
                        self.units,
                        Some(self.units.neither),
                    ),
                    row(
                        "Kappa on tokens",
                        self.token_kappa,
                        self.token_kappa_interval,
                        self.tokens,
                        Some(self.tokens.neither),
                    ),
                    row("F1 on spans", self.span_f1, None, self.spans, None),
                ]);
        // Where neither marked any text, as in screening, only verdicts can be compared.
        if self.spans.total() == 0 {
            table.rows.truncate(1);
        }
        table
    }
}
