// @ts-check
// Starts the page, and reads its lazy parts. `hare.js`, which is generated, defines `wasm_bindgen`.

/** @type {((text: string) => Uint8Array) | undefined} */
const fromBase64 = Reflect.get(Uint8Array, "fromBase64");

/** @param {string} text */
async function decoded(text) {
  // Lets the browser draw between pieces. A message comes back at once, where a timer would wait.
  await new Promise((resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(null);
  });
  return fromBase64?.(text) ?? new Uint8Array(await (await fetch(`data:;base64,${text}`)).arrayBuffer());
}

/**
 * A part from its gzipped pieces in the offline file, or else from beside the page.
 * @param {string} name
 */
async function partInReach(name) {
  const pieces = [...document.querySelectorAll(`script[data-part="${name}"]`)];
  if (pieces.length === 0) {
    if (document.querySelector("script[data-part]")) throw new Error("this file is cut off; copy it again");
    const response = await fetch(name);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return response;
  }
  const gzipped = new ReadableStream({
    async pull(stream) {
      const piece = pieces.shift();
      if (piece) stream.enqueue(await decoded(piece.textContent ?? ""));
      else stream.close();
    },
  });
  // With this type, wasm compiles as it arrives.
  const headers = { "Content-Type": "application/wasm" };
  return new Response(gzipped.pipeThrough(new DecompressionStream("gzip")), { headers });
}

/* exported lazyPart */
/**
 * The offline file ends with its lazy parts, and the page starts before they have been parsed.
 * @param {string} name
 */
async function lazyPart(name) {
  if (document.readyState === "loading") await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  return partInReach(name);
}

/** @type {Map<string, Promise<unknown>>} */
const linkedCode = new Map();

/* exported loadCode */
/**
 * Links more of the page's code into the running wasm, and tells its callback whether that worked.
 * @param {string[]} files
 * @param {number} callback
 * @param {number} data
 */
async function loadCode(files, callback, data) {
  const shared = wasm_bindgen.initSync();
  const link = async (/** @type {string} */ file) =>
    WebAssembly.instantiate(await (await lazyPart(file)).arrayBuffer(), { __wasm_split: shared });
  for (const file of files.filter((file) => !linkedCode.has(file))) {
    // Linking twice would reset the code's data, but what has failed is tried anew.
    linkedCode.set(file, link(file));
    linkedCode.get(file)?.catch(() => linkedCode.delete(file));
  }
  const outcomes = await Promise.allSettled(files.map((file) => linkedCode.get(file)));
  shared.__indirect_function_table.get(callback)(data, outcomes.every(({ status }) => status === "fulfilled"));
}

const booting = document.getElementById("booting");
const wasmName = document.querySelector("meta[name=hare-wasm]")?.getAttribute("content") ?? "";

wasm_bindgen({ module_or_path: partInReach(wasmName) }).then(
  () => booting?.remove(),
  (/** @type {unknown} */ error) => {
    const remedy = "Open it through a web server, or make one file with `hare export -o report.html`.";
    booting?.replaceChildren(`HARE could not start (${error}). ${remedy}`);
  },
);
