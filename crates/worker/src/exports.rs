//! What each worker's wasm gives to `assets/worker.js`, which passes each message to `answer`.

use std::cell::RefCell;

use wasm_bindgen::prelude::wasm_bindgen;

use super::Host;

thread_local! {
    static HOST: RefCell<Host> = RefCell::default();
}

#[wasm_bindgen]
pub fn answer(request: &str, attached: &[u8]) -> String {
    HOST.with_borrow_mut(|host| host.answer(request, attached))
}

#[wasm_bindgen]
pub fn take_attachment() -> Vec<u8> {
    HOST.with_borrow_mut(|host| std::mem::take(&mut host.attachment))
}
