import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { UserError } from "../base/errors.js";

const LOOPBACK = "127.0.0.1";
const HEADERS = new Map([
  ["Cache-Control", "no-store"],
  ["Content-Security-Policy", "frame-ancestors 'none'"],
  ["Cross-Origin-Resource-Policy", "same-origin"],
  ["X-Content-Type-Options", "nosniff"],
]);

export interface Served {
  readonly url: string;
  close(): Promise<void>;
}

export type Responder = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Serves to this computer alone, and only to its own page. Port 0 is any that is free. */
export async function serveOnLoopback(
  name: string,
  port: number,
  respond: Responder,
): Promise<Served> {
  const server = createServer((request, response) => {
    HEADERS.forEach((value, header) => response.setHeader(header, value));
    if (!isFromOurPage(request)) {
      begin(response, 403).end(`The ${name} answers only its own page, on this computer.\n`);
      return;
    }
    respond(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else if (error instanceof UserError) begin(response, 400).end(error.message);
      else begin(response, 500).end(String(error));
    });
  });
  await once(server.listen(port, LOOPBACK), "listening").catch((error: Error) => {
    throw new UserError(`The ${name} cannot use port ${port} (${error.message}). Choose another.`);
  });
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

export function begin(
  response: ServerResponse,
  status: number,
  type = "text/plain",
): ServerResponse {
  return response.writeHead(status, { "Content-Type": `${type}; charset=utf-8` });
}

export function urlOf({ url }: IncomingMessage): URL {
  return new URL(url!, `http://${LOOPBACK}`);
}

/** Host keeps out a site whose name now leads here; Origin, a site that calls across. */
function isFromOurPage({ headers: { host, origin }, method, socket }: IncomingMessage): boolean {
  const hosts = [LOOPBACK, "localhost"].map((name) => `${name}:${socket.localPort}`);
  if (!host || !hosts.includes(host)) return false;
  return origin === undefined ? method === "GET" : origin === `http://${host}`;
}
