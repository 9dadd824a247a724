import { abs, binary, block, load, not, slotIs, store, when } from "../../ir/build.js";
import type { Block } from "../../ir/types.js";
import { dutyOf, type MachineCode, type MachineTools } from "../machine-code.js";
import type { Pace } from "./board.js";

/* The same driver as in board.ts. */

export interface WiredServo {
  /** The sonar's. */
  readonly name: string;
  readonly pin: string;
  readonly centre: number;
  readonly sign: number;
  readonly pace: Pace;
}

const waitOf = (tools: MachineTools, name: string): number => tools.word(`${name}'s wait`);

/** For the sonar's driver to run with each answer that it passes on. */
export function noteAnswer(tools: MachineTools, { name, pace }: WiredServo): Block {
  const wait = waitOf(tools, name);
  return [store(wait, binary(binary(load(wait), "-", pace.stepMs), "max", 0))];
}

export function servoInMachineCode(tools: MachineTools, servo: WiredServo): MachineCode {
  const { name, pin, centre, sign, pace } = servo;
  const [wait, aim] = [waitOf(tools, name), tools.word()];
  const pulse = tools.pwm(pin, "servo");
  const underWay = binary(binary(load(wait), "+", pace.stepMs), "max", pace.leastMs);
  return {
    start: store(wait, pace.mostMs),
    sense: tools.answer(`${name}.ready`, not(load(wait))),
    outputs: [
      (degrees) => {
        const turnMs = binary(abs(binary(degrees, "-", load(aim))), "*", pace.msPerDegree);
        return block(
          pulse(dutyOf(binary(centre, sign > 0 ? "+" : "-", degrees), 2000)),
          when(slotIs(aim, "!=", degrees), [
            store(wait, binary(binary(underWay, "+", turnMs), "min", pace.mostMs)),
            store(aim, degrees),
          ]),
        );
      },
    ],
  };
}
