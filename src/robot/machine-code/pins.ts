import type { Board } from "../../chips/board.js";
import { chipPinOf } from "../../chips/registers/kinds.js";
import { FULL_DUTY, type Part, type Registers } from "../../chips/registers/registers.js";
import { ownModule, pin, type Code } from "../../devices/code.js";
import type { MachineTools } from "../../devices/machine-code.js";
import { binary, block, not } from "../../ir/build.js";
import type { Entry, Expr } from "../../ir/types.js";
import type * as System from "../../runtime/pins/system.js";

const system = ownModule<typeof System>("runtime/pins/system");

type PinTools = Pick<MachineTools, "input" | "analog" | "output" | "pwm" | "onEdge">;

export interface Pins {
  readonly tools: PinTools;
  /** What Espruino must do to the pins that were asked for. */
  readonly setUp: readonly Code[];
  /** Whether it has. */
  readonly checks: readonly Expr[];
  readonly watches: ReadonlyMap<string, Entry>;
}

/** Hands out pins to machine code, and notes what each needs. */
export function pinsOf(board: Board, registers: Registers): Pins {
  const setUp: Code[] = [];
  const checks: Expr[] = [];
  const watches = new Map<string, Entry>();

  function open<Use>(name: string, call: Code, partOn: (number: number) => Part<Use>) {
    const { number, isInverted } = chipPinOf(board, name)!;
    const { isSetUp, use } = partOn(number);
    setUp.push(call);
    checks.push(isSetUp);
    return { use, isInverted };
  }

  const tools: PinTools = {
    input(name, mode) {
      const { use, isInverted } = open(name, system.setMode(pin(name), mode), registers.input);
      return isInverted ? not(use) : use;
    },
    analog: (name) => open(name, system.openAnalog(pin(name)), registers.analog).use,
    output(name, atFirst) {
      const call = system.openOutput(pin(name), atFirst);
      const { use, isInverted } = open(name, call, registers.output);
      return (isHigh) => use(isInverted ? not(isHigh) : isHigh);
    },
    pwm(name, signal) {
      const call = (signal ? system.openServo : system.openPwm)(pin(name));
      const { use, isInverted } = open(name, call, (number) => registers.pwm(number, !!signal));
      return (duty) => use(isInverted ? binary(FULL_DUTY, "-", duty) : duty);
    },
    onEdge(names, body) {
      const handler = { argumentSlots: [], body: block(body) };
      for (const name of names) watches.set(name, handler);
    },
  };
  return { tools, setUp, checks, watches };
}
