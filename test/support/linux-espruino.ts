import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { evaluation, hasOutcome, takeOutcome } from "./evaluation.js";
import { linuxEspruinoFile } from "./firmware-files.js";
import { serveConsole, type Served } from "./serve.js";

/**
 * The Linux build fills its input queue from a second thread with no lock. On a busy machine that
 * now and then ruins the queue for good, so whatever types much at it gets this many more tries.
 */
export const CONSOLE_RETRIES = 3;

/** Espruino's Linux build, on real time, with its console on a pipe and its own Storage. */
export class LinuxEspruino {
  private readonly folder = mkdtempSync(join(tmpdir(), "espalier-espruino-"));
  private process = this.start();
  private received = "";
  private onData?: (data: Buffer) => void;

  write(data: string | Uint8Array): void {
    this.process.stdin.write(typeof data === "string" ? Buffer.from(data, "latin1") : data);
  }

  /** Takes the console output that has gathered. */
  read(): string {
    const text = this.received;
    this.received = "";
    return text;
  }

  /** Evaluates JavaScript in the global scope, and returns its last value by way of JSON. */
  async evaluate<Value = unknown>(source: string, withinMs = 120_000): Promise<Value> {
    this.write(evaluation(source));
    const deadline = Date.now() + withinMs;
    while (!hasOutcome(this.received)) {
      if (this.hasExited || Date.now() > deadline) {
        throw new Error(`Espruino gave no answer:\n${this.received.slice(-500)}`);
      }
      await setTimeout(2);
    }
    const { value, rest } = takeOutcome(this.read());
    this.received = rest;
    return value as Value;
  }

  /** Serves the console on a loopback port. `evaluate` works between clients. */
  serve(): Promise<Served> {
    return serveConsole(async (client) => {
      this.onData = (data) => void (client.writable && client.write(data));
      client.on("data", (data) => this.write(data));
      if (!client.closed) await new Promise((resolve) => client.once("close", resolve));
      this.onData = undefined;
    });
  }

  /** Kills the interpreter and starts it again on the same Storage. */
  async powerCycle(): Promise<void> {
    await this.kill();
    this.received = "";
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
    const child = spawn(linuxEspruinoFile, { cwd: this.folder });
    const receive = (data: Buffer) => {
      if (this.onData) this.onData(data);
      else this.received += data.toString("latin1");
    };
    child.stdout.on("data", receive);
    child.stderr.on("data", receive);
    child.stdin.on("error", () => "evaluate() reports an interpreter that has exited");
    return child;
  }

  private async kill(): Promise<void> {
    if (this.hasExited) return;
    this.process.kill("SIGKILL");
    await once(this.process, "close");
  }
}
