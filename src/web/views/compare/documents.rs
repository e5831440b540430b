//! Two sets on one document, beside the list of documents by disagreement.

use std::ops::Range;

use hare_core::analysis::pair::SharedRow;
use leptos::html::Div;
use leptos::prelude::*;

use super::disputes::Disputes;
use super::sides::Sides;
use crate::web::job::{Shared, job};
use crate::web::keys::shortcuts;
use crate::web::link::Link;
use crate::web::parts::fields::{anchor, button, check};
use crate::web::parts::figures::cell;
use crate::web::parts::plot::{Choose, Stop, plot};
use crate::web::parts::reader::{Appearance, Reader, appearance_of, link_scrolling};
use crate::web::parts::rows::following;
use crate::web::state::{App, OpenDocument, app};
use hare_core::report::wording::grouped;

const ROW_HEIGHT: f64 = 34.0;
/// Of the difference's layers, those that one set alone marks.
const DISPUTED_LAYERS: Range<usize> = 0..2;

fn to_id(id: String) -> impl Fn(&mut Link) + Clone + Send + Sync {
    move |link| {
        link.doc = Some(id.clone());
        link.at = None;
    }
}

#[derive(Clone, PartialEq)]
struct Chosen {
    place: usize,
    id: String,
}

#[derive(Clone, Copy)]
struct Documents {
    app: App,
    disputes: ReadSignal<Option<Shared<Disputes>>>,
    chosen: Memo<Option<Chosen>>,
    document: Memo<Option<OpenDocument>>,
    cursor: RwSignal<Option<u32>>,
}

impl Documents {
    fn new(sides: Sides) -> Self {
        let app = app();
        let disputes = job(move || sides.pair.get(), Disputes::of);
        let linked_id = app.linked(|link| link.doc.clone());
        let chosen = Memo::new(move |_| {
            let disputes = disputes.get()?;
            let place = linked_id.get().and_then(|id| disputes.place_of(&id)).unwrap_or(0);
            Some(Chosen { place, id: disputes.id_at(place)? })
        });
        // Once named in the link, the first document stays while the order changes.
        Effect::new(move || {
            if let (None, Some(Chosen { id, .. })) = (linked_id.get(), chosen.get()) {
                app.replace(|link| link.doc = Some(id));
            }
        });
        let document = Memo::new(move |_| {
            let disputes = disputes.get()?;
            let row = disputes.documents.get(chosen.get()?.place)?.row;
            let prepared = &disputes.pair.first.prepared;
            Some(prepared.scores.open_document(prepared.documents[row.first]))
        });
        Self { app, disputes, chosen, document, cursor: app.linked_cursor(document) }
    }

    fn count(self) -> usize {
        self.disputes.get().map_or(0, |disputes| disputes.documents.len())
    }

    fn first_name(self) -> Option<String> {
        Some(self.disputes.get()?.pair.first.name().to_owned())
    }

    fn second_name(self) -> Option<String> {
        Some(self.disputes.get()?.pair.second.name().to_owned())
    }

    fn title(self) -> String {
        match self.chosen.get() {
            Some(Chosen { place, id }) => format!("{id} ({} of {})", grouped(place + 1), grouped(self.count())),
            None if self.disputes.read().is_some() => "The two sets share no document".to_owned(),
            None => "Comparing…".to_owned(),
        }
    }

    /// Of the chosen document.
    fn appearance(self, make: fn(&Disputes, SharedRow) -> Appearance) -> Memo<Option<Shared<Appearance>>> {
        Memo::new(move |_| {
            let disputes = self.disputes.get()?;
            let row = disputes.documents.get(self.chosen.get()?.place)?.row;
            Some(Shared::new(make(&disputes, row)))
        })
    }

    fn turn(self, by: isize) {
        let next = || self.disputes.get()?.id_at(self.chosen.get()?.place.checked_add_signed(by)?);
        if let Some(id) = untrack(next) {
            self.app.go(to_id(id));
        }
    }

    fn skip(self, difference: Memo<Option<Shared<Appearance>>>, forwards: bool) {
        let Some(difference) = difference.get_untracked() else { return };
        if let Some(next) = difference.next_segment(DISPUTED_LAYERS, self.cursor.get_untracked(), forwards) {
            self.cursor.set(Some(next));
        }
    }

