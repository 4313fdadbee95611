// <slotlab-cluster> turns the transcript in its <pre> into a live cluster, once a reader scrolls near.
// @ts-check
"use strict";

{
  const page = new URL("embed.html", /** @type {HTMLScriptElement} */ (document.currentScript).src);

  /** Undoes what laying out an article does to text. @param {string} text */
  const tidy = (text) => {
    const lines = text.replaceAll("\u00a0", " ").replace(/^\s*\n/, "").trimEnd().split("\n");
    const margin = lines[0].slice(0, lines[0].search(/\S/));
    return lines.map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line)).join("\n");
  };

  /** Gives a cluster, and a redis-cli, to a transcript that takes them for granted. @param {string} text */
  const withSetUp = (text) => {
    const [, prompt, host, port] = text.match(/^(\$|([\w.-]+):(\d+)>) /m) ?? [];
    if (/\blab (up|import|start)\b|\b(redis|valkey)-server\b/.test(text)) return text;
    const connect = `$ redis-cli ${/^\(error\) (MOVED|ASK) /m.test(text) ? "" : "-c "}${host === "127.0.0.1" ? "" : `-h ${host} `}-p ${port}\n`;
    return `${prompt ? "$ " : ""}lab up\n${port ? connect : ""}${text}`;
  };

  /** Packs as core/scenario does: zlib, then base64url. @param {string} text */
  const pack = async (text) => {
    const packed = await new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
    const bytes = Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join("");
    return btoa(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  };

  class Cluster extends HTMLElement {
    #near = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && this.#start(), { rootMargin: "200px" });

    // Taking the full height from the outset keeps the article from moving when the cluster appears.
    connectedCallback() {
      Object.assign(this.style, { display: "block", position: "relative", overflow: "auto", height: `${this.getAttribute("height") ?? 600}px` });
      if (!this.querySelector("iframe")) this.#near.observe(this);
    }

    disconnectedCallback() {
      this.#near.disconnect();
    }

    async #start() {
      const pre = this.querySelector("pre");
      if (!pre) return;
      this.#near.disconnect();
      const frame = document.createElement("iframe");
      frame.title = this.getAttribute("label") ?? "Redis Cluster";
      frame.src = `${page}#run1.${await pack(withSetUp(tidy(pre.textContent ?? "")))}${this.#options()}`;
      Object.assign(frame.style, { position: "absolute", inset: "0", width: "100%", height: "100%", border: "0", opacity: "0" });
      frame.inert = true;
      addEventListener("message", (event) => {
        if (event.source !== frame.contentWindow || event.data !== "slotlab-running") return;
        pre.style.display = "none";
        frame.style.opacity = "1";
        frame.inert = false;
      });
      this.append(frame);
    }

    #options() {
      const panels = this.getAttribute("panels")?.match(/\w+/g) ?? [];
      const named = ["theme", "lang"].filter((name) => this.hasAttribute(name)).map((name) => `&${name}=${this.getAttribute(name)}`);
      return `&embed=${panels.join(",")}${named.join("")}${this.hasAttribute("autoplay") ? "&autoplay" : ""}`;
    }
  }

  if (!customElements.get("slotlab-cluster")) customElements.define("slotlab-cluster", Cluster);
}
