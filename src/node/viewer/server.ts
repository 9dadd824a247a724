import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { liveHtml } from "./html.js";
import { UserError } from "../../base/errors.js";
import { LIVE_FRAMES, packFrames } from "../../views/pack.js";
import type { Frame, Message, Scene } from "../../desk/scene.js";

const LOOPBACK = "127.0.0.1";
/** A page that has fallen this far behind is cut off. It comes back by itself, and starts anew. */
const BACKLOG_BYTES = 64 * 1024 * 1024;
const HEADERS = {
  "Cache-Control": "no-store",
  "Content-Security-Policy": "frame-ancestors 'none'",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
};

export interface LiveViewer {
  readonly url: string;
  push(frame: Frame): void;
  /** Forgets the frames so far, as when the tree has been swapped. */
  restart(scene: Scene): void;
  close(): Promise<void>;
}

export interface LiveOptions {
  /** By default any free port. */
  readonly port?: number;
  /** With this the page has a button that stops the robot. */
  readonly onStop?: () => unknown;
}

/** Serves the viewer to this computer alone. */
export async function serveViewer(
  scene: Scene,
  { port = 0, onStop }: LiveOptions = {},
): Promise<LiveViewer> {
  let frames: Frame[] = [];
  const pages = new Set<ServerResponse>();

  const broadcast = (message: Message): void => pages.forEach((page) => send(page, message));

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const begin = (status: number, type: string): ServerResponse =>
      response.writeHead(status, { ...HEADERS, "Content-Type": `${type}; charset=utf-8` });
    const route = `${request.method} ${request.url}`;
    if (!isFromOurPage(request)) {
      begin(403, "text/plain").end("The viewer answers only its own page, on this computer.\n");
    } else if (route === "GET /") {
      const html = liveHtml(scene.title, onStop !== undefined);
      begin(200, "text/html").end(html);
    } else if (route === "GET /frames") {
      pages.add(begin(200, "text/event-stream"));
      response.on("close", () => pages.delete(response));
      send(response, { scene, frames: packFrames(frames) });
    } else if (route === "POST /stop" && onStop) {
      await onStop();
      begin(204, "text/plain").end();
    } else {
      begin(404, "text/plain").end("Not found.\n");
    }
  }

  const server = createServer((request, response) => {
    respond(request, response).catch((error: unknown) => {
      response.writeHead(500, { ...HEADERS, "Content-Type": "text/plain" }).end(String(error));
    });
  });
  await once(server.listen(port, LOOPBACK), "listening").catch((error: Error) => {
    throw new UserError(`The viewer cannot use port ${port} (${error.message}). Choose another.`);
  });

  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`,
    push(frame) {
      if (frames.push(frame) > LIVE_FRAMES) frames.shift();
      broadcast({ frames: [frame] });
    },
    restart(next) {
      scene = next;
      frames = [];
      broadcast({ scene, frames });
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

function send(page: ServerResponse, message: Message): void {
  if (page.writableLength > BACKLOG_BYTES) page.destroy();
  else page.write(`data: ${JSON.stringify(message)}\n\n`);
}

/** Host keeps out a site whose name now leads here; Origin, a site that calls across. */
function isFromOurPage({ headers: { host, origin }, method, socket }: IncomingMessage): boolean {
  const hosts = [LOOPBACK, "localhost"].map((name) => `${name}:${socket.localPort}`);
  if (!host || !hosts.includes(host)) return false;
  return origin === undefined ? method === "GET" : origin === `http://${host}`;
}
