// @ts-check
// Runs in the worker, after the generated `hare-worker.js`. The first message is the wasm or its address, and each
// later one a request with its bytes.

/** @type {Promise<unknown> | undefined} */
let started;

addEventListener("message", async ({ data }) => {
  if (!started) {
    const bytes = typeof data === "string" ? fetch(data).then((response) => response.arrayBuffer()) : data;
    started = wasm_bindgen({ module_or_path: bytes });
    return;
  }
  try {
    await started;
    const reply = wasm_bindgen.answer(data[0], data[1]);
    const attachment = wasm_bindgen.take_attachment();
    postMessage([reply, attachment], { transfer: [attachment.buffer] });
  } catch (error) {
    postMessage(`the worker stopped: ${error}`);
  }
});
