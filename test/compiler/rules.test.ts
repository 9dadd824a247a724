import { describe, expect, test } from "vitest";
import { checkFile } from "../../src/compiler/check.js";
import { compileFile } from "../../src/compiler/compile.js";
import { MockRobot } from "../../src/desk/mock/mock-robot.js";
import { TreeRun } from "../../src/desk/mock/tree-run.js";
import { formatBtc } from "../../src/language/btc/format.js";
import { printDocument } from "../../src/language/btc/print.js";
import { parseAssignment } from "../../src/link/monitor/assignment.js";
import { disk } from "../../src/node/disk.js";
import { readCleanly } from "../language/support.js";
import { dice, RANDOM_ROBOT, randomLeaves, randomTree } from "../support/random-tree.js";
import { EMITTERS, rig } from "../support/tree-rig.js";

const SHAPE = { ...RANDOM_ROBOT, leaves: new Map() };
const GO = "Drive (left <- 50, right <- 50)";
const MAIN = `tree main = go: ${GO}`;

function findings(text, options = {}) {
  const { diagnostics } = checkFile(disk, "t.btc", SHAPE, { text, ...options });
  return diagnostics.map(
    ({ severity, span, message, hint }) =>
      `${severity} ${span.line}:${span.column} ${message} ${hint}`,
  );
}

describe.each(EMITTERS)("as %s", (emitter) => {
  function rigOf(rules, tree = MAIN) {
    const made = rig(emitter, `${rules}\n${tree}`);
    return {
      ...made,
      counts: () => made.compiled.map.rules.map(({ count }) => made.run.pool[count]),
    };
  }

  test.each([
    "never crash: front < 100 && motors.left > 0",
    "always clear: front >= 100 || motors.left <= 0",
  ])("a tick that breaks `%s` never reaches the wheels, and the next good one drives", (rule) => {
    const { tick, wheels, counts } = rigOf(rule);
    const seen = [500, 99, 99, 100].map((front) => tick({ front }) && wheels()[0]);
    expect([seen, counts()]).toEqual([[50, 0, 0, 50], [2]]);
  });

  test("every rule sees the request, whichever is broken first", () => {
    const { tick, wheels, counts } = rigOf(
      "never a: bumper\nnever b: bumper && motors.right == 50\nalways c: motors.left == 50",
    );
    tick({ bumper: true });
    expect([wheels(), counts()]).toEqual([
      [0, 0],
      [1, 1, 0],
    ]);
    tick({ bumper: false });
    expect(wheels()).toEqual([50, 50]);
  });

  test.each([
    ["answered at the last moment", 100, "1000020", 0],
    ["answered a tick too late", 100, "1000002", 1],
    ["whose time is rounded down to whole ticks", 119, "1000002", 1],
    ["that counts from the first trigger", 100, "1111112", 1],
    ["answered at once", 0, "3", 0],
    ["that allows no time", 0, "112", 2],
    ["broken twice", 40, "111111", 2],
  ])("a `whenever` %s is counted, and holds nothing", (_, ms, ticks, count) => {
    const { tick, wheels, counts } = rigOf(`whenever w: bumper then front < 100 within ${ms}`);
    for (const bits of [...ticks].map(Number)) {
      tick({ bumper: (bits & 1) > 0, front: bits & 2 ? 50 : 500 });
      expect(wheels()).toEqual([50, 50]);
    }
    expect(counts()).toEqual([count]);
  });

  test("a start forgets the counts, and what was awaited", () => {
    const { tick, ticks, run, counts } = rigOf(
      "never n: bumper\nwhenever w: bumper then false within 40",
    );
    tick({ bumper: true });
    run.start();
    tick({ bumper: false });
    ticks(5);
    expect(counts()).toEqual([0, 0]);
  });

  test("a param that the tree writes stays in its range", () => {
    const { tick, run } = rigOf("param p = 5 in -2..9", "tree main = p = front - 100");
    expect([500, 0, 103].map((front) => tick({ front }) && run.get("p"))).toEqual([9, -2, 3]);
  });
});

