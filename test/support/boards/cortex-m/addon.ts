import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { threadId } from "node:worker_threads";

/** Places in the array that both sides read and write. See native/cpu.h. */
export const Shared = { now: 0, deadline: 1, pendingPriority: 2, pc: 3 } as const;
export const NO_INTERRUPT = 256;

export enum Stop {
  Deadline,
  Interrupt,
  Return,
  Sleep,
  SupervisorCall,
  Fault,
}

/** A Unicorn engine, which is closed when this is collected. */
export type Cpu = { readonly brand: unique symbol };

/** The caller keeps alive the arrays that it gives to `open` and `mapMemory`. */
export interface Addon {
  open(shared: Float64Array): Cpu;
  mapMemory(cpu: Cpu, address: number, bytes: Uint8Array, writable: boolean): void;
  mapBus(cpu: Cpu, address: number, size: number): void;
  forgetCode(cpu: Cpu, address: number, size: number): void;
  run(
    cpu: Cpu,
    read: (address: number, size: number) => number,
    write: (address: number, size: number, value: number) => void,
  ): Stop;
  fault(cpu: Cpu): string;
  enterHandler(cpu: Cpu, handler: number): void;
  /** For r0 to r12, and the stack pointer as 13. */
  getRegister(cpu: Cpu, register: number): number;
  setRegister(cpu: Cpu, register: number, value: number): void;
  saveRegisters(cpu: Cpu): Buffer;
  restoreRegisters(cpu: Cpu, saved: Buffer): void;
}

const SOURCES = fileURLToPath(new URL("native", import.meta.url));
const CACHE = fileURLToPath(new URL("../../../../node_modules/.cache/espalier", import.meta.url));
const COMPILER = process.env.CC || "cc";
const NODE_HEADERS = join(dirname(process.execPath), "..", "include", "node");
const FLAGS = ["-std=gnu2x", "-O2", "-Wall", "-Wextra", "-Werror", "-isystem", NODE_HEADERS];

/** Why the addon cannot be built here, if it cannot. */
export function whyNoAddon(): string | undefined {
  const include = (header: string) =>
    spawnSync(COMPILER, [
      ...FLAGS,
      "-E",
      "-o",
      "/dev/null",
      "-include",
      header,
      "-xc",
      "/dev/null",
    ]);
  const unicorn = include("unicorn/unicorn.h");
  if (unicorn.error) return `there is no C compiler called ${COMPILER}`;
  if (unicorn.status !== 0) return "Unicorn's headers (libunicorn-dev) are not installed";
  if (include("node_api.h").status !== 0) return `there is no node_api.h in ${NODE_HEADERS}`;
  return undefined;
}

function compile(): string {
  const files = readdirSync(SOURCES)
    .filter((name) => /\.[ch]$/.test(name))
    .map((name) => join(SOURCES, name));
  const hash = createHash("sha256").update([COMPILER, process.arch, ...FLAGS].join(" "));
  for (const file of files) hash.update(readFileSync(file));
  const built = join(CACHE, `cortex-m-${hash.digest("hex").slice(0, 16)}.node`);
  if (existsSync(built)) return built;

  mkdirSync(CACHE, { recursive: true });
  // Workers that race each build their own, and a rename is atomic.
  const draft = `${built}.${process.pid}.${threadId}`;
  const units = files.filter((file) => file.endsWith(".c"));
  const library = ["-shared", "-fPIC", "-fvisibility=hidden", "-o", draft];
  execFileSync(COMPILER, [...FLAGS, ...library, ...units, "-lunicorn"]);
  renameSync(draft, built);
  return built;
}

let addon: Addon | undefined;

/** Compiles the addon if its source has changed. */
export function loadAddon(): Addon {
  return (addon ??= createRequire(import.meta.url)(compile()) as Addon);
}
