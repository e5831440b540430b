/** Loads and starts the wasm. The generated `hare.js` defines it, and so does each worker's glue. */
declare function wasm_bindgen(options: { module_or_path: Promise<Response> | ArrayBuffer }): Promise<unknown>;

/** In a worker that recognises scans, the script that comes before `recognition.js` defines it. */
declare function createOCREngine(options: { wasmBinary: ArrayBuffer }): Promise<OcrEngine>;

/** `worker.js` defines it, and waits for it before each answer. */
declare let started: Promise<unknown> | undefined;

interface OcrEngine {
  loadModel(model: Uint8Array): void;
  setVariable(name: string, value: string): void;
  loadImage(image: ImageData): void;
  getHOCR(): string;
}

declare namespace wasm_bindgen {
  /** Gives the exports of the wasm, once it has started. */
  function initSync(): WebAssembly.ModuleImports & { __indirect_function_table: WebAssembly.Table };
  /** In the worker only. */
  function answer(request: string, attached: Uint8Array): string;
  function take_attachment(): Uint8Array;
}
