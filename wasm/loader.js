// Starts the wasm program, or says why it cannot. The site build puts Go's wasm_exec.js before this.
// @ts-check
"use strict";

(async () => {
  /** @param {string} id */
  const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

  /**
   * @param {"unsupported" | "file" | "download" | "start" | "stopped"} stage
   * @param {unknown} [detail]
   */
  function explain(stage, detail = "") {
    element("trouble").hidden = element(`trouble-${stage}`).hidden = false;
    element("trouble-detail").textContent = String(detail);
  }

  /** @param {string} url */
  async function download(url) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`${response.status} ${response.statusText}: ${url}`);
    return response;
  }

  /**
   * Compiling while downloading needs a content type that not every static host sends.
   * @param {Response} response
   * @param {WebAssembly.Imports} imports
   */
  async function instantiate(response, imports) {
    return response.headers.get("Content-Type") === "application/wasm"
      ? WebAssembly.instantiateStreaming(response, imports)
      : WebAssembly.instantiate(await response.arrayBuffer(), imports);
  }

  if (typeof WebAssembly !== "object") return explain("unsupported");
  if (location.protocol === "file:") return explain("file");

  // Early typing waits in the terminal's field. An early click waits here.
  /** @type {Element | null} */
  let clicked = null;
  document.addEventListener("click", (event) => {
    clicked = /** @type {Element} */ (event.target).closest("button[data-click]") ?? clicked;
  });

  /** @type {"download" | "start" | "stopped"} */
  let stage = "download";
  try {
    const response = await download(/** @type {HTMLLinkElement} */ (element("wasm")).href);
    stage = "start";
    // @ts-expect-error Go comes from wasm_exec.js.
    const go = new Go();
    const { instance } = await instantiate(response, go.importObject);
    stage = "stopped";
    addEventListener("error", (event) => event.error instanceof RangeError && explain("stopped", event.error));
    const exited = go.run(instance);
    clicked?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    await exited;
    explain(stage);
  } catch (error) {
    explain(stage, error);
  }
})();
