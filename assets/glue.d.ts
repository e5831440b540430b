/** Loads and starts the wasm. The generated `hare.js` defines it, and so does `hare-worker.js`. */
declare function wasm_bindgen(options: { module_or_path: string | Uint8Array }): Promise<unknown>;

declare namespace wasm_bindgen {
  /** In the worker only. */
  function answer(request: string, attached: Uint8Array): string;
  function take_attachment(): Uint8Array;
}
