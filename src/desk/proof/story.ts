import { listOf } from "../../base/words.js";
import { readingAtRest, type Sensor } from "../../compiler/channels.js";
import type { MappedVariable } from "../../compiler/tree-map.js";
import type { ScriptedStart, ScriptedStep, ScriptedTick } from "../../prover/script.js";
import { Limit } from "../../runtime/abi.js";
import { nodeAt, type Breach } from "../mock/rule-watch.js";
import type { TreeRun } from "../mock/tree-run.js";
import type { LeafCall, Tick } from "../recording/format.js";
import { valueOfWord } from "../recording/words.js";

export interface Moment {
  /** Since the first tick, as a replay counts it. */
  readonly ms: number;
  readonly text: string;
}

/** A longer story loses its middle. */
const MOST_MOMENTS = 24;
const MOST_NODES_NAMED = 3;

const VERBS = { success: "succeeds", failure: "fails", running: undefined };

/** Tells a run in words: only what differs from the tick before. */
export class Story {
  private readonly moments: Moment[] = [];
  /** The last thing said of each subject. */
  private readonly said = new Map<unknown, string | undefined>();
  /** The nodes that have run since the world last did something. A loop is told only once. */
  private readonly told = new Set<number>();
  private wasRunning: readonly number[] = [];
  private ms?: number;

  constructor(private readonly run: TreeRun) {}

  /** To be called after each tick. */
  add(scripted: ScriptedTick, { leaves = [], fault }: Tick): void {
    const { start, gap, readings, ending } = scripted;
    const { sensors, tickMs } = this.run.compiled.shape;
    this.ms = this.ms === undefined ? 0 : this.ms + gap;
    const causes = [
      ...(start ? this.begin(start) : []),
      this.news(
        "gap",
        gap === tickMs ? undefined : `the time between ticks is ${gap} ms`,
        "ticks are on time again",
      ),
      ...this.tuned(scripted),
      ...sensors.map((sensor) => this.news(sensor, this.readingText(sensor, readings.get(sensor)))),
      ...leaves.map((call) => this.news(`${call.leaf} ${call.call}`, leafText(call))),
    ].filter((event) => typeof event === "string");
    if (causes.length > 0) this.told.clear();
    const events = [
      ...causes,
      this.newlyRunning(),
      fault && `a fault stops the robot, as ${fault.message}`,
      ...(ending && this.run.running ? this.stopped(ending) : []),
    ].filter((event) => typeof event === "string");
    if (events.length > 0) this.moments.push({ ms: this.ms, text: listOf(events, "and") });
  }

  end({ rule, why, waitedMs }: Breach): Moment[] {
    const ms = this.ms!;
    const trigger = { ms: ms - waitedMs, text: `\`${rule.trigger}\` holds, and has no answer yet` };
    const all = [
      ...this.moments,
      ...(waitedMs > 0 ? [trigger] : []),
      { ms, text: why || "the rule is broken" },
    ].sort((a, b) => a.ms - b.ms);
    const spare = all.length - MOST_MOMENTS;
    if (spare <= 1) return all;
    const at = MOST_MOMENTS / 2;
    return all.toSpliced(at, spare, {
      ms: all[at].ms,
      text: `${spare} more changes begin, which the recording has`,
    });
  }

  private begin({ readings, values, seed }: ScriptedStart): (string | false)[] {
    const { params } = this.run.compiled.manifest;
    const isFirst = this.moments.length === 0;
    this.wasRunning = [];
    if (isFirst)
      for (const { sensor } of readings)
        this.said.set(sensor, this.readingText(sensor, readingAtRest(sensor)));
    return [
      (isFirst ? "the tree starts" : "the tree starts again") +
        (seed === 1 ? "" : ` with the seed ${seed}`),
      ...[...values].map(
        ([each, word]) => word !== params[each.name][1] && this.valueText(each, word, "is"),
      ),
      ...readings.map(({ sensor, word, age }) => {
        if (age >= Number(Limit.Age)) return `\`${sensor.name}\` has never answered`;
        const isPlain = age === 0 && word === readingAtRest(sensor);
        return (
          !isPlain &&
          (age > 0
            ? `${this.valueText(sensor, word, "last read")}, ${age} ms ago`
            : this.valueText(sensor, word, "has just read"))
        );
      }),
    ];
  }

  private tuned({ tunings, repeats }: ScriptedStep): (string | undefined)[] {
    return [...tunings].map(([param, word]) => {
      const verb = repeats.has(param) ? `is set ${repeats.get(param)} times, last to` : "is set to";
      return this.news(param, this.valueText(param, word, verb));
    });
  }

  private stopped(ending: ScriptedStep | "fault"): (string | undefined)[] {
    return ending === "fault"
      ? ["a fault stops the robot"]
      : [...this.tuned(ending), "the robot is stopped"];
  }

  /** The text, if it is not the last that was said of its subject. */
  private news(subject: unknown, text: string | undefined, whenOver?: string): string | undefined {
    if (this.said.get(subject) === text) return undefined;
    this.said.set(subject, text);
    return text ?? whenOver;
  }

  private newlyRunning(): string | false {
    const { compiled, statuses } = this.run;
    const { nodes } = compiled.map;
    const runs = (node: number): boolean => statuses[node] === "running";
    const running = [...nodes.keys()].filter(
      (node) => runs(node) && !nodes[node].children.some(runs),
    );
    const fresh = running.filter((node) => !this.wasRunning.includes(node) && !this.told.has(node));
    for (const node of fresh) this.told.add(node);
    this.wasRunning = running;
    const named = fresh.slice(0, MOST_NODES_NAMED).map((node) => nodeAt(nodes[node]));
    if (fresh.length > named.length) named.push(`${fresh.length - named.length} more`);
    return fresh.length > 0 && `${listOf(named, "and")} ${fresh.length > 1 ? "run" : "runs"}`;
  }

  private readingText(sensor: Sensor, word?: number): string {
    return word === undefined
      ? `\`${sensor.name}\` is silent`
      : this.valueText(sensor, word, "reads");
  }

  private valueText(
    { name, type }: Pick<MappedVariable, "name" | "type">,
    word: number,
    verb: string,
  ): string {
    return `\`${name}\` ${verb} ${JSON.stringify(valueOfWord(word, type, this.run.compiled.map.texts))}`;
  }
}

function leafText({ leaf, result, wrote = {}, drive }: LeafCall): string | undefined {
  const deeds = [
    ...Object.entries(wrote).map(([port, value]) => `gives \`${port}\` ${JSON.stringify(value)}`),
    drive && `asks for ${drive.join(", ")}`,
    result && VERBS[result],
  ].filter((deed) => deed !== undefined);
  return deeds.length > 0 ? `the leaf \`${leaf}\` ${listOf(deeds, "and")}` : undefined;
}
