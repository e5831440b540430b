//! What the reader knows already: passages, papers, earlier decisions, and what the topic is not.

use leptos::prelude::*;

use crate::web::parts::fields::{button, check, select};
use crate::web::review::Review;
use hare_review::workspace::{Command, ExampleBatch, Examples};

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Passages,
    Papers,
    Decisions,
    Contrast,
}

impl Source {
    const ALL: [Self; 4] = [Self::Passages, Self::Papers, Self::Decisions, Self::Contrast];

    fn name(self) -> &'static str {
        match self {
            Self::Passages => "Passages that I have",
            Self::Papers => "Papers that I know",
            Self::Decisions => "A column of earlier decisions",
            Self::Contrast => "What the topic is not",
        }
    }

    fn prompt(self) -> &'static str {
        match self {
            Self::Passages => "Paste them, with a blank line between two",
            Self::Papers => "A title or DOI on each line",
            Self::Decisions => "Column with yes or no, 1 or 0, or include or exclude",
            Self::Contrast => "A few words for what looks alike but is not wanted",
        }
    }

    fn examples(self, text: String, relevant: bool) -> Examples {
        match self {
            Self::Passages => Examples::Passages { text, relevant },
            Self::Papers => Examples::Papers { list: text, relevant },
            Self::Decisions => Examples::Decisions(text),
            Self::Contrast => Examples::Contrast(text),
        }
    }
}

fn source_choice(source: RwSignal<Source>, columns: Memo<Vec<String>>, starts_topic: bool) -> AnyView {
    let can_be_used = move |own: &Source| match own {
        Source::Decisions => !columns.read().is_empty(),
        Source::Contrast => !starts_topic,
        _ => true,
    };
    let names =
        Signal::derive(move || Source::ALL.into_iter().filter(can_be_used).map(|own| own.name().to_owned()).collect());
    let choose = move |name: String| {
        source.set(Source::ALL.into_iter().find(|own| own.name() == name).unwrap_or(Source::Passages))
    };
    select("Teach it with", names, Signal::derive(move || source.get().name().to_owned()), Callback::new(choose))
}

fn text_field(source: RwSignal<Source>, text: RwSignal<String>) -> AnyView {
    view! {
        <label class="field">
            <span>{move || source.get().prompt()}</span>
            // Some browsers send a field's text away to check its spelling, and keep it on disk to restore a tab.
            <textarea
                rows="3"
                spellcheck="false"
                autocomplete="off"
                dir="auto"
                prop:value=text
                on:input=move |event| text.set(event_target_value(&event))
            ></textarea>
        </label>
    }
    .into_any()
}

/// `told` gets what came of the examples, or why they cannot be used.
fn form(review: Review, starts_topic: bool, told: RwSignal<Vec<String>>) -> AnyView {
    let source = RwSignal::new(Source::Passages);
    let text = RwSignal::new(String::new());
    let are_unwanted = RwSignal::new(false);
    let columns = review.app.columns();
    let picked = RwSignal::new(None::<String>);
    let column = Signal::derive(move || picked.get().or_else(|| columns.read().first().cloned()).unwrap_or_default());
    let submit = move || {
        let source = source.get_untracked();
        let given = if source == Source::Decisions { column.get_untracked() } else { text.get_untracked() };
        let examples = source.examples(given, !are_unwanted.get_untracked());
        let command =
            if starts_topic { Command::FindLike { examples, unit: None } } else { Command::AddExamples(examples) };
        review.send_then(command, move |result| match result {
            // The form goes once there is a topic.
            Ok(applied) if starts_topic => review.app.notices.set(applied.taught),
            Ok(applied) => {
                text.try_set(String::new());
                told.try_set(applied.taught);
            }
            Err(why) => _ = told.try_set(vec![why.to_string()]),
        });
    };
    let field = move || match source.get() {
        Source::Decisions => select(
            Source::Decisions.prompt(),
            columns.into(),
            column,
            Callback::new(move |name| picked.set(Some(name))),
        ),
        _ => text_field(source, text),
    };
    let polarity = move || {
        let set = Callback::new(move |is_ticked| are_unwanted.set(is_ticked));
        let can_be_unwanted = !starts_topic && matches!(source.get(), Source::Passages | Source::Papers);
        can_be_unwanted.then(|| check("These are not relevant".to_owned(), are_unwanted.into(), set))
    };
    view! {
        {source_choice(source, columns, starts_topic)}
        {field}
        <div class="row">{button(if starts_topic { "Start from these" } else { "Add" }, "", submit)}{polarity}</div>
    }
    .into_any()
}

fn frame(review: Review, starts_topic: bool) -> AnyView {
    let told = RwSignal::new(Vec::<String>::new());
    let batches =
        Memo::new(move |_| review.with_overview(|own| if starts_topic { Vec::new() } else { own.examples.clone() }));
    let item = move |ExampleBatch { action, summary }: ExampleBatch| {
        let label = format!("Remove {summary}");
        let remove = move |_| {
            told.set(Vec::new());
            review.send(Command::WithdrawExamples(action));
        };
        view! { <li><bdi>{summary}</bdi><button class="quiet" aria-label=label on:click=remove>"Remove"</button></li> }
    };
    let list = move || {
        let items: Vec<_> = batches.get().into_iter().map(item).collect();
        (!items.is_empty()).then(|| view! { <ul aria-label="Examples given">{items}</ul> })
    };
    view! {
        <details class="examples">
            <summary>{if starts_topic { "Start from known examples" } else { "Known examples" }}</summary>
            <div role="group" aria-label="Known examples">
                {form(review, starts_topic, told)}
                <div role="status">{move || told.get().into_iter().map(|line| view! { <p class="hint">{line}</p> }).collect_view()}</div>
                {list}
            </div>
        </details>
    }
    .into_any()
}

/// For the topic that is being read.
pub fn show(review: Review) -> AnyView {
    frame(review, false)
}

/// Starts a topic that has no query.
pub fn new_topic(review: Review) -> AnyView {
    frame(review, true)
}
