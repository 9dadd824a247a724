/** The service worker of a hosted copy. It keeps the site, so that it works with no network. */

declare const SITE: { readonly files: readonly string[]; readonly version: string };

interface WorkerEvent {
  readonly request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

// TypeScript cannot have a worker's types in one program with a page's.
const worker = self as unknown as {
  readonly registration: { readonly scope: string };
  readonly clients: { claim(): Promise<void> };
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

const { scope } = worker.registration;
const FAMILY = `espalier ${scope} `;
const CACHE = FAMILY + SITE.version;

worker.addEventListener("install", (event) => {
  const requests = SITE.files.map((name) => new Request(name, { cache: "no-cache" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});

worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));

worker.addEventListener("fetch", (event) => {
  const name = event.request.url.slice(scope.length).replace(/[?#].*/s, "") || "index.html";
  const isOurs = SITE.files.includes(name) || name.startsWith("z3/");
  if (isOurs && event.request.url.startsWith(scope)) event.respondWith(kept(name).then(isolated));
});

async function takeOver(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** Z3 is kept only once a proof has asked for it. */
async function kept(name: string): Promise<Response> {
  const cache = await caches.open(CACHE);
  const found = await cache.match(name);
  if (found) return found;
  const response = await fetch(name, { cache: "no-cache" });
  // With no room to keep it, it still works online.
  if (response.ok) await cache.put(name, response.clone()).catch(() => undefined);
  return response;
}

/** Adds the headers that Z3 needs, which many hosts cannot be made to send. */
function isolated({ body, status, headers: given }: Response): Response {
  const headers = new Headers(given);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return new Response(body, { status, headers });
}

export {};
