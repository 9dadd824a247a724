import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setImmediate } from "node:timers/promises";
import { PageCommands, type Robot } from "./commands.js";
import { liveHtml } from "./html.js";
import { UserError } from "../../base/errors.js";
import type { LinkStatus } from "../../link/monitor/link-status.js";
import { HEARTBEAT_MS, LIVE_FRAMES, packFrames } from "../../views/pack.js";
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
  showStatus(status: LinkStatus): void;
  /** Forgets the frames so far, as when the tree has been swapped. */
  restart(scene: Scene): void;
  close(): Promise<void>;
}

export interface LiveOptions {
  /** By default any free port. */
  readonly port?: number;
  /** With this the page can stop and start the robot, and set its variables. */
  readonly robot?: Robot;
}

/** Serves the viewer to this computer alone. */
export async function serveViewer(
  scene: Scene,
  { port = 0, robot }: LiveOptions = {},
): Promise<LiveViewer> {
  let frames: Frame[] = [];
  const pages = new Set<ServerResponse>();

  const broadcast = (message: Message): void => pages.forEach((page) => send(page, message));
  const beat = (): void => pages.forEach((page) => send(page, commands.heartbeat(), "heartbeat"));
  const commands = new PageCommands(robot, beat);

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const begin = (status: number, type: string): ServerResponse =>
      response.writeHead(status, { ...HEADERS, "Content-Type": `${type}; charset=utf-8` });
    const route = `${request.method} ${request.url}`;
    if (!isFromOurPage(request)) {
      begin(403, "text/plain").end("The viewer answers only its own page, on this computer.\n");
    } else if (route === "GET /") {
      const html = liveHtml(scene.title, robot !== undefined);
      begin(200, "text/html").end(html);
    } else if (route === "GET /frames") {
      pages.add(begin(200, "text/event-stream"));
      response.on("close", () => pages.delete(response));
      send(response, { scene, frames: packFrames(frames) });
      send(response, commands.heartbeat(), "heartbeat");
    } else {
      const url = new URL(request.url!, `http://${LOOPBACK}`);
      const reply = request.method === "POST" ? await commands.post(url) : undefined;
      const [status, text] = reply ?? [404, "Not found.\n"];
      begin(status, "text/plain").end(text);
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
  const heart = setInterval(beat, HEARTBEAT_MS);

  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`,
    push(frame) {
      if (frames.push(frame) > LIVE_FRAMES) frames.shift();
      broadcast({ frames: [frame] });
      commands.noteState(frame.state);
    },
    showStatus: (status) => commands.noteStatus(status),
    restart(next) {
      scene = next;
      frames = [];
      broadcast({ scene, frames });
    },
    async close() {
      clearInterval(heart);
      // Lets the news of a last stop go out.
      await setImmediate();
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

function send(page: ServerResponse, message: unknown, event?: string): void {
  const name = event ? `event: ${event}\n` : "";
  if (page.writableLength > BACKLOG_BYTES) page.destroy();
  else page.write(`${name}data: ${JSON.stringify(message)}\n\n`);
}

/** Host keeps out a site whose name now leads here; Origin, a site that calls across. */
function isFromOurPage({ headers: { host, origin }, method, socket }: IncomingMessage): boolean {
  const hosts = [LOOPBACK, "localhost"].map((name) => `${name}:${socket.localPort}`);
  if (!host || !hosts.includes(host)) return false;
  return origin === undefined ? method === "GET" : origin === `http://${host}`;
}
