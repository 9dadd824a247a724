import { spawn, type ChildProcess, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { packagePath } from "../../src/node/package-path.js";

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Gathers a process's output without blocking, so that a board served from here keeps running. */
export async function finished(child: ChildProcess): Promise<Finished> {
  const output = { stdout: "", stderr: "" };
  child.stdout?.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr?.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  const [code] = await once(child, "close");
  return { code, ...output };
}

/** Starts the built command. `npm test` builds it; before a bare `vitest`, run `npm run build`. */
export function startEspalier(args: string[], options: SpawnOptions = {}): ChildProcess {
  return spawn(process.execPath, [packagePath("dist", "cli.js"), ...args], options);
}

export function espalier(args: string[], options: SpawnOptions = {}): Promise<Finished> {
  return finished(startEspalier(args, { stdio: ["ignore", "pipe", "pipe"], ...options }));
}
