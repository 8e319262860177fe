// Loads the WebAssembly module, and starts the page.

import { Assistant } from "./assistant.ts";
import { find } from "./dom.ts";
import { linkedScript } from "./link.ts";
import { Page } from "./page.ts";

/** The module's file name, and its hash for `fetch` to check. The build fills it in. */
declare const CORE: { name: string; integrity: string };

/** Returns nothing if the file is missing, cut short, or an error page that the host sent instead. */
function download(): Promise<ArrayBuffer | undefined> {
  const response = fetch(CORE.name, { integrity: CORE.integrity });
  return response.then((it) => it.arrayBuffer()).catch(() => undefined);
}

function fail(advice: string): void {
  document.body.inert = false;
  find("#loading").textContent = `primeplay could not start. ${advice}`;
}

async function start(): Promise<void> {
  const bytes = await download();
  if (!bytes) return fail(`Its file ${CORE.name} could not be downloaded. Check the connection, and reload.`);
  const module = await WebAssembly.compile(bytes);
  const files = new Map<string, Blob>();
  await new Page(module, await Assistant.start(module, files), files, linkedScript()).start();
  find("#loading").remove();
  // A browser that refuses the service worker only needs the network to open the page again.
  navigator.serviceWorker?.register("offline.js").catch(() => {});
}

document.body.inert = true;
addEventListener("hashchange", () => location.reload());
start().catch((error) => fail(`It needs a browser from 2024 or later. ${error}`));
