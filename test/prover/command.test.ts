import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { desk, prove, replay, simulate } from "espalier/testing";
import { expect, test } from "vitest";
import { espalier } from "../support/command.js";
import { folderWith } from "../support/folders.js";

/** The starter, whose escape ends with a forward move. */
async function recklessProject() {
  const cwd = folderWith();
  await espalier(["init", "."], { cwd });
  const tree = join(cwd, "trees/main.btc");
  const sound = readFileSync(tree, "utf8");
  writeFileSync(tree, sound.replace("left <- 60, right <- -60", "left <- 60, right <- 60"));
  return {
    cwd,
    tree,
    mend: () => writeFileSync(tree, sound),
    run: (...args) => espalier(args, { cwd }),
  };
}

test("prove tells a run that breaks a rule, replay shows it, and the mended tree is proved", async () => {
  const { cwd, run, mend } = await recklessProject();
  const broken = await run("prove");
  expect([broken.code, broken.stderr]).toEqual([1, ""]);
  expect(broken.stdout).toMatch(/^✗ broken +never crash: front < 10cm/);
  expect(broken.stdout).toMatch(
    /at 0\.\d\d s `front` is \d+ while the `Drive` at trees\/main.btc:\d+ asks for 60, 60/,
  );

  const replayed = await run("replay", ".espalier/broken/crash.jsonl", "--html", "run.html");
  expect(replayed.code).toBe(1);
  expect(replayed.stdout).toMatch(
    /does what the robot did[^]*the rule `crash` is broken[^]*► Drive \(left <- 60, right <- 60/,
  );
  const [, packed] = /id="run"[^>]*>([^<]*)/.exec(readFileSync(join(cwd, "run.html"), "utf8"));
  const { frames } = JSON.parse(gunzipSync(Buffer.from(packed, "base64")).toString());
  expect(frames.at(-1)).toMatchObject({ state: { kind: "held" }, events: [{ kind: "rule" }] });

  mend();
  const { code, stdout } = await run("prove", "--json");
  expect([code, JSON.parse(stdout)]).toMatchObject([0, [{ rule: "crash", result: "proved" }]]);
});

test("a test can prove, replay what broke, and see the desk and the simulator fail", async () => {
  const { tree, cwd, mend, run } = await recklessProject();
  const [{ result, recording }] = await prove(tree, { output: join(cwd, "runs") });
  expect([result, recording]).toEqual(["broken", join(cwd, "runs/crash.jsonl")]);
  expect((await replay(recording, { tree })).brokenRules).toMatchObject([
    { rule: "crash", times: 1 },
  ]);

  const robot = (await desk(tree)).set({ front: 87 });
  expect(() => robot.run({ ms: 1000 })).toThrow(
    /The rule `crash` is broken: `front` is 87 while[^]*► Drive \(left <- 60, right <- 60/,
  );
  expect(robot.motors).toEqual({ left: 0, right: 0 });

  writeFileSync(
    tree,
    "never fast: motors.left > 50\ntree main = Sequence { Wait (ms <- 1s)\ngo: Drive (left <- 60, right <- 60) }",
  );
  expect(await simulate(tree, { seconds: 2 })).toMatchObject({
    passed: false,
    brokenRules: 1,
    distanceMm: 0,
    runs: [{ brokenRules: [{ rule: "fast", running: ["Sequence", "go"] }] }],
  });
  const simulated = await run("sim", "--seconds", "2", "--runs", "2");
  expect(simulated.code).toBe(1);
  expect(simulated.stdout).toMatch(
    /2 broken rules[^]*at 1\.0\d s, the rule `fast` is broken[^]*► go: Drive/,
  );

  mend();
  expect((await replay(recording, { tree })).brokenRules).toEqual([]);
});

test("what cannot be proved is refused with its cause", async () => {
  const { tree, run } = await recklessProject();
  expect((await run("prove", "--output", "package.json")).stderr).toMatch(
    /Cannot write package.json\/crash.jsonl/,
  );
  await expect(prove(tree, { seconds: 0 })).rejects.toThrow(/`seconds` must be above 0/);
  await expect(prove(tree, { second: 5 })).rejects.toThrow(/Did you mean `seconds`/);
  writeFileSync(tree, "tree main = Stop");
  expect(await run("prove")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/has no rules to prove/),
  });
});
