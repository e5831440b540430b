//! "What are you looking for?"

use leptos::html::{Input, Textarea};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::aims::{self, WHOLE_PILE, finds_of};
use super::examples;
use crate::web::browser::describe;
use crate::web::job::Shared;
use crate::web::load::PickedFile;
use crate::web::parts::fields::{labelled, picker, select};
use crate::web::review::Review;
use hare_formats::input::file::File;
use hare_formats::input::notices::Notices;
use hare_formats::terms;
use hare_review::aim::Aim;
use hare_review::plan::TopicPlan;
use hare_review::topic::{Topic, codes_in};
use hare_review::workspace::{Command, TopicList};

/// A field for words, and what the workspace said was wrong with the last ones.
#[derive(Clone, Copy)]
struct Asking {
    review: Review,
    field: NodeRef<Textarea>,
    refusal: RwSignal<Option<String>>,
}

impl Asking {
    fn new(review: Review, takes_focus: bool) -> Self {
        let field = NodeRef::<Textarea>::new();
        Effect::new(move || _ = field.get().filter(|_| takes_focus).map(|field| field.focus()));
        Self { review, field, refusal: RwSignal::default() }
    }

    fn words(self) -> String {
        self.field.get_untracked().map(|field| field.value()).unwrap_or_default()
    }

    fn send(self, command: Command, then: impl FnOnce() + 'static) {
        self.review.send_then(command, move |result| {
            self.refusal.try_set(result.map(|_| then()).err().map(|why| why.to_string()));
        });
    }

    /// Enter does what `submit` does.
    fn show(
        self,
        label: &'static str,
        placeholder: Signal<&'static str>,
        buttons: AnyView,
        submit: impl Fn() + 'static,
    ) -> AnyView {
        let key = move |event: web_sys::KeyboardEvent| {
            if event.key() == "Enter" && !event.shift_key() && !event.is_composing() {
                event.prevent_default();
                submit();
            }
        };
        view! {
            <div class="asking">
                // Some browsers send a field's text away to check its spelling, and keep it on disk to restore a tab.
                <textarea node_ref=self.field aria-label=label placeholder=placeholder rows="1" spellcheck="false" autocomplete="off" dir="auto" on:keydown=key></textarea>
                {buttons}
                <p class="caution" role="status">{move || self.refusal.get()}</p>
            </div>
        }
        .into_any()
    }
}

fn start_from_list(review: Review, plan: TopicPlan, files: Vec<PickedFile>) {
    spawn_local(async move {
        let notices = Notices::default();
        match listed_queries(&files, &notices).await {
            Ok((name, queries)) => {
                let told = notices.take();
                let name = if plan.name.trim().is_empty() { name } else { plan.name.clone() };
                review.send_then(Command::Find(TopicPlan { name, queries, ..plan }), move |result| {
                    review.app.notices.write().extend(told.into_iter().chain(result.err().map(|why| why.to_string())));
                });
            }
            Err(cause) => review.app.error.set(Some(cause)),
        }
    });
}

fn reasons_field(reasons: RwSignal<String>) -> AnyView {
    let field = view! {
        <input
            placeholder="with commas between"
            dir="auto"
            spellcheck="false"
            autocomplete="off"
            prop:value=reasons
            on:input=move |event| reasons.set(event_target_value(&event))
        />
    };
    labelled("Reasons to exclude", field.into_any())
}

/// Offered once a screening has included something, since a second stage may follow that.
fn stage_choice(list: Signal<Option<Shared<TopicList>>>, source: RwSignal<Option<Topic>>) -> AnyView {
    let screened = Memo::new(move |_| {
        let topics = list.get().map(|list| list.topics.clone()).unwrap_or_default().into_iter();
        topics.filter(|own| own.found > 0 && own.topic.aim == Aim::Documents).map(|own| own.topic).collect::<Vec<_>>()
    });
    let choice = move || {
        let options: Vec<String> =
            [WHOLE_PILE.to_owned()].into_iter().chain(screened.read().iter().map(finds_of)).collect();
        let chosen = Signal::derive(move || source.read().as_ref().map_or(WHOLE_PILE.to_owned(), finds_of));
        let choose =
            move |name: String| source.set(screened.get_untracked().into_iter().find(|own| finds_of(own) == name));
        (options.len() > 1).then(|| select("Its pile", options.into(), chosen, Callback::new(choose)))
    };
    choice.into_any()
}

