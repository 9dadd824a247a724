import type { CompiledTree } from "../../compiler/compile.js";
import { outlastsStart } from "../../compiler/tree-map.js";
import { Limit, Slot } from "../../runtime/abi.js";
import { describeFault, frameOf } from "../frames.js";
import { robotWithClock } from "../mock/mock-robot.js";
import { TreeRun } from "../mock/tree-run.js";
import type { Frame, RunEvent } from "../scene.js";
import type { Header, Keyframe, RecordedFault, Tick, Values } from "./format.js";
import { RealLeaves } from "./real-leaves.js";
import { listValues, RecordedLeaves } from "./recorded-leaves.js";
import {
  headerOf,
  leafText,
  ownVariables,
  sentOutputs,
  UNSEEN,
  valuesAt,
  wordOfValue,
} from "./words.js";

export interface PlayedTick {
  readonly frame: Frame;
  /** How the tree at the desk departs from what the robot did, if it does. */
  readonly difference?: string;
}

/** A longer step of the clock means that it was set. */
const LONGEST_GAP_MS = 3_600_000;

/** Runs a tree on a robot's recorded ticks, which is how the host learns each node's status. */
export class Player {
  readonly run: TreeRun;
  /** Whether the tree's text is not what the robot ran. */
  readonly isEdited: boolean;
  /** True while the tree runs from a point that the robot reached in a tree of another form. */
  isApproximate = false;
  /** Whether the robot had run for some ticks before the last keyframe. */
  hasJoinedLate = false;
  readonly realLeaves?: RealLeaves;
  private readonly own: Header;
  private readonly recordedLeaves: RecordedLeaves;
  private clock = 0;
  private last?: { clock: number; ms: number };
  private events: RunEvent[] = [];
  private shownFault?: string;

  constructor(
    private readonly compiled: CompiledTree,
    private readonly header: Header,
    { realLeaves = false } = {},
  ) {
    this.own = headerOf(compiled, header.tree);
    this.isEdited = this.own.source !== header.source;
    this.recordedLeaves = new RecordedLeaves(compiled.shape.leaves);
    const now = (): number => this.clock;
    if (realLeaves) {
      this.realLeaves = new RealLeaves(compiled.shape.leaves, this.recordedLeaves.leaves, now);
    }
    const { leaves } = this.realLeaves ?? this.recordedLeaves;
    this.run = new TreeRun(compiled, robotWithClock(now), { leaves });
    this.numberLeafTexts();
  }

  /** Why the robot is stopped, if a fault stopped it. */
  get fault(): string | undefined {
    const { fault } = this.run.machine;
    return fault && describeFault(fault, this.compiled);
  }

  /** Gives nothing for a tick that came too soon, which the robot ignored as well. */
  play(tick: Tick): PlayedTick | undefined {
    const { run, recordedLeaves } = this;
    if (tick.key) this.restore(tick.key);
    this.setVariables(tick.set);
    this.setReadings(tick.read);
    const clockBefore = run.pool[Slot.Clock];
    this.clock = tick.clock;
    recordedLeaves.answerFrom(tick);
    const hadFault = this.fault !== undefined;
    run.tick();
    const wasIgnored = run.pool[Slot.Clock] === clockBefore;
    const otherFate = hadFault ? undefined : this.compareFaults(tick);
    const difference = recordedLeaves.unanswered ?? otherFate ?? this.compare(tick);
    recordedLeaves.answerFrom(undefined);
    if (tick.fault && !otherFate) this.fail(tick.fault);
    return wasIgnored ? undefined : { frame: this.frame(), difference };
  }

  /** Gives the stand-ins for leaves' own texts the numbers that those have in a keyframe. */
  private numberLeafTexts(): void {
    const symbol = ownVariables(this.compiled).find(({ type }) => type === "symbol");
    if (!symbol) return;
    const before = this.run.pool.slice();
    for (let index = 0; index < Limit.NewTexts; index++) this.run.set(symbol.name, leafText(index));
    this.run.pool.set(before);
  }

  /** Only a real leaf can fail where the robot did not, or get past where it did. */
  private compareFaults({ fault }: Tick): string | undefined {
    if (!this.realLeaves) return undefined;
    if (!fault) return this.fault && `The robot went on, but here ${this.fault}`;
    const isKnown = this.own.layout === this.header.layout;
    const leaf = isKnown ? this.compiled.map.nodes[fault.node ?? -1]?.name : undefined;
    if (!this.realLeaves.ran.includes(leaf!) || this.run.machine.fault?.node === fault.node) {
      return undefined;
    }
    return `The leaf ${leaf} goes on, where on the robot it failed: ${fault.message}`;
  }

