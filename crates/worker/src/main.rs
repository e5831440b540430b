//! The worker's wasm. `assets/worker.js` passes each message to `answer`.

#[cfg(target_arch = "wasm32")]
mod exports {
    use std::cell::RefCell;

    use wasm_bindgen::prelude::wasm_bindgen;

    thread_local! {
        static WORKER: RefCell<hare_worker::Worker> = RefCell::default();
    }

    #[wasm_bindgen]
    pub fn answer(request: &str) -> String {
        WORKER.with_borrow_mut(|worker| worker.answer(request))
    }
}

fn main() {
    #[cfg(target_arch = "wasm32")]
    console_error_panic_hook::set_once();
}
