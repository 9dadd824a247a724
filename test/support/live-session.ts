import { PassThrough } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { onTestFinished, vi } from "vitest";
import { runSession, type SessionOptions } from "../../src/cli/terminal/monitor-session.js";
import { lostConnection, type Port } from "../../src/link/port.js";
import type { Op } from "../../src/runtime/protocol.js";
import { Watcher } from "./monitoring.js";
import type { Rig } from "./rig.js";

/** A line to a rig's board that can fail while the board runs on. */
export class Line implements Port {
  readonly name = "the test line";
  readonly baud: number;
  /** A frozen line delivers everything once it is whole again; a deaf one loses it. */
  state: "whole" | "frozen" | "deaf" | "cut" = "whole";
  /** The requests that the host has sent, whether or not they arrived. */
  readonly sent: { op: Op; ms: number }[] = [];
  private readonly port: Port;
  private held = "";

  /** A paced line keeps the board to real time, so that a browser can keep up with it. */
  constructor(
    private readonly rig: Rig,
    private readonly isPaced = false,
  ) {
    this.port = rig.port();
    this.baud = this.port.baud;
  }

  timesOf(op: Op): number[] {
    return this.sent.filter((request) => request.op === op).map(({ ms }) => ms);
  }

  now(): number {
    return this.port.now();
  }

  write(text: string): void {
    const [, op] = /\$E\(\d+,\[\d+,(\d+)/.exec(text) ?? [];
    if (op) this.sent.push({ op: Number(op), ms: this.now() });
    if (this.state === "whole" || this.state === "frozen") this.held += text;
  }

  async read(ms: number): Promise<string> {
    if (this.state === "cut") throw lostConnection(this.name);
    const before = this.now();
    let text = "";
    if (this.state === "whole") {
      this.port.write(this.held);
      this.held = "";
      text = await this.port.read(ms);
    } else {
      this.rig.board.run(Math.max(1, ms));
    }
    await setTimeout(this.isPaced ? this.now() - before : 0);
    return text;
  }

  close(): Promise<void> {
    return this.port.close();
  }
}

/** The monitor, in a terminal or a pipe of the test's own. */
export async function startSession(rig: Rig, isTTY: boolean, options: SessionOptions = {}) {
  const line = new Line(rig, Boolean(options.web));
  const { monitor } = await Watcher.attach(rig, line);
  const input = Object.assign(new PassThrough(), { isTTY, setRawMode: vi.fn().mockReturnThis() });
  let printed = "";
  const write = (text: string) =>
    (printed = (isTTY ? "" : printed) + stripVTControlCharacters(text));
  const output = { isTTY, columns: 80, rows: 30, hasColors: () => true, write };
  /** What ended it, if that was an error. */
  const ended = runSession(monitor, { input, output } as any, options).then(
    () => undefined,
    (error: Error) => error,
  );
  onTestFinished(async () => {
    line.state = "cut";
    await ended;
  });
  const until = (holds: () => unknown) => vi.waitUntil(holds, { timeout: 60_000, interval: 1 });
  await until(() => /motor/.test(printed));
  return {
    line,
    ended,
    until,
    type: (text: string) => void input.write(text),
    /** The screen as it is, or all that went down the pipe. */
    printed: () => printed,
    shows: (text: string) => until(() => printed.includes(text)),
    /** Lets the board's own time pass. */
    pass(ms: number) {
      const end = rig.board.ms + ms;
      return until(() => rig.board.ms >= end);
    },
  };
}
