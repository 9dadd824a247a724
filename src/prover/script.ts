import type { Sensor } from "../compiler/channels.js";
import type { OutputSlot } from "../compiler/leaf-glue.js";
import type { MappedVariable } from "../compiler/tree-map.js";
import type { Phase } from "../runtime/abi.js";
import type { LeafCall, LeafWrite } from "./model/calls.js";
import { Ending, type Model, type Restart, type Start } from "./model/model.js";
import { Stepper } from "./search/stepper.js";
import { statesBehind, type Run } from "./search/system.js";
import { FALSE, TRUE, valuation, type Valuation } from "./terms/terms.js";

/* A run in plain words and numbers, for the real runtime to be put through. */

export interface ScriptedStart {
  readonly seed: number;
  readonly readings: readonly { sensor: Sensor; word: number; age: number }[];
  readonly values: ReadonlyMap<MappedVariable, number>;
}

/** The words that are written, or else a value of the wrong type. */
export type Written = readonly number[] | "nonsense";

export interface ScriptedCall {
  readonly leaf: string;
  readonly phase: Phase;
  readonly throws: boolean;
  /** An `Answer`, or 0 for nonsense. */
  readonly answer: number;
  readonly ports: ReadonlyMap<OutputSlot, Written>;
  readonly drive?: Written;
}

/** What one step of the program is given. */
export interface ScriptedStep {
  readonly tunings: ReadonlyMap<MappedVariable, number>;
  /** For each of those that is set more than once, how often. */
  readonly repeats: ReadonlyMap<MappedVariable, number>;
  /** Of the sensors that answer. */
  readonly readings: ReadonlyMap<Sensor, number>;
  readonly calls: readonly ScriptedCall[];
}

export interface ScriptedTick extends ScriptedStep {
  /** The start that comes before it, if one does. */
  readonly start?: ScriptedStart;
  readonly gap: number;
  /** What ends the run after it. */
  readonly ending?: ScriptedStep | "fault";
}

export function* scriptOf(model: Model, run: Run): Generator<ScriptedTick> {
  const { restart } = model;
  // Which leaves are called is all that depends on the state.
  const made = [...model.leaves, ...(restart?.leaves ?? [])].map(({ isMade }) => isMade);
  const states = statesBehind(made, model.states);
  const stepper = new Stepper({ states, ages: new Set(), allowed: TRUE, goal: FALSE }, made);
  stepper.begin(run.start);
  let start: ScriptedStart | undefined = startOf(
    model.start,
    valuation((term) => run.start.get(term)),
  );

  for (const { choices, ticks } of run.stretches) {
    const value = valuation((term) => choices.get(term));
    const stepOf = ({ tunings, readings, leaves }: Model | Restart): ScriptedStep => ({
      tunings: new Map(
        tunings.flatMap((each) => (value(each.isSet) ? [[each.variable, value(each.value)]] : [])),
      ),
      repeats: new Map(
        tunings
          .filter(({ isSet, times }) => value(isSet) && value(times) > 1)
          .map(({ variable, times }) => [variable, value(times)]),
      ),
      readings: new Map(
        readings.flatMap((each) => (value(each.answers) ? [[each.sensor, value(each.value)]] : [])),
      ),
      calls: leaves
        .filter(({ isMade }) => stepper.value(isMade))
        .map((call) => callOf(call, value)),
    });
    const end: Ending = restart ? value(restart.ending) : Ending.None;
    stepper.choose(choices);
    for (let left = ticks; left > 0; left--) {
      stepper.tick();
      const ending = !end ? undefined : end === Ending.Fault ? "fault" : stepOf(restart!);
      yield { ...stepOf(model), start, gap: value(model.gap), ending };
      start = ending && startOf(restart!.start, value);
    }
  }
}

function startOf({ seed, readings, values }: Start, value: Valuation): ScriptedStart {
  return {
    seed: value(seed),
    readings: readings.map((each) => ({
      sensor: each.sensor,
      word: value(each.value),
      age: value(each.age),
    })),
    values: new Map(values.map((each) => [each.variable, value(each.value)])),
  };
}

function callOf(
  { leaf, phase, throws, answer, ports, drive }: LeafCall,
  value: Valuation,
): ScriptedCall {
  const isWritten = (write: LeafWrite): boolean => value(write.isWritten) === 1;
  const written = ({ isNonsense, values }: LeafWrite): Written =>
    value(isNonsense) ? "nonsense" : values.map(value);
  return {
    leaf,
    phase,
    throws: value(throws) === 1,
    answer: value(answer),
    ports: new Map(
      [...ports].flatMap(([port, write]) => (isWritten(write) ? [[port, written(write)]] : [])),
    ),
    drive: drive && isWritten(drive) ? written(drive) : undefined,
  };
}
