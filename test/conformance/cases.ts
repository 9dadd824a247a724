import { readFileSync } from "node:fs";
import { UserError } from "../../src/base/errors.js";
import { compileFile } from "../../src/compiler/compile.js";
import { BARE_ROBOT } from "../../src/compiler/shape.js";
import { MockRobot } from "../../src/desk/mock/mock-robot.js";
import { TreeRun } from "../../src/desk/mock/tree-run.js";
import { FAILURE, HALTED, RUNNING, SUCCESS } from "../../src/index.js";
import { disk } from "../../src/node/disk.js";
import { Slot } from "../../src/runtime/abi.js";
import { ENGINES } from "../support/thumb-engine.js";
import { pyTreesToBtc } from "./pytrees.js";

const TICKS = 16;
const STATUSES = { S: SUCCESS, F: FAILURE, R: RUNNING };
const LETTERS = ["F", "S", "R", "K"];

export function readCases(file) {
  const lines = readFileSync(file, "utf8").split("\n");
  return lines.filter((line) => line.trim()).map((line) => JSON.parse(line));
}

export function fixtureCases(peer) {
  return readCases(new URL(`../fixtures/conformance/${peer}.jsonl`, import.meta.url));
}

export function quirksOf({ tags }) {
  return tags.filter((tag) => tag.startsWith("peer-quirk"));
}

function sourceOf({ source }) {
  if (typeof source !== "string") return { file: "case.btc", ...pyTreesToBtc(source) };
  return { file: source.trimStart().startsWith("<") ? "case.xml" : "case.btc", text: source };
}

/** Runs a case for 16 ticks. The crate has no halting, so its traces have no `halted`. */
export function runCase(testCase, emitter) {
  const { file, text, conditions } = sourceOf(testCase);
  // A case that was converted to another form is still traced as its own peer traces it.
  const peer = /^(btc|btcpp)-/.exec(testCase.id)?.[1];
  const showsHalts = peer ? peer === "btcpp" : file.endsWith(".xml") || conditions !== undefined;
  let tick;
  const leaves = Object.entries(testCase.leaves).map(([name, script]) => {
    let turn = 0;
    const next = () => {
      tick.ticked.push(name);
      return script[turn++ % script.length];
    };
    const end = (_, outcome) => outcome === HALTED && tick.halted?.push(name);
    const leaf = conditions?.has(name)
      ? { test: () => next() !== "F" }
      : { tick: () => STATUSES[next()], end };
    return [name, leaf];
  });

  let compiled;
  try {
    compiled = compileFile(disk, file, { ...BARE_ROBOT, leaves: new Map(leaves) }, { text });
  } catch (error) {
    if (error instanceof UserError) return { id: testCase.id, refused: error.message };
    throw error;
  }
  const robot = new MockRobot(compiled.shape);
  const run = new TreeRun(compiled, robot, { engine: ENGINES[emitter](compiled) });
  run.start();
  const ticks = Array.from({ length: TICKS }, () => {
    tick = { status: "", ticked: [], ...(showsHalts && { halted: [] }) };
    robot.time += compiled.shape.tickMs;
    run.tick();
    if (run.machine.fault) throw run.machine.fault.error;
    tick.status = LETTERS[run.pool[Slot.Result]];
    return tick;
  });
  return { id: testCase.id, ticks };
}
