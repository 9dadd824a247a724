/** What generated code and the runtime agree on. The build inlines every name here. */

/** The first words of the pool. Readings, outputs, leaf arguments and the tree's own follow. */
export const enum Slot {
  /** A `Mode`. */
  Mode,
  /** The robot's clock at the last tick. */
  Clock,
  /** 1 while a required sensor is dead or has not answered yet. */
  Held,
  /** State of the random number generator; never 0. */
  Seed,
  /** Ticks that came over half a period late since the start. */
  Late,
  /** Milliseconds since the start. */
  Now,
  /** Ticks of the tree since the start. */
  Ticks,
  /** The root's last `Result`. */
  Result,
  /** One more than the number of the node whose leaf is being called, or else 0. */
  Node,
  /** The motor request that is winning in this tick. */
  WantLeft,
  WantRight,
  /** The last motor command. */
  Left,
  Right,
  /** Arguments of a `Call`. */
  A,
  B,
  /** A `Wrote` for a leaf's motor request, whose speeds are in `A` and `B`. */
  Asked,
  FirstReading,
}

export const enum Mode {
  Stopped,
  Running,
  /** The next step halts whatever is running and ticks nothing. */
  Halting,
}

/** A node's result inside generated code, where a comparison is a result as it stands. */
export const enum Result {
  Failure,
  Success,
  Running,
  Skipped,
}

/** A `Result` as leaves spell it: offset, so that a stray 1, `true` or `undefined` is caught. */
export const enum LeafResult {
  Failure = 64,
  Success,
  Running,
  Halted,
}

/** Generated code sees what a call returned plus 1, so that `false` differs from `undefined`. */
export const enum Answer {
  False = 1,
  True,
  Failure = LeafResult.Failure + 1,
  Success,
  Running,
}

/** What became of an output port, or a motor request, during a leaf call. */
export const enum Wrote {
  Nonsense,
  Value,
  Nothing,
}

/** The JavaScript functions that generated code asks the runtime to call. */
export const enum Call {
  /** Send `Left` and `Right` to the motors. */
  Drive = 1,
  /** Set output number `A` to `B`. */
  Output,
  /** `Held` has changed. */
  Held,
  /** A tree that runs once has finished. */
  Finish,
  /** Copy ref number `B` to ref number `A`. */
  CopyRef,
  BadResult,
  BadOutput,
  /** From here each use of a leaf has one call for each `Phase`. */
  FirstLeaf,
}

export const enum Phase {
  Start,
  Tick,
  /** Takes a `LeafResult` in `A`. */
  End,
  Count,
}

/** The words that the runtime shares with the drivers. In machine code, they are its first slots. */
export const enum Control {
  /** The trims in force. */
  TrimLeft,
  TrimRight,
  /** 1 while the tree's requests are kept from the wheels. */
  WheelsStill,
  /** The word of the pool at which the tree's step begins, or 0 if JavaScript must tick. */
  Step,
  /** The `Event` that a press of the button has yet to raise. */
  Press,
  /** How often the lease has run out on turning wheels, since the start. */
  Lapses,
  /** A `Drivers`, if the firmware has machine code. */
  Drivers,
  Count,
}

/** Which drivers are in use: machine code, or else JavaScript and why. */
export const enum Drivers {
  MachineCode = 1,
  NoRoom,
  NoTimerModule,
  WrongClock,
  WrongPins,
}

/** The JavaScript that a tick in machine code may call, apart from each `Call`. */
export const enum Hook {
  Tick,
  Press,
  Sense,
  Count,
}

export const enum Limit {
  /** A reading's age stops growing here, and a sensor that never answered starts here. */
  Age = 0x40000000,
  /** How many different texts leaves may write to symbol ports, beyond those in the tree. */
  NewTexts = 64,
}

/** A compiled tree's needs, apart from its code. Lists of pairs are slot, value, slot, value... */
export interface Manifest {
  /** The tree's variables and node states take the slots from `first` up to `words`. */
  first: number;
  words: number;
  /** Pairs set on every start. */
  initial: number[];
  /** Pairs set on every stop: the outputs' safe values. */
  safe: number[];
  /** Slot and default of each `param` and `stored var`. Below `first`, they outlast a start. */
  params: Record<string, [slot: number, value: number]>;
  /** For each use of a leaf, that leaf's place in the firmware's list. */
  uses: number[];
  /** Symbols by number; empty unless a leaf has a symbol port. */
  texts: string[];
  /** Literals given to ref ports. They take the first refs. */
  constants: unknown[];
}
