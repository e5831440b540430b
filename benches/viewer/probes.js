// Measurements taken inside the page. Each function is sent there alone, so it can use nothing around it.

/** @typedef {{memories: WebAssembly.Memory[], tasks: PerformanceEntry[]}} Watched */
/** @typedef {Window & typeof globalThis & {watched: Watched}} WatchedWindow */
/** @typedef {{field: string, event: string, value: string} | {key: string, value: string} | {scroll: string, by: number}} Action */

/** Runs before the page's own scripts, and keeps its wasm memories and long tasks. */
export function watch() {
  /** @type {Watched} */
  const watched = { memories: [], tasks: [] };
  Object.assign(window, { watched });
  new PerformanceObserver((list) => watched.tasks.push(...list.getEntries())).observe({ type: "longtask" });
  for (const name of /** @type {const} */ (["instantiate", "instantiateStreaming"])) {
    const original = WebAssembly[name];
    const wrapped = async (/** @type {unknown[]} */ ...args) => {
      const made = await Reflect.apply(original, WebAssembly, args);
      const exported = Object.values((made.instance ?? made).exports);
      watched.memories.push(...exported.filter((one) => one instanceof WebAssembly.Memory));
      return made;
    };
    Object.assign(WebAssembly, { [name]: wrapped });
  }
}

/** Wasm memory never shrinks, so this is also its peak. */
export function wasmBytes() {
  return /** @type {WatchedWindow} */ (window).watched.memories.reduce((sum, { buffer }) => sum + buffer.byteLength, 0);
}

/** The longest task since the last call, or 0 if none reached the 50 ms at which the browser reports one. */
export function longestTask() {
  return Math.max(0, .../** @type {WatchedWindow} */ (window).watched.tasks.splice(0).map(({ duration }) => duration));
}

/** Waits for two frames in a row with no work pending, and gives the number of frames before them. */
export async function idle() {
  let frames = 0;
  for (let quiet = 0; quiet < 2; frames++) {
    await new Promise(requestAnimationFrame);
    const error = document.querySelector(".error p");
    if (error) throw new Error(error.textContent ?? "");
    const isBusy = !document.querySelector(".controls") || document.querySelector(".busy")?.textContent;
    quiet = isBusy ? 0 : quiet + 1;
  }
  return frames - 2;
}

/**
 * Main-thread time from an action through layout and paint. The action is made at the start of a frame, so
 * there is no wait for vsync, and a message posted then arrives as soon as that frame is painted.
 * @param {Action} action
 * @returns {Promise<number>}
 */
export function frameTime(action) {
  const act = () => {
    if ("key" in action) {
      const link = new URLSearchParams(location.hash.slice(1));
      link.set(action.key, action.value);
      history.replaceState(null, "", `#${link}`);
      return dispatchEvent(new Event("popstate"));
    }
    const name = "field" in action ? action.field : action.scroll;
    const target = document.querySelector(`[aria-label="${name}"]`);
    if (!target) throw new Error(`The page has no ${name}.`);
    if ("field" in action) {
      return Object.assign(target, { value: action.value }).dispatchEvent(new Event(action.event, { bubbles: true }));
    }
    // The browser's own event would come a frame later, outside this measurement.
    target.scrollTop += action.by;
    return target.dispatchEvent(new Event("scroll"));
  };
  return new Promise((done, failed) => {
    requestAnimationFrame(() => {
      const [start, { port1, port2 }] = [performance.now(), new MessageChannel()];
      port1.onmessage = () => done(performance.now() - start);
      port2.postMessage(null);
      try {
        act();
      } catch (error) {
        failed(error);
      }
    });
  });
}

/**
 * The time between the first of each of two marks. It clears all marks for the next measurement.
 * @param {string[]} names
 */
export function between(names) {
  const [start, end] = names.map((name) => performance.getEntriesByName(name)[0]);
  if (!start || !end) throw new Error(`The page left no marks ${names.join(" and ")}.`);
  performance.clearMarks();
  return end.startTime - start.startTime;
}

/** @param {string} address */
export async function parseTime(address) {
  const json = await (await fetch(address)).text();
  const start = performance.now();
  JSON.parse(json);
  return performance.now() - start;
}