  private compare({ motors, outputs = {}, fault }: Tick): string | undefined {
    // A fault cuts the tick short, wherever it has got to.
    if (fault) return undefined;
    const { pool } = this.run;
    if (pool[Slot.Left] !== motors[0] || pool[Slot.Right] !== motors[1]) {
      return `The tree drives left ${pool[Slot.Left]}, right ${pool[Slot.Right]}, where the robot drove left ${motors[0]}, right ${motors[1]}.`;
    }
    for (const [name, value] of Object.entries(valuesAt(sentOutputs(this.compiled.shape), pool))) {
      if (!Object.hasOwn(outputs, name) || outputs[name] === value) continue;
      return `The tree sets ${listValues({ [name]: value })}, where the robot set ${outputs[name]}.`;
    }
    return undefined;
  }

  private restore(key: Keyframe): void {
    const { run } = this;
    const { pool } = run;
    const isMidRun = key.running && key.ticks > 0;
    const fits = this.own.layout === this.header.layout && key.words.length <= pool.length;
    this.isApproximate = isMidRun && !fits;
    this.hasJoinedLate = isMidRun;
    run.start(key.seed);
    if (!key.running) run.stop();
    if (fits && (isMidRun || !this.isEdited)) {
      pool.set(key.words);
      this.setVariables(this.editedDefaults(), true);
    } else {
      pool[Slot.Clock] = key.clock;
      pool[Slot.Now] = key.ms;
      pool[Slot.Ticks] = key.ticks;
      const lasting = new Set(
        ownVariables(this.compiled)
          .filter(outlastsStart)
          .map(({ name }) => name),
      );
      const kept = Object.entries(key.values).filter(([name]) => lasting.has(name));
      this.setVariables(isMidRun ? key.values : Object.fromEntries(kept));
      this.setReadings(key.values, key.ages);
    }
    run.takeLogs();
    if (key.fault) this.fail(key.fault);
    if (key.dropped > 0)
      this.events.push({ kind: "gap", text: `About ${key.dropped} ticks were dropped.` });
  }

  /** A param whose default has been edited takes that, whatever the robot had. */
  private editedDefaults(): Values {
    const entries = Object.entries(this.own.defaults);
    return Object.fromEntries(
      entries.filter(([name, value]) => this.header.defaults[name] !== value),
    );
  }

  private setVariables(values: Values | undefined, evenIfEdited = false): void {
    if (!values) return;
    const kept = evenIfEdited ? {} : this.editedDefaults();
    for (const { name, type, slot, writes } of ownVariables(this.compiled)) {
      if (!Object.hasOwn(values, name) || Object.hasOwn(kept, name)) continue;
      const word = wordOfValue(values[name], type, this.compiled.map.texts);
      if (word === undefined) continue;
      this.run.pool[slot] = word;
      if (writes !== undefined) this.run.pool[writes]++;
    }
  }

  private setReadings(values: Values = {}, ages: Record<string, number> = {}): void {
    for (const { name, slot, stale } of this.compiled.shape.sensors) {
      if (!Object.hasOwn(values, name)) continue;
      this.run.pool[slot] = Number(values[name]);
      if (stale) this.run.pool[stale.ageSlot] = ages[name] ?? 0;
    }
  }

  private fail({ message, node = -1 }: RecordedFault): void {
    const { machine } = this.run;
    machine.fail(message);
    const isKnown = this.own.layout === this.header.layout && node < this.compiled.map.nodes.length;
    machine.fault = { error: message, node: isKnown ? node : -1 };
  }

  private frame(): Frame {
    const { clock, last, fault } = this;
    const step = last ? (clock - last.clock) | 0 : 0;
    const ms = (last?.ms ?? 0) + (step < 0 || step > LONGEST_GAP_MS ? this.header.tickMs : step);
    this.last = { clock, ms };

    if (fault && fault !== this.shownFault) this.events.push({ kind: "fault", text: fault });
    this.shownFault = fault;
    const frame = frameOf(this.run, ms);
    const events = [...this.events.splice(0), ...(frame.events ?? [])];
    const { variables } = this.compiled.map;
    return {
      ...frame,
      values: frame.values.map((value, i) => (variables[i].type === "ref" ? UNSEEN : value)),
      events: events.length > 0 ? events : undefined,
    };
  }
}
