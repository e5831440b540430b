// @ts-check
// Runs in a worker that recognises scans, after tesseract-wasm and before `worker.js`. The message after the worker's
// own wasm brings Tesseract's, and a language.

/* global createOCREngine, started: writable */
/* exported hocrOf */

/** @type {OcrEngine} */
let engine;

/** @param {{ wasmBinary: ArrayBuffer, language: Uint8Array }} parts */
async function startEngine({ wasmBinary, language }) {
  engine = await createOCREngine({ wasmBinary });
  engine.loadModel(language);
  // As the program on the command line has them.
  engine.setVariable("tessedit_pageseg_mode", "3");
  engine.setVariable("user_defined_dpi", "300");
}

addEventListener("message", (event) => {
  if (event.data.wasmBinary) {
    event.stopImmediatePropagation();
    started = Promise.all([started, startEngine(event.data)]);
  }
});

/**
 * @param {number} width
 * @param {number} height
 * @param {Uint8Array} greys
 */
function hocrOf(width, height, greys) {
  const picture = new ImageData(width, height);
  const pixels = new Uint32Array(picture.data.buffer);
  for (let at = 0; at < greys.length; at++) pixels[at] = 0xff000000 | (greys[at] * 0x010101);
  engine.loadImage(picture);
  return engine.getHOCR();
}
