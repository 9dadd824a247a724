import { fromBoardKey, rekeyed, toBoardKey } from "../base/board-keys.js";
import { asciiJson, RULE_MARK } from "../compiler/image.js";
import { checksum } from "../base/checksum.js";
import { UserError } from "../base/errors.js";
import { printable } from "../base/words.js";
import { Slot, type Drivers } from "../runtime/abi.js";
import {
  Op,
  Refusal,
  RunMode,
  Version,
  type Frame,
  type Info,
  type KeptValues,
  type Settings,
  type State,
  type StatusReport,
  type Tunable,
} from "../runtime/protocol.js";
import type { PoolSizes } from "../robot/config.js";
import { BoardConsole, type Identity, type Message } from "./console.js";
import { sendInParts, SMALLEST_PART, type Progress } from "./parts.js";
import type { Port } from "./port.js";
import { call, code } from "./scripts/call.js";
import { pauseFor, wordsAt } from "./scripts/minified.js";
import { asWritten, decoded, encoded } from "./settings.js";

export interface FirmwareInfo {
  build: number;
  /** The sensors, outputs and leaves that the firmware has. */
  parts: string[];
  pools: PoolSizes;
  freeMemoryBytes: number;
  freeStorageBytes: number;
}

export interface BoardStatus {
  mode: RunMode;
  /** The first release's firmware does not say. */
  state?: State;
  /** Nothing, if the firmware has only JavaScript drivers. */
  drivers?: Drivers;
  /** How often the lease has held the wheels since the start. */
  lapses: number;
  /** The loaded image's checksum, or 0 if there is none. */
  image: number;
  /** False for a tree that is only in RAM. */
  saved: boolean;
  fault?: { message: string; node?: number };
  /** A required sensor is dead or has not answered yet. */
  held: boolean;
  ticks: number;
  lateTicks: number;
  runningMs: number;
  motors: { left: number; right: number };
  /** The pool, up to the last reading. */
  words: number[];
}

/** What a board has in flash, and what its tree takes from there. */
export interface Kept {
  settings: Settings;
  tunable: Tunable[];
  /** The count of each of the tree's rules, by the rule's name. */
  rules: Tunable[];
  /** The stored variables of any tree. Older firmware has no place for them. */
  stored?: KeptValues;
}

const LONGEST_PAUSE_MS = 5000;

const REFUSALS = new Map<string, string>([
  [Refusal.Damaged, "What the board received was damaged, so it changed nothing. Try again."],
  [Refusal.Format, "The board's firmware is from another release. Run `espalier flash`."],
  [Refusal.OtherRobot, "The tree is for other firmware than the board's. Run `espalier flash`."],
  [Refusal.TooLarge, "The tree does not fit the board's pools. Raise `pools`, then flash."],
  [
    Refusal.Interrupted,
    "A leaf's `setup` ran out of stack, or Ctrl-C cut it short. Nest it less deeply.",
  ],
  [Refusal.NoTree, "The board has no such tree stored. Run `espalier upload`."],
]);

function translated(
  values: KeptValues,
  rename: (key: string) => string,
  change: (value: unknown) => unknown,
): KeptValues {
  return Object.fromEntries(Object.entries(values).map(([key, it]) => [rename(key), change(it)]));
}

/** Finds out who is on the port, or says why nobody answers. */
export async function identify(console: BoardConsole, patienceMs?: number): Promise<Identity> {
  const identity = await console.identify(patienceMs);
  if (identity) return identity;
  const { name, baud } = console.port;
  throw new UserError(
    `${name} opened, but no Espruino answers there (tried at ${baud} baud).\n` +
      "Check that it is the board's port and that Espruino is installed on the board. If a program\n" +
      "is keeping the board busy, reset it; holding its button at power-up skips saved code.",
  );
}

/** Requests to a board that runs Espalier's firmware. They take turns, so callers may overlap. */
export class BoardClient {
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(
    readonly console: BoardConsole,
    readonly identity: Identity,
  ) {}

  /** `vet` may refuse the board before anything else is asked of it. */
  static async connect(port: Port, vet?: (identity: Identity) => void): Promise<BoardClient> {
    const console = new BoardConsole(port);
    let identity = await identify(console);
    // A board that is booting answers once before its firmware has started.
    if (!identity.protocol) identity = await identify(console);
    vet?.(identity);
    if (!identity.protocol) {
      throw new UserError(
        `The board on ${port.name} is not running Espalier's firmware. Run \`espalier flash\`.`,
      );
    }
    if (identity.protocol !== Number(Version.Protocol)) {
      throw new UserError(
        `The board's firmware speaks version ${identity.protocol} of the protocol, and this release ` +
          `speaks version ${Version.Protocol}. Run \`espalier flash\`.`,
      );
    }
    return new BoardClient(console, identity);
  }

  async info(): Promise<FirmwareInfo> {
    const [build, [nodes, blackboard, refs, code], freeMemoryBytes, freeStorageBytes, parts] =
      await this.request<Info>(Op.Info);
    const pools = { nodes, blackboard, refs, code };
    return { build, pools, freeMemoryBytes, freeStorageBytes, parts: parts.split(";") };
  }

