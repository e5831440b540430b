//! The wasm of the workspace. It is apart from the readers and the models, so that a report can do without those.

#[cfg(target_arch = "wasm32")]
mod exports;
#[cfg(target_arch = "wasm32")]
type Host = hare_worker::ReviewWorker;

fn main() {
    #[cfg(target_arch = "wasm32")]
    console_error_panic_hook::set_once();
}
