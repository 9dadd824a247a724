import { once } from "node:events";
import { createServer, type AddressInfo, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { setImmediate, setTimeout } from "node:timers/promises";
import { watchConnection } from "./board-port.js";
import type { EmulatedBoard } from "./boards/index.js";

export interface Served {
  /** For `--port`. */
  readonly url: string;
  /** Resolves once the last client has been dealt with. Rejects if the emulator complained. */
  idle(): Promise<void>;
  close(): Promise<void>;
}

/** Serves a console on a loopback port, to one client after another. */
export async function serveConsole(attend: (client: Socket) => Promise<void>): Promise<Served> {
  const clients = new Set<Socket>();
  let queue = Promise.resolve();
  const server = createServer({ noDelay: true }, (client) => {
    clients.add(client.on("error", () => client.destroy()));
    queue = queue.then(() => attend(client)).finally(() => client.destroy());
    queue.catch(() => "reported by idle() and close()");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `tcp://127.0.0.1:${(server.address() as AddressInfo).port}`,
    idle: () => queue,
    close() {
      server.close();
      clients.forEach((client) => client.destroy());
      return queue;
    },
  };
}

const SLICE_MS = 2;

/**
 * Joins a stream to the board's console and runs the board, no faster than real time, until the
 * stream ends or the port goes.
 */
export async function attendBoard(board: EmulatedBoard, stream: Duplex): Promise<void> {
  const input: Buffer[] = [];
  stream.on("data", (data: Buffer) => input.push(data));
  const connected = watchConnection(board.openPort());
  board.onData = (data) => void (stream.writable && stream.write(data));
  try {
    while (connected() && (input.length > 0 || stream.readable)) {
      const started = performance.now();
      for (const data of input.splice(0)) board.write(data);
      board.run(SLICE_MS);
      await (performance.now() - started < SLICE_MS / 2 ? setTimeout(1) : setImmediate());
    }
  } finally {
    board.onData = undefined;
  }
  if (connected()) board.run(10 * SLICE_MS).closePort();
}

/** Serves the emulated board's console. Its time passes only while a client is connected. */
export function serveBoard(board: EmulatedBoard): Promise<Served> {
  return serveConsole((client) => attendBoard(board, client));
}
