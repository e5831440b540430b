/** Loads and starts the wasm. The generated `hare.js` defines it. */
declare function wasm_bindgen(options: { module_or_path: string }): Promise<unknown>;
