// The service worker, which keeps one whole build so that the page opens offline.

/** The paths of the build's files, and a hash of their contents. The build fills them in. */
declare const FILES: string[];
declare const VERSION: string;

// TypeScript's types for workers clash with those for the DOM, so these are the few that are used.
interface WorkerEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
declare function addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
declare function skipWaiting(): Promise<void>;

const HOME = new URL(".", location.href);
const PREFIX = `primeplay:${HOME.pathname} `;
const CACHE = PREFIX + VERSION;

/** Gives a file one address, with no query, and with a folder standing for its index. */
function address(path: string): string {
  const { origin, pathname } = new URL(path, HOME);
  return origin + pathname.replace(/index\.html$/, "");
}

const ADDRESSES = FILES.map(address);

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.addAll(ADDRESSES.map((url) => new Request(url, { cache: "no-cache" })));
  // An open tab has loaded all that it needs, so a new build need not wait for it to close.
  await skipWaiting();
}

async function dropOlderBuilds(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
}

/** A page comes from the network if it can, so that an update shows. Other files never change. */
async function respond(request: Request): Promise<Response> {
  const cached = await caches.match(address(request.url), { cacheName: CACHE });
  if (!cached) return fetch(request);
  return request.mode === "navigate" ? fetch(request).catch(() => cached) : cached;
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(dropOlderBuilds()));
addEventListener("fetch", (event) => {
  if (ADDRESSES.includes(address(event.request.url))) event.respondWith(respond(event.request));
});

export {};
