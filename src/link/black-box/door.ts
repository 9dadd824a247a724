import { UserError } from "../../base/errors.js";
import { leastLogBytes } from "../../robot/black-box/fit.js";
import { logBytesOf } from "../../robot/black-box/plan.js";
import type { BuiltTree } from "../../robot/built-tree.js";
import type { Project } from "../../robot/project.js";
import {
  Asking,
  BoxVersion,
  Ring,
  type Piece,
  type RunFacts,
} from "../../runtime/black-box/layout.js";
import type { BoardClient } from "../client.js";
import { call } from "../scripts/call.js";
import { runFacts } from "../scripts/minified.js";
import { halvesOf } from "./entries.js";

/** Some of the ring, as the board has given it. */
export interface Fetched {
  /** The position of the board's head. */
  readonly head: number;
  readonly tickTookMs: number;
  /** None, if the position is at the head or is no longer in the ring. */
  readonly halves: number[];
  /** The board's tree, which it names only when it gives no halfwords. */
  readonly image?: number;
}

const REPLY_WAIT_MS = 300;
/** The bits of a request and its reply. */
const EXCHANGE_BITS = 1500;
/** An answer takes about 6 ms, which only a tick shorter than this would notice. */
const BRISK_TICK_MS = 20;

/** The globals through which the box's own ring and a lent one are read. */
export type DoorName = "$B" | "$L";

/** Asks once, by a line that is far cheaper for the board than a request. Nothing, if it is lost. */
export async function fetchPiece(
  client: BoardClient,
  position: number,
  { tickMs, asMonitor, door = "$B" }: { tickMs: number; asMonitor: boolean; door?: DoorName },
): Promise<Fetched | undefined> {
  const { console } = client;
  const { port } = console;
  const asking =
    (asMonitor ? Asking.AsMonitor : 0) | (tickMs < BRISK_TICK_MS ? Asking.AfterTick : 0);
  console.events.splice(0);
  // Only a first request may meet a firmware that has no box, but a loan can end at any time.
  const mayBeMissing = position === Number(Ring.Afresh) || door === "$L";
  console.send(`${mayBeMissing ? `global.${door}&&` : ""}${door}(${position},${asking})`);
  const end = port.now() + REPLY_WAIT_MS + (1000 * EXCHANGE_BITS) / port.baud;
  while (port.now() < end) {
    const pieces = (await client.events(end - port.now())) as Piece[];
    const piece = pieces.findLast(([answered]) => answered === position);
    if (!piece) continue;
    const [, toHead, took, content] = piece;
    const known = { head: position + toHead, tickTookMs: took / 100 };
    return typeof content === "string"
      ? { ...known, halves: halvesOf(atob(content)) }
      : { ...known, halves: [], image: content };
  }
  return undefined;
}

/** What the ring holds, unless the firmware has no black box. */
export async function runFactsIfAny(client: BoardClient): Promise<RunFacts | undefined> {
  const facts = await client.run<RunFacts | null>(`return ${call(runFacts)}`);
  return facts ? vetted(facts) : undefined;
}

/** The same, but with no box it throws, and says what to do. */
export async function askRunFacts(client: BoardClient, project: Project): Promise<RunFacts> {
  const facts = await runFactsIfAny(client);
  if (facts) return facts;
  throw new UserError(
    logBytesOf(project) === 0
      ? "This robot has no black box for `log` to read, as `pools.log` is 0.\n" +
          "Put `pools: { log: 1024 }` in the config, and run `espalier flash`. `espalier status` works without one."
      : "The board's firmware has no black box for `log` to read. Run `espalier flash`.\n" +
          "If that leaves it out, set a `pools.log` in the config, such as 1024.",
  );
}

export function vetted(facts: RunFacts): RunFacts {
  if (facts[0] === Number(BoxVersion.Current)) return facts;
  throw new UserError(
    `The board's black box is of version ${facts[0]}, and this Espalier reads version ${BoxVersion.Current}. Update Espalier.`,
  );
}

export function tooSmallFor(tree: BuiltTree): UserError {
  return new UserError(
    `The board's black box is too small to log ${tree.file}. Raise \`pools.log\` to ${leastLogBytes(tree)} or more, and run \`espalier flash\`.`,
  );
}