  async status(): Promise<BoardStatus> {
    const report = await this.request<StatusReport>(Op.Status);
    const [mode, image, saved, fault, words, state, drivers, lapses] = report;
    return {
      mode,
      state,
      drivers: drivers ?? undefined,
      lapses: lapses ?? 0,
      image,
      saved,
      fault: fault ? { message: fault[0], node: fault[1] < 0 ? undefined : fault[1] } : undefined,
      held: words[Slot.Held] !== 0,
      ticks: words[Slot.Ticks],
      lateTicks: words[Slot.Late],
      runningMs: words[Slot.Now],
      motors: { left: words[Slot.Left], right: words[Slot.Right] },
      words,
    };
  }

  /** Starts the tree afresh. With `motors` false it ticks, but the wheels stay still. */
  start({ motors = true } = {}): Promise<void> {
    return this.request(Op.Start, `${motors ? RunMode.Driving : RunMode.WheelsStill}`);
  }

  stop(): Promise<void> {
    return this.request(Op.Stop);
  }

  /** Swaps in an image, and returns the checksum of the one that the board then holds. */
  install(
    image: string,
    { save = true, onProgress }: { save?: boolean; onProgress?: Progress } = {},
  ): Promise<number> {
    return this.request(save ? Op.Save : Op.Try, image, onProgress);
  }

  /** Returns the checksum of the image that the board went back to. */
  rollback(): Promise<number> {
    return this.request(Op.Rollback);
  }

  async readSettings(): Promise<Kept> {
    type Reply = [settings: string | null, tunable: Tunable[] | 0, stored?: string | null];
    const [text, tunable, stored] = await this.request<Reply>(Op.ReadSettings);
    const found = JSON.parse(text ?? "{}") as Settings;
    const empty = { version: Version.Settings, trims: [null, null], params: {} };
    const settings = found.version === Number(Version.Settings) ? found : empty;
    const listed = tunable || [];
    const isRule = ([key]: Tunable): boolean => key.startsWith(RULE_MARK);
    return {
      settings: { ...settings, params: rekeyed(settings.params, fromBoardKey) },
      rules: listed.filter(isRule).map(([key, slot]) => [key.slice(RULE_MARK.length), slot, 0]),
      tunable: listed.filter((each) => !isRule(each)).map(asWritten),
      stored:
        stored === undefined
          ? undefined
          : translated(JSON.parse(stored ?? "{}") as KeptValues, fromBoardKey, decoded),
    };
  }

  writeSettings(settings: Settings): Promise<void> {
    const params = rekeyed(settings.params, toBoardKey);
    return this.request(Op.WriteSettings, asciiJson({ ...settings, params }));
  }

  /** Stops a running tree until the next write is over, and has its stored variables written. */
  pause(): Promise<void> {
    return this.run(call(pauseFor, code("handle"), code("pool"), LONGEST_PAUSE_MS));
  }

  writeStored(values: KeptValues): Promise<void> {
    return this.request(Op.WriteStored, asciiJson(translated(values, toBoardKey, encoded)));
  }

  /** What each holds now. */
  async wordsOf(tunable: readonly Tunable[]): Promise<number[]> {
    const slots = tunable.map(([, slot]) => slot);
    return slots.length > 0 ? this.run(`return ${call(wordsAt, code("pool"), slots)}`) : [];
  }

  /**
   * Runs a function body in the board's RAM, between ticks, and returns its result by way of JSON.
   * It is given `pool`, `machine`, `robot`, `handle` for an `Event`, and `send`, whose values
   * come back through `events`.
   */
  run<Value = unknown>(source: string): Promise<Value> {
    return this.request(Op.Run, source);
  }

  /** Takes the values that `send` has sent, waiting up to `ms` for one. Damaged ones are lost, as is one of over 200 bytes. */
  events(ms: number): Promise<unknown[]> {
    return this.inTurn(async () => {
      const { events } = this.console;
      await this.console.pause(ms, () => events.length > 0);
      return events.splice(0);
    });
  }

  close(): Promise<void> {
    return this.inTurn(() => this.console.port.close());
  }

  private inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => "the caller has it");
    return result;
  }

  /** Sends the data ahead, but for what is small enough to go with the request itself. */
  private request<Value>(op: Op, data = "", onProgress?: Progress): Promise<Value> {
    return this.inTurn(async () => {
      const sent = await sendInParts(data, SMALLEST_PART, {
        send: (offset, part, attempts) => this.sendFrame(Op.Part, offset, part, attempts),
        confirm: (reply) => this.valueOf(reply),
        onProgress,
      });
      const value = await this.valueOf(await this.sendFrame(op, sent, data.slice(sent)));
      onProgress?.(data.length, data.length);
      return value as Value;
    });
  }

  private sendFrame(
    op: Op,
    offset: number,
    data: string,
    attempts?: number,
  ): Promise<Message | undefined> {
    const id = this.console.nextId();
    const frame: Frame = [id, op, offset, btoa(data)];
    const line = `$E(${checksum(frame.join())},${JSON.stringify(frame)})`;
    return this.console.exchange(id, line, attempts);
  }

  /** Fetches the rest of a reply, given its first page. */
  private async valueOf(first: Message | undefined): Promise<unknown> {
    if (!first) throw this.console.silence();
    let json = first.text;
    while (json.length < first.length) {
      const page = await this.sendFrame(Op.More, json.length, "");
      if (page?.length !== first.length) throw this.console.silence();
      json += page.text;
    }
    const [error, value] = JSON.parse(json) as [string | 0, unknown];
    if (!error) return value;
    const refusal = REFUSALS.get(error.replace(/^Error: /, ""));
    throw new UserError(refusal ?? printable(`The board reported: ${error}`));
  }
}
