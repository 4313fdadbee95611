// The browser's own facilities, for browser.go.
// @ts-check
"use strict";

{
  /** @type {(file: File) => void} */
  let openFile = () => {};
  let tabID = "";

  /** @param {string} name @param {Blob} content */
  const offer = (name, content) => {
    const href = URL.createObjectURL(content);
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };

  // The ID is in sessionStorage only between pages, so that a duplicated tab does not inherit it.
  const claimTab = () => {
    tabID = Math.random().toString(36).slice(2);
    try {
      tabID = sessionStorage.getItem("slotlab-tab") ?? tabID;
      addEventListener("pagehide", () => sessionStorage.setItem("slotlab-tab", tabID));
      addEventListener("pageshow", () => sessionStorage.removeItem("slotlab-tab"));
      sessionStorage.removeItem("slotlab-tab");
    } catch {} // storage is denied, which the page reports by itself
    return tabID;
  };

  Object.assign(globalThis, {
    slotlabBrowser: {
      tab: () => tabID || claimTab(),

      /** @param {string} fragment */
      setFragment: (fragment) => history.replaceState(null, "", location.pathname + location.search + (fragment && `#${fragment}`)),

      /** The site's build names these files after their edition. @param {string} name */
      async fetchText(name) {
        const response = await fetch(encodeURIComponent(name).replace(/\.\w+$/, `.${document.body.dataset.edition}$&`));
        if (!response.ok) throw new Error(`${response.status} ${response.statusText}: ${name}`);
        return response.text();
      },

      /** @param {string} text */
      copy: async (text) => navigator.clipboard.writeText(text),

      /** @param {string} name @param {string} text */
      download: (name, text) => offer(name, new Blob([text], { type: "application/octet-stream" })),

      /** @param {string} name @param {string} svg */
      async downloadPNG(name, svg) {
        const scale = 2;
        const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
        await image.decode();
        const canvas = Object.assign(document.createElement("canvas"), { width: scale * image.width, height: scale * image.height });
        canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
        canvas.toBlob((png) => png && offer(name, png));
      },

      /** @param {number} maxBytes @param {(name: string, text: string) => void} handle */
      onFile(maxBytes, handle) {
        openFile = (file) => {
          const reader = new FileReader(); // unlike Blob.text, it reads the UTF-16 of Windows tools
          reader.onload = () => handle(file.name, String(reader.result));
          reader.readAsText(file.slice(0, 2 * maxBytes));
        };
        addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
        addEventListener("drop", (event) => {
          const file = event.dataTransfer?.files[0];
          if (!file) return;
          event.preventDefault();
          openFile(file);
        });
      },

      chooseFile() {
        const input = Object.assign(document.createElement("input"), { type: "file" });
        input.onchange = () => input.files?.[0] && openFile(input.files[0]);
        input.click();
      },

      /** @param {boolean} on */
      fullScreen(on) {
        if (on && navigator.userActivation?.isActive) document.documentElement.requestFullscreen?.().catch(() => {});
        if (!on && document.fullscreenElement) document.exitFullscreen();
      },
    },
  });
}
