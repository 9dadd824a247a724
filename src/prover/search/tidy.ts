import { dequal } from "dequal";
import { Stepper } from "./stepper.js";
import type { Choices, Run, Stretch, System } from "./system.js";
import { constant, substitution, type Term } from "../terms/terms.js";
import { Wanderer } from "./wander.js";

/** About a second's worth. */
const MOST_WORK = 100_000_000;
const ROUNDS = 3;
const WORK_FOR_A_PUNCTUAL_RUN = 3_000_000;

function changed(choices: Choices, input: Term, value?: number): Choices {
  const copy = new Map(choices);
  if (value === undefined || value === input.usual) copy.delete(input);
  else copy.set(input, value);
  return copy;
}

function unusual(choices: Choices): Choices {
  return new Map([...choices].filter(([input, value]) => value !== input.usual));
}

/** The plainest run that it can soon make. Late ticks would be taken for the cause, so it tries to do without. */
export function tidy(system: System, found: Run, gap: Term): Run {
  const run = pared(system, found, gap);
  if (!run.stretches.some(({ choices }) => choices.has(gap))) return run;
  const onTime = substitution((term) => (term === gap ? constant(gap.usual!) : undefined));
  const punctual = new Wanderer({
    states: system.states.map((state) => ({ ...state, next: onTime(state.next) })),
    ages: new Set(),
    allowed: onTime(system.allowed),
    goal: onTime(system.goal),
  }).wander(WORK_FOR_A_PUNCTUAL_RUN);
  return punctual ? pared(system, punctual, gap) : run;
}

/** Takes out of a run whatever it does not need to meet its goal, so that what is left is the cause. */
function pared(system: System, found: Run, gap: Term): Run {
  const stepper = new Stepper(system);
  let run: Run = {
    start: unusual(found.start),
    stretches: found.stretches.map(({ choices, ticks }) => ({ choices: unusual(choices), ticks })),
  };

  function attempt(change: Partial<Run>): boolean {
    const shorter = stepper.work < MOST_WORK && stepper.upToGoal({ ...run, ...change });
    if (shorter) run = shorter;
    return Boolean(shorter);
  }

  function replace(place: number, count: number, ...others: Stretch[]): boolean {
    return attempt({ stretches: run.stretches.toSpliced(place, count, ...others) });
  }

  /** The same length of time, in ticks that come when they should. */
  function punctual({ choices, ticks }: Stretch): Stretch {
    const ms = ticks * (choices.get(gap) ?? gap.usual!);
    return { choices: changed(choices, gap), ticks: Math.max(1, Math.ceil(ms / gap.usual!)) };
  }

  function simplifyThroughout(): void {
    for (const input of run.start.keys()) attempt({ start: changed(run.start, input) });
    for (const input of new Set(run.stretches.flatMap(({ choices }) => [...choices.keys()]))) {
      attempt({
        stretches: run.stretches.map(({ choices, ticks }) => ({
          choices: changed(choices, input),
          ticks,
        })),
      });
    }
  }

  function dropStretches(): void {
    for (let count = run.stretches.length >> 1; count > 0; count >>= 1) {
      for (let place = 0; place < run.stretches.length;) if (!replace(place, count)) place += count;
    }
  }

  function simplifyEach(): void {
    const at = (place: number): Stretch | undefined => run.stretches[place];
    for (let place = 0; place < run.stretches.length; place++) {
      const [before, own] = [at(place - 1), at(place)!];
      if (before && replace(place - 1, 2, { ...before, ticks: before.ticks + own.ticks })) {
        place--;
        continue;
      }
      for (const input of own.choices.keys()) {
        const tryValue = (value?: number): boolean => {
          const stretch = at(place);
          return (
            !!stretch &&
            replace(place, 1, { ...stretch, choices: changed(stretch.choices, input, value) })
          );
        };
        if (!tryValue() && before?.choices.has(input)) tryValue(before.choices.get(input));
      }
      for (let cut = own.ticks >> 1; cut > 0; cut >>= 1) {
        const stretch = at(place);
        if (stretch && stretch.ticks > cut)
          replace(place, 1, { ...stretch, ticks: stretch.ticks - cut });
      }
    }
  }

  for (let round = 0, before; round < ROUNDS && !dequal(shapeOf(run), before); round++) {
    before = shapeOf(run);
    dropStretches();
    simplifyThroughout();
    simplifyEach();
  }
  // This comes last, as it can make a run a hundred times dearer to try.
  const isLate = ({ choices }: Stretch): boolean => choices.has(gap);
  if (!run.stretches.some(isLate)) return run;
  stepper.work = 0;
  attempt({ stretches: run.stretches.map(punctual) });
  for (let place = 0; place < run.stretches.length; place++) {
    if (isLate(run.stretches[place])) replace(place, 1, punctual(run.stretches[place]));
  }
  simplifyEach();
  return run;
}

function shapeOf({ start, stretches }: Run): number[] {
  return [start.size, ...stretches.flatMap(({ choices, ticks }) => [choices.size, ticks])];
}
