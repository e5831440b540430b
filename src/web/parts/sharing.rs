//! Copies a link for a colleague, and says what it holds and where it opens.

use leptos::prelude::*;

use crate::web::browser;
use crate::web::state::App;

const ONLY_HERE: &str = "Its address opens only on this computer. A colleague with a copy of this page can add the part \
    from # onwards to their own address.";

/// The address itself has no names of local files or documents, so a link for a colleague is made only when asked for.
pub fn copy_link(app: App) {
    let link = app.link_to_share();
    let is_local = app.link.with_untracked(|link| link.file.is_some() || !link.added.is_empty());
    wasm_bindgen_futures::spawn_local(async move {
        let told =
            if browser::copy(&link).await { "The link is copied.".to_owned() } else { format!("The link is {link}") };
        let caution = is_local
            .then(|| "It names your files and the document on screen, and holds none of their text.".to_owned());
        let reach = browser::is_on_this_computer().then(|| ONLY_HERE.to_owned());
        app.notices.set([told].into_iter().chain(reach).chain(caution).collect());
    });
}
