//! The worker's wasm. `assets/worker.js` passes each message to `answer`.

#[cfg(target_arch = "wasm32")]
mod exports {
    use std::cell::RefCell;

    use wasm_bindgen::prelude::wasm_bindgen;

    thread_local! {
        static WORKER: RefCell<hare_worker::Worker> = RefCell::default();
    }

    #[wasm_bindgen]
    pub fn answer(request: &str, attached: &[u8]) -> String {
        WORKER.with_borrow_mut(|worker| worker.answer(request, attached))
    }

    #[wasm_bindgen]
    pub fn take_attachment() -> Vec<u8> {
        WORKER.with_borrow_mut(|worker| std::mem::take(&mut worker.attachment))
    }
}

fn main() {
    #[cfg(target_arch = "wasm32")]
    console_error_panic_hook::set_once();
}
