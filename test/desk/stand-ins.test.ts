import { desk } from "espalier/testing";
import { expect, test } from "vitest";
import { filesWith } from "../language/support.js";
import { version3, xml } from "../xml/support.js";

const open = (text, stubs) => {
  const name = text.startsWith("<") ? "t.xml" : "t.btc";
  return desk(filesWith({ [name]: text })(name), { stubs });
};

async function speedAfter(ticks, text, stubs) {
  const robot = await open(text, stubs);
  robot.tick(ticks);
  return robot.motors.left;
}

const drive = (speed) => `<Drive left="${speed}" right="${speed}"/>`;
const RECOVERY = xml(`<Recovery tries="2"><Plan/>${drive(30)}</Recovery>`);

test.each([
  [RECOVERY, /unknown node `Recovery`.*tree that takes children.*`stubs` in `desk\(\)`/s],
  ["tree main = Pace (hz <- 2) { Plan }", /unknown node `Pace`.*tree that takes children/s],
  ["tree main = Plans { Plan }", /unknown node `Plans`.*tree that takes children/s],
  ["tree main = Sequnce { Plan }", /Did you mean `Sequence`/],
])("an unknown node with children is not taken for a leaf (%#)", async (text, expected) => {
  const error = await open(text, { Plan: true }).catch((error) => error);
  expect(error.message).toMatch(expected);
  expect(error.message).not.toContain("Export a leaf");
});

test("a built-in control stands in for an unknown one", async () => {
  expect(await speedAfter(1, RECOVERY, { Recovery: "Fallback", Plan: false })).toBe(30);
  expect(await speedAfter(1, RECOVERY, { Recovery: "Fallback", Plan: true })).toBe(0);
  expect(await speedAfter(1, RECOVERY, { Recovery: "Sequence", Plan: true })).toBe(30);
});

test.each(["", "(hz <- 1)"])(
  "another robot's `TriggeredSequence %s` can be stubbed",
  async (ports) => {
    const go = "Drive (left <- 9, right <- 9)";
    const parent = `tree main = TriggeredSequence ${ports} { ${go} }`;
    expect(await speedAfter(1, parent, { TriggeredSequence: "Sequence" })).toBe(9);
    const leaf = `tree main = TriggeredSequence ${ports} || ${go}`;
    expect(await speedAfter(1, leaf, { TriggeredSequence: false })).toBe(9);
  },
);

test("a stand-in is given the ports that it has too", async () => {
  const text = `tree main = Sequence {
    Patience (ms <- 100, style <- "calm") { Drive (left <- 10, right <- 10) }
  } || Drive (left <- 20, right <- 20)`;
  expect(await speedAfter(2, text, { Patience: "Timeout" })).toBe(10);
  expect(await speedAfter(8, text, { Patience: "Timeout" })).toBe(20);
  await expect(open(text, { Patience: "Repeat" })).rejects.toThrow("needs its `n` port");
});

test("a result stands in for a node and all below it, and can be changed", async () => {
  const text = xml(
    `<ReactiveFallback><Pace hz="2">${drive(30)}</Pace>${drive(60)}</ReactiveFallback>`,
  );
  const robot = await open(text, { Pace: ({ hz }) => hz === 2 });
  robot.tick();
  expect(robot.motors.left).toBe(0);
  robot.stub("Pace", "failure");
  robot.tick();
  expect(robot.motors.left).toBe(60);
});

test("a node that has only the name of a built-in one can be stubbed", async () => {
  const text = xml(`<Retry patience="high">${drive(30)}</Retry>`);
  expect(await speedAfter(1, text, { Retry: "Sequence" })).toBe(30);
});

test("a wrong stand-in is refused", async () => {
  const refusal = (Recovery) => expect(open(RECOVERY, { Recovery, Plan: true })).rejects;
  await refusal("Falback").toThrow("Did you mean `Fallback`?");
  await refusal("Drive").toThrow("control or decorator");
  await refusal("Inverter").toThrow("takes 1 child, but has 2");
});

test("a stub writes a version 3 output that has no braces", async () => {
  const text = version3(`<Sequence><Find to="speed"/>${drive("{speed}")}</Sequence>`);
  const Find = { result: true, outputs: { to: 40 } };
  expect(await speedAfter(1, text, { Find })).toBe(40);
});

test("a stub replaces every use of a subtree, whatever constants it is given", async () => {
  const Tour = '<LoopInt queue="{stops}"><Sleep msec="1000"/></LoopInt>';
  const tours = '<SubTree ID="Tour" stops="1;2"/><SubTree ID="Tour" stops="3"/>';
  const text = xml(`<Sequence>${tours}${drive(30)}</Sequence>`, { Tour });
  expect(await speedAfter(1, text, { Tour: true })).toBe(30);
});
