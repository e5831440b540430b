//! Which of two sets is better: in a sentence with the next step, and in figures.

use hare_core::analysis::pair::{Contrast, ContrastError, Resampling};
use hare_core::report::comparisons;
use hare_core::report::headline::headline;
use hare_core::report::table::Table;
use leptos::prelude::*;

use super::sides::{SetPair, Sides};
use crate::web::job::{Pace, Shared, job};
use crate::web::link::{ErrorsOf, Link, Part};
use crate::web::parts::fields::{anchor, button, optional};
use crate::web::parts::figures::{card, grid};
use crate::web::parts::messages::add_scores;
use crate::web::state::{App, app};

type Found = Result<Contrast, ContrastError>;

async fn contrast((pair, group_by): (SetPair, Option<String>), mut pace: Pace) -> Option<Found> {
    pair.as_pair().contrast(&Resampling { group_by, ..Resampling::default() }, &mut pace).await
}

fn method(contrast: &Contrast) -> String {
    let Contrast { first, second, documents, resampling, .. } = contrast;
    let unit = resampling.group_by.as_deref().unwrap_or("document");
    let how = comparisons::why_undecided(contrast).unwrap_or_else(|| {
        format!("The 95% interval is from a paired bootstrap, with {} resamples by {unit}.", resampling.resamples)
    });
    format!("{second:?} less {first:?} on {documents} documents. {how}")
}

/// The labels that both sets have, unless the two are judged on just those already.
fn shared_labels(SetPair { first, second }: &SetPair) -> Option<Vec<String>> {
    let names = first.prepared.info().labels.iter().map(|label| label.name.clone());
    let shared: Vec<String> = names.filter(|name| second.prepared.info().label_named(name).is_some()).collect();
    let has_others = [first, second].iter().any(|set| set.prepared.preparation.labels.len() > shared.len());
    (has_others && !shared.is_empty()).then_some(shared)
}

fn to_errors(of: ErrorsOf) -> impl Fn(&mut Link) + Clone + Send + Sync {
    move |link| {
        link.part = Part::Errors;
        link.errors_of = of;
    }
}

#[derive(Clone, Copy)]
pub struct Answer {
    app: App,
    sides: Sides,
    found: ReadSignal<Option<Shared<Found>>>,
}

impl Answer {
    pub fn start(sides: Sides) -> Self {
        let app = app();
        let column = app.linked(|link| link.group_by.clone());
        Self { app, sides, found: job(move || Some((sides.pair.get()?, column.get())), contrast) }
    }

    fn next_steps(self) -> Option<AnyView> {
        let app = self.app;
        let contrast = match &*self.found.get()? {
            Ok(contrast) => contrast.clone(),
            Err(ContrastError::NothingShared { .. }) => return Some(add_scores()),
            Err(ContrastError::MissingGroup(_)) => {
                return Some(button("Resample as usual", "", move || app.go(|link| link.group_by = None)));
            }
        };
        let narrowing = shared_labels(&self.sides.pair.get()?).filter(|_| !contrast.is_fair()).map(|labels| {
            button("Compare on the labels that both have", "", move || {
                app.go(|link| link.choices.labels.clone_from(&labels));
            })
        });
        let steps = view! {
            {narrowing}
            {anchor(format!("What only {} gets right", contrast.first), to_errors(ErrorsOf::VersusAlone))}
            {anchor(format!("What only {} gets right", contrast.second), to_errors(ErrorsOf::ChosenAlone))}
        };
        Some(steps.into_any())
    }

    pub fn lead(self) -> AnyView {
        let sentence = move || match self.found.get().as_deref() {
            Some(Ok(contrast)) => headline(contrast),
            Some(Err(cause)) => format!("There is no difference to show: {cause}."),
            None => "Resampling…".to_owned(),
        };
        view! {
            <section class="card headline" aria-label="Answer">
                <p>{sentence}</p>
                <div class="row">{move || self.next_steps()}</div>
            </section>
        }
        .into_any()
    }

    pub fn figures(self) -> AnyView {
        let of_contrast = move |make: fn(&Contrast) -> Table| Some(make(self.found.get()?.as_ref().ok()?));
        let shown = Signal::derive(move || of_contrast(comparisons::differences).unwrap_or_default());
        let explanation = move || Some(method(self.found.get()?.as_ref().ok()?));
        let column = self.app.linked(|link| link.group_by.clone());
        let body = view! {
            {grid("Difference", shown)}
            <div class="row spread">
                <p class="hint grow">{explanation}</p>
                {optional("Resample by", "patient or document", self.app.columns(), column, |link, column| link.group_by = column)}
            </div>
        };
        card("Difference", "difference", shown, body.into_any())
    }
}