    fn side_by_side(self) -> AnyView {
        let Self { document, cursor, .. } = self;
        let first = self.appearance(|disputes, row| appearance_of(&disputes.pair.first, row.first, false));
        let second = self.appearance(|disputes, row| appearance_of(&disputes.pair.second, row.second, false));
        let left = NodeRef::<Div>::new();
        let right = NodeRef::<Div>::new();
        link_scrolling([left, right]);
        view! {
            <div class="beside">
                <div class="centre">
                    <h3><bdi>{move || self.first_name()}</bdi></h3>
                    <Reader document appearance=first cursor frame=left keeps_scroll=true label="Text by the first set" />
                </div>
                <div class="centre">
                    <h3><bdi>{move || self.second_name()}</bdi></h3>
                    <Reader document appearance=second cursor frame=right label="Text by the second set" />
                </div>
            </div>
        }
        .into_any()
    }

    fn cells(self, place: usize) -> Option<impl IntoView> {
        let disputes = self.disputes.get()?;
        let id = disputes.id_at(place)?;
        let disputed = disputes.documents[place];
        Some(view! {
            <td class="document">{anchor(id.clone(), to_id(id))}</td>
            {cell(disputed.first_only.into())}
            {cell(disputed.second_only.into())}
        })
    }

    fn list(self) -> AnyView {
        let heading = |name: Signal<Option<String>>| {
            view! { <th scope="col" class="number set-name" title=name><bdi>{name}</bdi></th> }
        };
        let header = view! {
            <th scope="col" class="text">"Characters marked only by"</th>
            {heading(Signal::derive(move || self.first_name()))}
            {heading(Signal::derive(move || self.second_name()))}
        };
        let count = Signal::derive(move || self.count());
        let place = Signal::derive(move || Some(self.chosen.get()?.place));
        let row = move |place| self.cells(place).into_any();
        following("Documents by disagreement", "few", ROW_HEIGHT, (count, place), header.into_any(), row)
    }

    fn rank_plot(self) -> AnyView {
        let chart = Memo::new(move |_| self.disputes.get().map(|disputes| disputes.rank_chart()));
        let action = Callback::new(move |stop: Stop| {
            if let Some(id) = chart.with_untracked(|chart| chart.as_ref()?.ids.get(stop.index).cloned()) {
                self.app.go(to_id(id));
            }
        });
        let choose = Choose { words: "opens the document", action };
        plot("Rank against rank", "ranks", chart, Signal::stored(None), Some(choose))
    }
}

pub fn show(sides: Sides) -> AnyView {
    let documents = Documents::new(sides);
    let Documents { app, document, cursor, .. } = documents;
    let difference = documents.appearance(Disputes::difference);
    shortcuts(&[], move |key| {
        match key {
            "n" | "p" => documents.skip(difference, key == "n"),
            "j" => documents.turn(1),
            "k" => documents.turn(-1),
            _ => return false,
        }
        true
    });
    let as_difference = app.linked(|link| link.difference);
    let set_as_difference = Callback::new(move |on| app.go(|link| link.difference = on));
    let readers = move || {
        if as_difference.get() {
            view! { <Reader document appearance=difference cursor keeps_scroll=true /> }.into_any()
        } else {
            documents.side_by_side()
        }
    };
    let about_tags = "A tag names the one set that marks a stretch. Grey is marked by both. ";
    view! {
        <div class="reading fill">
            <div class="centre">
                <div class="row heading">
                    <h2><bdi>{move || documents.title()}</bdi></h2>
                    {check("One difference view".to_owned(), as_difference.into(), set_as_difference)}
                    {button("Next difference", "n", move || documents.skip(difference, true))}
                    {button("Previous", "k", move || documents.turn(-1))}
                    {button("Next", "j", move || documents.turn(1))}
                </div>
                {readers}
                <p class="hint">{move || as_difference.get().then_some(about_tags)}"Gold is underlined."</p>
            </div>
            <aside aria-label="Documents">{documents.list()} {documents.rank_plot()}</aside>
        </div>
    }
    .into_any()
}
