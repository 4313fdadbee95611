// Starts the wasm program, or says why it cannot. The site build puts Go's wasm_exec.js before this.
// @ts-check
"use strict";

(async () => {
  const url = String(document.currentScript?.dataset.wasm);
  // This script may run before the page has been read, so that compiling starts early.
  const parsed = new Promise((resolve) => (document.readyState === "loading" ? addEventListener("DOMContentLoaded", resolve) : resolve(null)));

  /** @param {string} id */
  const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

  /**
   * @param {"unsupported" | "file" | "download" | "start" | "stopped"} stage
   * @param {unknown} [detail]
   */
  async function explain(stage, detail = "") {
    await parsed;
    element("trouble").hidden = element(`trouble-${stage}`).hidden = false;
    element("trouble-detail").textContent = String(detail);
  }

  /** @param {string} url */
  async function download(url) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`${response.status} ${response.statusText}: ${url}`);
    return response;
  }

  /** @type {"download" | "start" | "stopped"} */
  let stage = "download";

  /** Compiling while downloading needs a content type that not every static host sends. @param {string} url */
  async function compile(url) {
    const response = await download(url);
    stage = "start";
    return response.headers.get("Content-Type") === "application/wasm"
      ? WebAssembly.compileStreaming(response)
      : WebAssembly.compile(await response.arrayBuffer());
  }

  /**
   * Embeds on one page share a download, whatever the host says about caching.
   * @param {string} url
   * @returns {Promise<WebAssembly.Module> | undefined}
   */
  function siblingsModule(url) {
    for (let i = 0; i < parent.length; i++) {
      try {
        const module = /** @type {any} */ (parent[i]).slotlabModules?.[url];
        if (module) return module;
      } catch {} // a frame of another origin
    }
  }

  if (typeof WebAssembly !== "object") return explain("unsupported");
  if (location.protocol === "file:") return explain("file");

  // Early typing waits in the terminal's field. An early click waits here.
  /** @type {Element | null} */
  let clicked = null;
  document.addEventListener("click", (event) => {
    clicked = /** @type {Element} */ (event.target).closest("button[data-click]") ?? clicked;
  });

  function running() {
    clicked?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    if (parent !== window) return parent.postMessage("slotlab-running", "*");
    if (location.hash.startsWith("#live=")) return;
    // Where there can be no service worker, the page only lacks its offline copy.
    Promise.resolve().then(() => navigator.serviceWorker.register("sw.js")).catch(() => {});
  }

  // The first picture is of another run than the one that is about to open.
  parsed.then(() => document.body.toggleAttribute("data-opening", location.hash.length > 1));

  try {
    const compiled = siblingsModule(url) ?? compile(url);
    Object.assign(globalThis, { slotlabModules: { [url]: compiled } });
    const module = await compiled;
    stage = "start";
    // @ts-expect-error Go comes from wasm_exec.js.
    const go = new Go();
    const instance = await WebAssembly.instantiate(module, go.importObject);
    // Go grows its memory by small steps, and each costs the browser a collection. Unused pages are free.
    /** @type {WebAssembly.Memory} */ (instance.exports.mem).grow(96 * 16);
    await parsed;
    stage = "stopped";
    addEventListener("error", (event) => event.error instanceof RangeError && explain("stopped", event.error));
    new MutationObserver(running).observe(document.body, { attributeFilter: ["data-running"] });
    await go.run(instance);
    explain(stage);
  } catch (error) {
    explain(stage, error);
  }
})();
