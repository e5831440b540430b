// @ts-check
// Starts the page. `hare.js`, which is generated, defines `wasm_bindgen`.

/** @type {HTMLElement | null} */
const booting = document.getElementById("booting");
/** @type {string} */
const wasmAddress = document.querySelector("meta[name=hare-wasm]")?.getAttribute("content") ?? "";

wasm_bindgen({ module_or_path: wasmAddress }).then(
  () => booting?.remove(),
  (/** @type {unknown} */ error) => {
    const remedy = "Open it through a web server, or make one file with `hare export -o report.html`.";
    booting?.replaceChildren(`HARE could not start (${error}). ${remedy}`);
  },
);