test("`running` is true of just the nodes that are shown as running, in random trees", () => {
  for (let seed = 0; seed < 40; seed++) {
    let labels = 0;
    const labelled = randomTree(seed, 25).replace(
      /^(?=[A-Z]\w* [({]|Act$|Steer$)/gm,
      () => `n${labels++}: `,
    );
    const rules = Array.from(
      { length: labels },
      (_, n) => `whenever n${n}: running(n${n}) then false within 0\n`,
    );
    const shape = { ...RANDOM_ROBOT, leaves: randomLeaves(seed, []) };
    const compiled = compileFile(disk, "t.btc", shape, { text: rules.join("") + labelled });
    const robot = new MockRobot(shape);
    const run = new TreeRun(compiled, robot);
    const roll = dice(seed);
    run.start();
    for (let tick = 0; tick < 40; tick++) {
      robot.set("front", roll(2000));
      robot.set("bumper", roll(2) === 0);
      robot.time += 20;
      run.tick();
      const shown = compiled.map.nodes.flatMap(({ label }, node) =>
        label && run.statuses[node] === "running" ? label : [],
      );
      expect(new Set(run.rules.breaches.map(({ rule }) => rule.name)), `seed ${seed}`).toEqual(
        new Set(shown),
      );
    }
  }
});

test("a breach names its readings, the request that won, and an assumption that failed", () => {
  const tree = `tree main = Parallel {\nDrive (left <- 30, right <- 30)\nRunningIsSuccess { ${GO} }\n}`;
  const { tick, run } = rig(
    "traced",
    `assume !bumper\nnever crash: front < 100 && !lamp && motors.left > 0\n${tree}`,
  );
  tick({ front: 87, bumper: true });
  expect(run.rules.breaches[0].why).toBe(
    "`front` is 87 and `lamp` is false while the `Drive` at test.btc:4 asks for 30, 30 (`assume !bumper` did not hold)",
  );
});

test("the desk and the monitor refuse a value outside a param's range", () => {
  const { run, compiled } = rig(
    "js",
    "param near = 200 in 15cm..400\nparam kp = 0.5 in 0..1.5\ntree main = Pid (error <- near, kp <- kp, output -> x)",
  );
  expect(() => run.set("near", 149)).toThrow(
    "149 is outside the range of `near`, which is 150 to 400.",
  );
  expect(parseAssignment("kp=1.500001", compiled.map)).toBe(
    "1.500001 is outside the range of `kp`, which is 0 to 1.5.",
  );
  expect(["near=400", "kp=1.5"].map((line) => parseAssignment(line, compiled.map).word)).toEqual([
    400, 1_500_000,
  ]);
});

test.each([
  ["never front < 100", /^error 1:1 `never` needs a name and a `:`/],
  ["never a: fornt < 100", /^error 1:10 unknown variable `fornt` Did you mean `front`/],
  ["never a: front", /^error 1:10 a rule needs a bool/],
  ["never a: front = 5", /^error 1:16 `=` assigns/],
  ["never a: bumper and lamp", /^error 1:17 `and` is not an operator. Write `&&`/],
  ["whenever a: not bumper then lamp within 5", /^error 1:13 `not` is not an operator. Write `!`/],
  ["never a: bumper\n  && lamp", /^error 2:3 A line cannot begin with `&&`. A line break ends/],
  ["never a: bumper within 5", /^error 1:17 Expected the end of the rule, but found `within`/],
  ["never a: go", /^error 1:10 `go` is a node, but a rule needs a value Write `running\(go\)`/],
  ["whenever a: bumper then Drive within 5", /^error 1:25 `Drive` is a node/],
  ["never a:\nfront < 5", /^error 1:8 Expected a value/],
  [
    "never a: bumper\nalways a: bumper",
    /^error 2:8 there is a rule called `a` already, at t.btc:1:7/,
  ],
  ["never a: running(og)", /^error 1:18 no node has the label or the name `og`/],
  ["never a: running(1)", /^error 1:10 `running` takes the label or the name of one node/],
  ["Never a: bumper", /^error 1:1 .*Did you mean `never`/],
  ["assume a: bumper", /^error 1:8 An `assume` has no name/],
  ["whenever a: bumper then lamp", /^error 1:25 Expected `within`/],
  ["whenever a: bumper lamp within 5", /^error 1:20 Expected `then`/],
  ["whenever a: bumper then lamp within 20cm", /^error 1:37 this is a length/],
  ["whenever a: bumper then lamp within -1", /^error 1:37 -1 is out of range/],
  ["whenever a: bumper then lamp within front", /^error 1:37 this time must be known/],
  ["param p = 5 in 6..9", /^error 1:11 `p` starts outside its range 5 is outside/],
  ["param p = 5 in 9..1", /^error 1:16 this range is empty/],
  ["param p = 5 in 1", /^error 1:16 Expected `..`/],
  ["param p = 5 in 1..front", /^error 1:19 this value must be known/],
  ['param p = "a" in "a".."b"', /^error 1:18 `p` is a symbol, so it cannot have a range/],
  ["var p = 5 in 1..9", /^error 1:11 Only a `param` has a range/],
  ["tree other = x = running(go)", /^error 1:18 only a rule can use `running`/],
  ["tree other = tick.ms > 5", /^error 1:14 unknown variable `tick.ms`/],
  [
    Array.from({ length: 101 }, (_, n) => `never r${n}: bumper`).join("\n"),
    /^error 101:7 there are over 100 rules/,
  ],
])("%j gets one finding", (text, finding) => {
  expect(findings(`${text}\n${MAIN}`)).toEqual([expect.stringMatching(finding)]);
});

test("a rule about a node that never runs gets a warning", () => {
  expect(findings("never a: running(Stop)\ntree main = Stop")).toEqual([
    expect.stringMatching(/^warning 1:7 `running\(Stop\)` is never true/),
  ]);
});

test("another tree keeps the rules that it can, and says which it cannot", () => {
  const text = `never a: running(go)\nnever b: bumper\n${MAIN}\ntree other = Stop`;
  const { map, warnings } = compileFile(disk, "t.btc", SHAPE, { text, tree: "other" });
  expect([map.rules.map(({ name }) => name), warnings.map(({ message }) => message)]).toEqual([
    ["b"],
    ["this is left out, as `other` has no `go`"],
  ]);
});

test("the new words are still names", () => {
  const words = ["never", "always", "whenever", "assume", "then", "within", "running"];
  const text = `${words.map((word) => `var ${word} = true\n`).join("")}whenever then: then then within within 5
tree main = Sequence {\nnever always: ${words.join("\n")}\n}`;
  expect(findings(text)).toEqual([]);
});

test("rules and ranges are laid out, and printed, as they are written", () => {
  const tidy = `param near = 200 in -15cm..2 * 200

never crash: front < near && motors.left > 0
whenever w: bumper then running("go home") within 1.5s
assume tick.ms < 30

tree main = "go home": ${GO}
`;
  const loose = tidy
    .replace("..", " .. ")
    .replace("crash:", "crash  :")
    .replace(" then", "\n  then")
    .replace("running(", "running (");
  expect(formatBtc("t.btc", loose)).toBe(tidy);
  expect(printDocument(readCleanly("t.btc", tidy))).toBe(tidy.replace("2 * 200", "400"));
});
