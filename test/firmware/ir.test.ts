import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { emitJavaScript } from "../../src/backends/emit-js.js";
import { interpret } from "../../src/ir/interpret.js";
import { printProgram } from "../../src/ir/print.js";
import { linuxEspruinoFile } from "../support/firmware-files.js";
import { describeOnLinuxEspruino } from "../support/suites/firmware-suites.js";
import { folderWith } from "../support/folders.js";
import { AWKWARD_NUMBERS, dice } from "../support/random-tree.js";
import { SCRATCH } from "../ir/random-program.js";
import { requestsOf, verifiedPrograms } from "../ir/sides.js";

const SEEDS = Number(process.env.ESPALIER_SEEDS ?? 200);
const ARGUMENT = 7;

function startingPool({ words }, seed) {
  const roll = dice(seed);
  const number = () => (roll(2) ? AWKWARD_NUMBERS[roll(AWKWARD_NUMBERS.length)] : roll(4));
  return Array.from({ length: words }, number);
}

/** Each call counts in the slots that it may write, and returns its own number. */
function interpreted(program, words) {
  const pool = Int32Array.from(words);
  const request = ({ call, writes }) => {
    for (const slot of writes) pool[slot]++;
    return call + 1;
  };
  interpret(program, pool, ARGUMENT, { request, trace() {} });
  return [...pool];
}

function script(program, words) {
  const calls = requestsOf(program).map(
    ({ call, writes }) =>
      `c[${call}] = function () { ${writes.map((slot) => `m[${slot}]++;`).join("")} return ${call}; };`,
  );
  return `m = new Int32Array([${words}]); c = []; ${calls.join("")}
    build = new Function("m", "c", "t", ${JSON.stringify(emitJavaScript(program).source)});
    build(m, c, function (tag, value) { return value; })(${ARGUMENT});
    print("<<[" + m.join() + "]>>");\n`;
}

const withoutScratch = (pool) => pool.map((word, slot) => (SCRATCH.includes(slot) ? 0 : word));

describeOnLinuxEspruino("random programs as JavaScript on the Linux interpreter", () => {
  test("do what the IR means", () => {
    const cases = verifiedPrograms(SEEDS).map(({ program, seed }) => {
      return { program, seed, words: startingPool(program, seed) };
    });
    const scripts = cases.map(({ program, words }) => script(program, words));
    const cwd = folderWith({ "run.js": scripts.join("") });
    const options = { cwd, encoding: "utf8", maxBuffer: Infinity };
    const output = execFileSync(linuxEspruinoFile, ["run.js"], options);
    expect(output).not.toMatch(/Uncaught/);
    const pools = [...output.matchAll(/<<(.*)>>/g)].map(([, json]) => JSON.parse(json));
    cases.forEach(({ program, seed, words }, index) => {
      expect(withoutScratch(pools[index]), `seed ${seed}\n${printProgram(program)}\n`).toEqual(
        withoutScratch(interpreted(program, words)),
      );
    });
  });
});
