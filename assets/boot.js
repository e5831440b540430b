// @ts-check
// Starts the page. `hare.js`, which is generated, defines `wasm_bindgen`.

/** @type {HTMLElement | null} */
const booting = document.getElementById("booting");
/** @type {string} */
const wasmAddress = document.querySelector("meta[name=hare-wasm]")?.getAttribute("content") ?? "";
/** @type {((text: string) => Uint8Array) | undefined} */
const fromBase64 = Reflect.get(Uint8Array, "fromBase64");
// Fetching megabytes from a data address takes far longer than decoding them here.
const inlined = wasmAddress.startsWith("data:") ? fromBase64?.(wasmAddress.slice(wasmAddress.indexOf(",") + 1)) : undefined;

wasm_bindgen({ module_or_path: inlined ?? wasmAddress }).then(
  () => booting?.remove(),
  (/** @type {unknown} */ error) => {
    const remedy = "Open it through a web server, or make one file with `hare export -o report.html`.";
    booting?.replaceChildren(`HARE could not start (${error}). ${remedy}`);
  },
);
