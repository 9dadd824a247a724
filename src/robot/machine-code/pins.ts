import type { Board } from "../../chips/board.js";
import { chipPinOf } from "../../chips/registers/kinds.js";
import { FULL_DUTY, type Part, type Registers } from "../../chips/registers/registers.js";
import { ownModule, pin, type Code } from "../../devices/code.js";
import type { MachineTools } from "../../devices/machine-code.js";
import { binary, block, not } from "../../ir/build.js";
import type { Entry, Expr } from "../../ir/types.js";
import { busOn, type Bus } from "./i2c.js";
import type * as System from "../../runtime/pins/system.js";

const system = ownModule<typeof System>("runtime/pins/system");

type PinTools = Pick<MachineTools, "input" | "analog" | "output" | "pwm" | "onEdge" | "chip">;

export interface Pins {
  readonly tools: PinTools;
  /** What Espruino must do to the pins that were asked for. */
  readonly setUp: readonly Code[];
  /** Whether it has. */
  readonly checks: readonly Expr[];
  readonly watches: ReadonlyMap<string, Entry>;
}

/** Hands out pins to machine code, and notes what each needs. */
export function pinsOf(board: Board, registers: Registers, newWord: () => number): Pins {
  const setUp: Code[] = [];
  const checks: Expr[] = [];
  const watches = new Map<string, Entry>();
  const buses = new Map<string, Bus>();

  function open<Use>(name: string, call: Code, partOn: (number: number) => Part<Use>) {
    const { number, isInverted } = chipPinOf(board, name)!;
    const { isSetUp, use } = partOn(number);
    setUp.push(call);
    checks.push(isSetUp);
    return { use, isInverted };
  }

  const line = (name: string) =>
    open(name, system.setMode(pin(name), "input_pullup"), registers.line).use;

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
    chip({ scl, sda }, address) {
      const key = `${scl} ${sda}`;
      if (!buses.has(key)) buses.set(key, busOn(line(scl), line(sda), board.megahertz, newWord));
      return buses.get(key)!(address);
    },
    onEdge(names, body) {
      const handler = { argumentSlots: [], body: block(body) };
      for (const name of names) watches.set(name, handler);
    },
  };
  return { tools, setUp, checks, watches };
}
