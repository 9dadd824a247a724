import { compileFile } from "../../src/compiler/compile.js";
import { MockRobot } from "../../src/desk/mock/mock-robot.js";
import { TreeRun } from "../../src/desk/mock/tree-run.js";
import { FAILURE, HALTED, RUNNING, SUCCESS } from "../../src/index.js";
import { disk } from "../../src/node/disk.js";
import { Slot } from "../../src/runtime/abi.js";
import { RANDOM_ROBOT } from "./random-tree.js";
import { ENGINES } from "./thumb-engine.js";

export const EMITTERS = ["js", "thumb"];

const STATUSES = { S: SUCCESS, F: FAILURE, R: RUNNING };
const OUTCOMES = { [SUCCESS]: "success", [FAILURE]: "failure", [HALTED]: "halted" };

/**
 * Starts a tree on one emitter, on a robot with `front`, `bumper`, `lamp` and `arm`. A leaf given
 * as letters returns them in turn and then keeps to the last, noting its life in `events`.
 */
export function rig(emitter, text, { leaves = {}, seed = 1, extension, ...shape } = {}) {
  const events = [];
  const scripted = (name, letters) => {
    let turn = 0;
    return {
      start: () => events.push(`${name} start`),
      tick() {
        events.push(name);
        return STATUSES[letters[Math.min(turn++, letters.length - 1)]];
      },
      end: (_, outcome) => events.push(`${name} ${OUTCOMES[outcome]}`),
    };
  };
  const all = Object.entries(leaves).map(([name, leaf]) => [
    name,
    typeof leaf === "string" ? scripted(name, leaf) : leaf,
  ]);
  const isXml = text.startsWith("<");
  const source = isXml || text.includes("tree main") ? text : `tree main = ${text}`;
  const robotShape = { ...RANDOM_ROBOT, ...shape, leaves: new Map(all) };
  const compiled = compileFile(disk, isXml ? "test.xml" : "test.btc", robotShape, { text: source });
  const robot = new MockRobot(compiled.shape);
  const run = new TreeRun(compiled, robot, { engine: ENGINES[emitter]?.(compiled), extension });
  run.start(seed);

  const tick = (sensors = {}) => {
    for (const [name, value] of Object.entries(sensors)) robot.set(name, value);
    robot.time += compiled.shape.tickMs;
    run.tick();
    return "FSRK"[run.pool[Slot.Result]];
  };
  return {
    compiled,
    robot,
    run,
    events,
    tick,
    /** The root's results, as letters. */
    ticks: (count) => Array.from({ length: count }, () => tick()).join(""),
    /** The same, with a sensor taking each of the values in turn. */
    sweep: (sensor, values) => values.map((value) => tick({ [sensor]: value })).join(""),
    wheels: () => [robot.motors.left, robot.motors.right],
    count: (event) => events.filter((each) => each === event).length,
  };
}
