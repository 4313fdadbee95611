// The service worker keeps one whole build for use offline. The site build puts three constants before
// this: build, which the pages carry too; version, a hash of all the files; and files, their names.
//
// Two builds cannot mix. A page names all else by hash, and a worker answers only for the names of its
// own build. A new worker waits until the old one's pages have closed, and only then drops their files.
// @ts-check
"use strict";

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const scope = worker.registration.scope;
const cacheName = `slotlab ${scope} ${version}`;
// How long the network has to deliver a page before the kept one is shown.
const patienceMs = 3000;

worker.addEventListener("install", (event) => event.waitUntil(keepBuild()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOtherBuilds()));

worker.addEventListener("fetch", (event) => {
  const path = event.request.url.split(/[?#]/)[0];
  if (event.request.method !== "GET" || !path.startsWith(scope)) return;
  const name = path.slice(scope.length);
  // Some hosts serve embed.html as embed.
  const page = [name, `${name || "index"}.html`].find((n) => n.endsWith(".html") && files.includes(n));
  if (page) event.respondWith(newestPage(event.request, page));
  else if (files.includes(name)) event.respondWith(kept(name).then((file) => file ?? fetch(event.request)));
});

/** Keeps nothing unless every file has come, so that a deployment half-way through fails the install. */
async function keepBuild() {
  const responses = await Promise.all(files.map(download));
  const cache = await caches.open(cacheName);
  await Promise.all(files.map((name, i) => cache.put(name, responses[i])));
}

/** @param {string} name */
async function download(name) {
  const page = name.endsWith(".html");
  const response = await fetch(name, { cache: page ? "no-cache" : "force-cache" });
  const type = response.headers.get("Content-Type") ?? "";
  const content = await response.blob();
  // Some hosts answer for a missing file with their index page.
  const ours = page ? (await content.text()).includes(build) : !type.startsWith("text/html");
  if (!response.ok || !ours) throw new Error(`${name} is not of build ${build}`);
  return new Response(content, { headers: { "Content-Type": type } });
}

async function dropOtherBuilds() {
  const others = (await caches.keys()).filter((name) => name.startsWith(`slotlab ${scope} `) && name !== cacheName);
  await Promise.all(others.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {string} name */
const kept = (name) => caches.match(name, { cacheName });

/** @param {Request} request @param {string} name */
async function newestPage(request, name) {
  const fresh = fetch(request, { cache: "no-cache" });
  /** @type {Promise<undefined>} */
  const timeout = new Promise((resolve) => setTimeout(resolve, patienceMs));
  const response = await Promise.race([fresh.catch(() => undefined), timeout]);
  return response && response.status < 500 ? response : ((await kept(name)) ?? fresh);
}
