// @ts-check
// Runs in the worker, after the generated `hare-worker.js`. The first message is the wasm, and each later one a request
// with its bytes.

/** @type {Promise<unknown> | undefined} */
let started;

addEventListener("message", async ({ data }) => {
  if (!started) {
    started = wasm_bindgen({ module_or_path: data });
    return;
  }
  try {
    await started;
    postMessage([wasm_bindgen.answer(data[0], data[1]), wasm_bindgen.take_attachment()]);
  } catch (error) {
    postMessage([JSON.stringify({ Err: `the worker stopped: ${error}` })]);
  }
});