pub fn new_topic(review: Review, list: Signal<Option<Shared<TopicList>>>) -> AnyView {
    // Where a set is open, its own views are as likely to be wanted.
    let asking = Asking::new(review, review.app.opened.get_untracked().is_some_and(|opened| opened.sets.is_empty()));
    let name = NodeRef::<Input>::new();
    let (chosen, recall) = (RwSignal::new(None), RwSignal::default());
    let aim = Memo::new(move |_| chosen.get().or_else(|| Some(list.get()?.proposed.clone())));
    let (reasons, source) = (RwSignal::new(String::new()), RwSignal::new(None::<Topic>));
    let is_screening = Memo::new(move |_| aim.get() == Some(Aim::Documents));
    let plan = move || TopicPlan {
        codes: if is_screening.get_untracked() { codes_in(&reasons.get_untracked()) } else { Vec::new() },
        draws_from: source.get_untracked().map(|source| source.name),
        name: name.get_untracked().map(|field| field.value()).unwrap_or_default(),
        recall: recall.get_untracked(),
        ..TopicPlan::new(&asking.words(), aim.get_untracked())
    };
    let find = move || asking.send(Command::Find(plan()), || ());
    let make_room = move || {
        name.try_get_untracked().flatten().inspect(|field| field.set_value(""));
        asking.field.try_get_untracked().flatten().inspect(|field| field.set_value("")).map(|field| field.focus());
    };
    let is_first = Memo::new(move |_| list.get().is_none_or(|list| list.topics.is_empty()));
    let has_work = move || list.get().is_some_and(|list| list.topics.iter().any(|own| !own.is_finished));
    let buttons = view! {
        <button class:primary=move || !has_work() on:click=move |_| find()>"Find"</button>
        <button on:click=move |_| asking.send(Command::AddTopic(plan()), make_room)>"Add for later"</button>
    };
    let placeholder = Signal::derive(move || match is_first.get() {
        true => "In your own words, or paste a passage",
        false => "Another topic, in your own words",
    });
    let aims = aims::choice(
        review,
        "new-aim",
        (aim, Callback::new(move |aim| chosen.set(Some(aim)))),
        (recall.into(), Callback::new(move |own| recall.set(own))),
    );
    let name_field =
        view! { <input node_ref=name placeholder="optional" dir="auto" spellcheck="false" autocomplete="off" /> };
    view! {
        <div class="new-topic">
            {asking.show("What are you looking for?", placeholder, buttons.into_any(), find)}
            {aims}
            <div class="aims">{stage_choice(list, source)}{move || is_screening.get().then(|| reasons_field(reasons))}</div>
            <div class="row spread">
                {labelled("Its name in the table", name_field.into_any())}
                {picker("Start from a list of terms", false, move |files| start_from_list(review, plan(), files))}
            </div>
            {examples::new_topic(review)}
        </div>
    }
    .into_any()
}

/// A list's name, and its terms as queries.
async fn listed_queries(files: &[PickedFile], notices: &Notices) -> Result<(String, Vec<String>), String> {
    let [picked] = files else { return Err("Choose one list of terms.".to_owned()) };
    let bytes = picked.bytes().await.map_err(|error| format!("The file could not be read ({}).", describe(&error)))?;
    let file = File::in_memory(&picked.path, bytes.to_vec());
    let list = terms::read(&file, None, notices).map_err(|error| error.to_string())?;
    let queries = list.queries().map_err(|cause| format!("{}: {cause}.", file.name))?;
    Ok((file.title().to_owned(), queries))
}

/// Puts other words in place of those that matched nothing.
pub fn other_words(review: Review) -> AnyView {
    let asking = Asking::new(review, true);
    let find = move || asking.send(Command::ReplaceQueries(asking.words()), || ());
    let button = view! { <button class="primary" on:click=move |_| find()>"Find"</button> };
    asking.show("Other words", "Other words".into(), button.into_any(), find)
}
