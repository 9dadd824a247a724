import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { evaluation, hasOutcome, takeOutcome } from "../evaluation.js";
import { linuxEspruinoFile } from "../firmware-files.js";
import { LinuxInput, START_FEEDER } from "./input.js";
import { serveConsole, type Served } from "../serve.js";

const EXIT_MS = 10_000;
const ANSWER_MS = 30_000;

/** Espruino's Linux build, on real time, with a console and a Storage of its own. */
export class LinuxEspruino {
  private readonly folder = mkdtempSync(join(tmpdir(), "espalier-espruino-"));
  private input = new LinuxInput(this.folder);
  private process = this.start();
  private received = "";
  private onData?: (data: Buffer) => void;

  write(text: string): void {
    this.input.write(text);
  }

  /** Takes the console output that has gathered. */
  read(): string {
    const text = this.received;
    this.received = "";
    return text;
  }

  /** Evaluates JavaScript in the global scope, and returns its last value by way of JSON. */
  async evaluate<Value = unknown>(source: string, withinMs = ANSWER_MS): Promise<Value> {
    this.write(evaluation(source));
    const deadline = Date.now() + withinMs;
    while (!hasOutcome(this.received)) {
      if (this.hasExited || Date.now() > deadline) {
        const what = this.hasExited ? "has exited" : `gave no answer in ${withinMs} ms`;
        throw new Error(`Espruino ${what}:\n${this.received.slice(-500)}`);
      }
      await setTimeout(2);
    }
    const { value, rest } = takeOutcome(this.read());
    this.received = rest;
    return value as Value;
  }

  /**
   * Serves the console on a loopback port. `evaluate` works between clients. A client is dropped
   * after `silenceMs` with no traffic, so that none can wait for ever.
   */
  serve(silenceMs = ANSWER_MS): Promise<Served> {
    return serveConsole(async (client) => {
      client.setTimeout(silenceMs, () => client.destroy());
      this.onData = (data) => void (client.writable && client.write(data));
      client.on("data", (data) => this.write(data.toString("latin1")));
      if (!client.closed) await new Promise((resolve) => client.once("close", resolve));
      this.onData = undefined;
    });
  }

  /** Kills the interpreter and starts it again on the same Storage. */
  async powerCycle(): Promise<void> {
    await this.kill();
    this.received = "";
    this.input = new LinuxInput(this.folder);
    this.process = this.start();
  }

  async close(): Promise<void> {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }

  private get hasExited(): boolean {
    return this.process.exitCode !== null || this.process.signalCode !== null;
  }

  private start(): ChildProcessWithoutNullStreams {
    // Its stdin must stay open: the interpreter takes the end of a file for endless input.
    const child = spawn(linuxEspruinoFile, ["-e", START_FEEDER], { cwd: this.folder });
    const receive = (data: Buffer) => {
      if (this.onData) this.onData(data);
      else this.received += data.toString("latin1");
    };
    child.stdout.on("data", receive);
    child.stderr.on("data", receive);
    return child;
  }

  private async kill(): Promise<void> {
    if (this.hasExited) return;
    this.process.kill("SIGKILL");
    await once(this.process, "close", { signal: AbortSignal.timeout(EXIT_MS) });
  }
}
