// Serves dist/ to this machine alone, with no special headers, as any static host would.

import { readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { DIST } from "./paths.ts";

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * The page is served under /primeplay/, and under any other folder as a second copy, so that the tests
 * show that it works at any path. Port 0 is any free one.
 */
export function serve(port: number, directory = DIST): Promise<{ server: Server; url: string }> {
  const server = createServer(async ({ url = "" }, response) => {
    if (url === "/") return response.writeHead(302, { location: "/primeplay/" }).end();
    try {
      // Parsing the address removes any `..` from its path.
      const { pathname } = new URL(url, "http://localhost");
      const name = pathname.replace(/\/$/, "/index.html").replace(/^\/[^/]*/, "");
      const body = await readFile(join(directory, name));
      return response.writeHead(200, { "content-type": TYPES[extname(name)] }).end(body);
    } catch {
      return response.writeHead(404).end();
    }
  });
  return new Promise((resolve, reject) => {
    server.once("error", reject).listen(port, "127.0.0.1", () => {
      resolve({ server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/primeplay/` });
    });
  });
}
