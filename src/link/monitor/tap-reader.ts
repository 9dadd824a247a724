import type { CompiledTree } from "../../compiler/compile.js";
import { portSlots } from "../../compiler/leaf-glue.js";
import { layoutOf } from "../../compiler/shape.js";
import type {
  Keyframe,
  LeafCall,
  RecordedFault,
  Tick,
  Values,
} from "../../desk/recording/format.js";
import { ownVariables, sentOutputs, valueOfWord, valuesAt } from "../../desk/recording/words.js";
import { Answer, Call, Mode, Phase, Slot, Wrote } from "../../runtime/abi.js";
import { explainFault } from "../status.js";
import { answerSlots, Mark } from "./tap.js";

const ENTRY = /([^-\d,])([-\d,]*)(?:\(([^)]*)\)?)?/g;

const PHASES = ["start", "tick", "end"] as const;
const RESULTS = new Map<number, LeafCall["result"]>([
  [Answer.True, "success"],
  [Answer.False, "failure"],
  [Answer.Success, "success"],
  [Answer.Failure, "failure"],
  [Answer.Running, "running"],
]);

/** Turns the tap's log, which comes in pieces of any length, into the ticks of a recording. */
export class TapReader {
  private unfinished = "";
  private finished: Tick[] = [];
  /** The tick whose entries are coming, and what is known so far of the one after. */
  private open?: Tick;
  private next: Pick<Tick, "key" | "set"> = {};
  private clock = 0;
  private lastFinishedClock?: number;
  private motors: Tick["motors"] = [0, 0];
  private outputs: Values = {};
  private readonly lastAnswers = new Map<number, number[]>();

  constructor(private readonly compiled: CompiledTree) {}

  /** The ticks that this piece completes. With no `more` to come, that is all of them. */
  take(piece: string, more: boolean): Tick[] {
    const entries = [...(this.unfinished + piece).matchAll(ENTRY)];
    this.unfinished = more ? (entries.pop()?.[0] ?? "") : "";
    for (const [, mark, numbers, base64 = ""] of entries) {
      this.enter(mark as Mark, numbers ? numbers.split(",").map(Number) : [], base64);
    }
    if (!more) this.finish();
    return this.finished.splice(0);
  }

  /** Forgets what is half read, after a piece has been lost. A keyframe must come next. */
  abandon(): void {
    this.unfinished = "";
    this.open = undefined;
    this.next = {};
  }

  private enter(mark: Mark, numbers: number[], base64: string): void {
    const { shape, map } = this.compiled;
    const [first, second] = numbers;
    switch (mark) {
      case Mark.Keyframe:
        this.finish();
        this.next = { key: this.keyframe(numbers) };
        break;
      case Mark.Tick:
        this.finish();
        this.clock = (this.clock + first) | 0;
        this.open = { ...this.next, clock: this.clock, motors: this.motors };
        this.next = {};
        break;
      case Mark.Read: {
        const { name, type } = shape.sensors.find(({ slot }) => slot === first)!;
        (this.open!.read ??= {})[name] = valueOfWord(second, type, []);
        break;
      }
      case Mark.Set: {
        const { name, type } = ownVariables(this.compiled).find(({ slot }) => slot === first)!;
        this.next.set = { ...this.next.set, [name]: valueOfWord(second, type, map.texts) };
        break;
      }
      case Mark.Leaf:
        (this.open!.leaves ??= []).push(this.leafCall(first, numbers.slice(1)));
        break;
      case Mark.Drive:
        this.motors = [first, second];
        break;
      case Mark.Output:
        this.setOutput(first, second);
        break;
      case Mark.Finish:
        this.motors = [0, 0];
        shape.outputs.forEach(({ safe }, index) => this.setOutput(index, safe));
        break;
      case Mark.Fault: {
        const faulted = this.next.key ?? this.open;
        if (faulted) faulted.fault = faultOf(first, base64);
      }
    }
  }

  private finish(): void {
    if (!this.open) return;
    const outputs = this.compiled.shape.outputs.length > 0 ? this.outputs : undefined;
    this.finished.push({ ...this.open, motors: this.motors, outputs });
    this.lastFinishedClock = this.open.clock;
    this.open = undefined;
  }

  private setOutput(index: number, word: number): void {
    const { name, type } = this.compiled.shape.outputs[index];
    this.outputs = { ...this.outputs, [name]: valueOfWord(word, type, []) };
  }

  private keyframe(words: number[]): Keyframe {
    const { shape, map } = this.compiled;
    const { sensors } = shape;
    this.clock = words[Slot.Clock];
    this.motors = [words[Slot.Left], words[Slot.Right]];
    this.outputs = valuesAt(sentOutputs(shape), words);
    const missingMs = (this.clock - (this.lastFinishedClock ?? this.clock)) | 0;
    return {
      dropped: Math.max(0, Math.round(missingMs / shape.tickMs)),
      running: words[Slot.Mode] === Mode.Running,
      clock: this.clock,
      ticks: words[Slot.Ticks],
      ms: words[Slot.Now],
      seed: words[Slot.Seed],
      values: valuesAt([...sensors, ...ownVariables(this.compiled)], words, map.texts),
      ages: Object.fromEntries(
        sensors.flatMap(({ name, stale }) => (stale ? [[name, words[stale.ageSlot]]] : [])),
      ),
      words,
    };
  }

  private leafCall(call: number, given: number[]): LeafCall {
    const { shape, manifest, map } = this.compiled;
    if (given.length > 0) this.lastAnswers.set(call, given);
    const [result, ...answer] = this.lastAnswers.get(call)!;
    const use = Math.floor((call - Call.FirstLeaf) / Phase.Count);
    const [name, leaf] = [...shape.leaves][manifest.uses[use]];
    const phase = PHASES[(call - Call.FirstLeaf) % Phase.Count];

    const words: number[] = [];
    answerSlots(leaf, shape).forEach((slot, place) => (words[slot] = answer[place]));
    const written = portSlots(leaf, layoutOf(shape)).outputs.filter(
      ({ wrote }) => words[wrote] === Wrote.Value,
    );
    const drove = phase === "tick" && words[Slot.Asked] === Wrote.Value;
    return {
      leaf: name,
      call: phase,
      result: phase === "tick" ? RESULTS.get(result) : undefined,
      wrote: written.length > 0 ? valuesAt(written, words, map.texts) : undefined,
      drive: drove ? [words[Slot.A], words[Slot.B]] : undefined,
    };
  }
}

function faultOf(node: number, base64: string): RecordedFault {
  const message = explainFault(
    new TextDecoder().decode(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))),
  );
  return { message, node: node < 0 ? undefined : node };
}
