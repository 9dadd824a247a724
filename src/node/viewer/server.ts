import type { IncomingMessage, ServerResponse } from "node:http";
import { setImmediate } from "node:timers/promises";
import { PageCommands, type Robot } from "./commands.js";
import { liveHtml } from "./html.js";
import { begin, serveOnLoopback, urlOf } from "../loopback.js";
import type { LinkStatus } from "../../link/monitor/link-status.js";
import { HEARTBEAT_MS, LIVE_FRAMES, packFrames } from "../../views/pack.js";
import type { Frame, Message, Scene } from "../../desk/scene.js";

/** A page that has fallen this far behind is cut off. It comes back by itself, and starts anew. */
const BACKLOG_BYTES = 64 * 1024 * 1024;

export interface LiveViewer {
  readonly url: string;
  push(frame: Frame): void;
  showStatus(status: LinkStatus): void;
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
  const frames: Frame[] = [];
  const pages = new Set<ServerResponse>();

  const broadcast = (message: Message): void => pages.forEach((page) => send(page, message));
  const beat = (): void => pages.forEach((page) => send(page, commands.heartbeat(), "heartbeat"));
  const commands = new PageCommands(robot, beat);

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const route = `${request.method} ${request.url}`;
    if (route === "GET /") {
      const html = liveHtml(scene.title, robot !== undefined);
      begin(response, 200, "text/html").end(html);
    } else if (route === "GET /frames") {
      pages.add(begin(response, 200, "text/event-stream"));
      response.on("close", () => pages.delete(response));
      send(response, { scene, frames: packFrames(frames) });
      send(response, commands.heartbeat(), "heartbeat");
    } else {
      const reply = request.method === "POST" ? await commands.post(urlOf(request)) : undefined;
      const [status, text] = reply ?? [404, "Not found.\n"];
      begin(response, status).end(text);
    }
  }

  const server = await serveOnLoopback("viewer", port, respond);
  const heart = setInterval(beat, HEARTBEAT_MS);

  return {
    url: server.url,
    push(frame) {
      if (frames.push(frame) > LIVE_FRAMES) frames.shift();
      broadcast({ frames: [frame] });
      commands.noteState(frame.state);
    },
    showStatus: (status) => commands.noteStatus(status),
    async close() {
      clearInterval(heart);
      // Lets the news of a last stop go out.
      await setImmediate();
      await server.close();
    },
  };
}

function send(page: ServerResponse, message: unknown, event?: string): void {
  const name = event ? `event: ${event}\n` : "";
  if (page.writableLength > BACKLOG_BYTES) page.destroy();
  else page.write(`${name}data: ${JSON.stringify(message)}\n\n`);
}
