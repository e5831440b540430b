/** Loads and starts the wasm. The generated `hare.js` defines it, and so does each worker's glue. */
declare function wasm_bindgen(options: { module_or_path: Promise<Response> | ArrayBuffer }): Promise<unknown>;

declare namespace wasm_bindgen {
  /** In the worker only. */
  function answer(request: string, attached: Uint8Array): string;
  function take_attachment(): Uint8Array;
}
