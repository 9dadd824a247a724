import { setImmediate } from "node:timers/promises";
import { lostConnection, type Port } from "../../src/link/port.js";
import type { FakeEspruino } from "./fake-espruino.js";
import type { EmulatedBoard } from "./boards/index.js";

export type TestBoard = FakeEspruino | EmulatedBoard;

/** Returns a check that the port that is open now has not gone since. */
export function watchConnection(board: TestBoard): () => boolean {
  const losses = () => ("disconnections" in board ? board.disconnections : board.watchdogResets);
  const before = losses();
  return () => board.powered && losses() === before;
}

/** A port on a board's virtual time. It goes with the power or the cable, and on USB at a reset. */
export function virtualPort(board: TestBoard): Port {
  const connected = watchConnection(board);
  return {
    name: "the test port",
    baud: "baud" in board ? board.baud : 1_000_000,
    now: () => board.ms,
    write: (text) => void (connected() && board.write(text)),
    async read(ms) {
      const end = board.ms + ms;
      let text = board.read();
      while (!text && board.ms < end) {
        if (!connected()) throw lostConnection(this.name);
        text = board.run(Math.max(0.01, Math.min(1, end - board.ms))).read();
      }
      // Lets timers and a child process's messages through.
      if (!text) await setImmediate();
      return text;
    },
    close: async () => void (connected() && board.closePort()),
  };
}

export type Noise = "drop" | "flip" | "repeat" | "cut";

/** Damages a share of the writes and reads. After a cut, nothing more gets through. */
export function noisyPort(port: Port, random: () => number, noise: Noise, share: number): Port {
  let cut = false;
  function damage(text: string): string {
    if (!text || random() >= share) return text;
    const at = Math.floor(random() * text.length);
    const length = 1 + Math.floor(random() ** 3 * text.length);
    const before = text.slice(0, at);
    if (noise === "drop") return before + text.slice(at + length);
    if (noise === "repeat")
      return random() < 0.3 ? text + text : text.slice(0, at + length) + text.slice(at);
    cut = noise === "cut";
    const flipped = String.fromCharCode(text.charCodeAt(at) ^ (1 << Math.floor(random() * 8)));
    return cut ? before : before + flipped + text.slice(at + 1);
  }
  return {
    ...port,
    write: (text) => void (cut || port.write(damage(text))),
    async read(ms) {
      if (cut) throw lostConnection(port.name);
      let text = await port.read(ms);
      // A slow line gives a byte a read, and the share is meant of messages.
      for (let more = text; more && port.baud <= 9600 && !text.includes("\n"); text += more) {
        more = await port.read(2);
      }
      return damage(text);
    },
  };
}
