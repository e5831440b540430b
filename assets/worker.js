// @ts-check
// Runs in a worker, after its generated glue. The first message is the wasm, and each later one a request with its
// bytes.

/** @type {Promise<unknown> | undefined} */
let started;

addEventListener("message", async ({ data }) => {
  if (!started) {
    started = wasm_bindgen({ module_or_path: data });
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
