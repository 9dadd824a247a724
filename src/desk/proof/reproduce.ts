import type { CompiledTree } from "../../compiler/compile.js";
import type { MappedRule, MappedVariable } from "../../compiler/tree-map.js";
import type { ScriptedStart, ScriptedStep, ScriptedTick } from "../../prover/script.js";
import { Slot } from "../../runtime/abi.js";
import { robotWithClock } from "../mock/mock-robot.js";
import { TreeRun } from "../mock/tree-run.js";
import type { Keyframe, Recording, Tick, Values } from "../recording/format.js";
import { headerOf, ownVariables, sentOutputs, valueOfWord, valuesAt } from "../recording/words.js";
import { ScriptedLeaves } from "./scripted-leaves.js";
import { Story, type Moment } from "./story.js";

export interface Reproduced {
  readonly recording: Recording;
  readonly story: readonly Moment[];
}

/**
 * Puts the runtime that is flashed through a run that the prover has found. It gives nothing unless
 * that breaks the rule, with every assumption met.
 */
export function reproduce(
  compiled: CompiledTree,
  tree: string,
  rule: MappedRule,
  script: Iterable<ScriptedTick>,
): Reproduced | undefined {
  const rehearsal = new Rehearsal(compiled);
  const { run, leaves } = rehearsal;
  const story = new Story(run);
  const ticks: Tick[] = [];
  for (const scripted of script) {
    const tick = rehearsal.tick(scripted);
    ticks.push(tick);
    if (leaves.hasStrayed || run.rules.unmet.size > 0) return undefined;
    story.add(scripted, tick);
    const breach = run.rules.breaches.find((each) => each.rule.name === rule.name);
    if (breach)
      return { recording: { header: headerOf(compiled, tree), ticks }, story: story.end(breach) };
    if (scripted.ending) rehearsal.end(scripted.ending, tick);
  }
  return undefined;
}

class Rehearsal {
  readonly run: TreeRun;
  readonly leaves: ScriptedLeaves;
  private clock = 0;

  constructor(private readonly compiled: CompiledTree) {
    const robot = robotWithClock(() => this.clock);
    this.leaves = new ScriptedLeaves(compiled);
    this.run = new TreeRun(compiled, robot, { leaves: this.leaves.leaves });
  }

  tick(scripted: ScriptedTick): Tick {
    const { run, compiled } = this;
    const { pool } = run;
    if (scripted.start) this.start(scripted.start);
    this.setAllButLast(scripted);
    // A recorded tick has room for one write to each, so any before that must be in a keyframe.
    const key = scripted.start || scripted.repeats.size > 0 ? this.keyframe() : undefined;
    const set = this.set(scripted.tunings);
    this.clock = (this.clock + scripted.gap) | 0;
    const read = this.sense(scripted);
    const leaves = this.leaves.during(scripted.calls, () => run.tick());
    run.takeLogs();
    return {
      clock: this.clock,
      motors: [pool[Slot.Left], pool[Slot.Right]],
      key,
      set: unlessEmpty(set),
      read: unlessEmpty(read),
      leaves: leaves.length > 0 ? leaves : undefined,
      outputs: unlessEmpty(valuesAt(sentOutputs(compiled.shape), pool)),
      fault: this.fault,
    };
  }

  end(ending: ScriptedStep | "fault", last: Tick): void {
    const { run } = this;
    if (ending === "fault") {
      if (run.running) run.machine.fail(new Error("a device failed"));
      last.fault = this.fault;
      return;
    }
    this.setAllButLast(ending);
    this.set(ending.tunings);
    this.sense(ending);
    this.leaves.during(ending.calls, () => run.stop());
  }

  private get fault(): Tick["fault"] {
    const { fault } = this.run.machine;
    return (
      fault && {
        message: (fault.error as Error).message,
        node: fault.node < 0 ? undefined : fault.node,
      }
    );
  }

  private start({ seed, readings, values }: ScriptedStart): void {
    const { run } = this;
    const { pool } = run;
    run.start(seed);
    this.set(values);
    // What is set before a start does not count as a write.
    for (const { writes } of values.keys()) if (writes !== undefined) pool[writes]--;
    for (const { sensor, word, age } of readings) {
      pool[sensor.slot] = word;
      if (sensor.stale) pool[sensor.stale.ageSlot] = age;
    }
  }

  private keyframe(): Keyframe {
    const { compiled } = this;
    const { pool } = this.run;
    const ages: Keyframe["ages"] = {};
    for (const { name, stale } of compiled.shape.sensors) {
      if (stale) ages[name] = pool[stale.ageSlot];
    }
    return {
      dropped: 0,
      running: true,
      clock: this.clock,
      ticks: pool[Slot.Ticks],
      ms: pool[Slot.Now],
      seed: pool[Slot.Seed],
      ages,
      values: valuesAt(
        [...compiled.shape.sensors, ...ownVariables(compiled)],
        pool,
        compiled.map.texts,
      ),
      words: [...pool],
    };
  }

  private setAllButLast({ tunings, repeats }: ScriptedStep): void {
    for (const [param, times] of repeats) {
      for (let i = 1; i < times; i++) this.set(new Map([[param, tunings.get(param)!]]));
    }
  }

  private set(words: ReadonlyMap<MappedVariable, number>): Values {
    const { texts } = this.compiled.map;
    const values = [...words].map(
      ([{ name, type }, word]) => [name, valueOfWord(word, type, texts)] as const,
    );
    for (const [name, value] of values) this.run.set(name, value);
    return Object.fromEntries(values);
  }

  private sense({ readings }: ScriptedStep): Values {
    const { pool } = this.run;
    const news = [...readings].filter(([{ slot, stale }, word]) => stale || pool[slot] !== word);
    for (const [{ slot, stale }, word] of news) {
      pool[slot] = word;
      if (stale) pool[stale.ageSlot] = 0;
    }
    return valuesAt(
      news.map(([sensor]) => sensor),
      pool,
    );
  }
}

function unlessEmpty(values: Values): Values | undefined {
  return Object.keys(values).length > 0 ? values : undefined;
}
