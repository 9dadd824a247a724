import { describe, expect, test } from "vitest";
import { SUCCESS, bool, int, ref, symbol } from "../../src/index.js";
import { EMITTERS, rig } from "../support/tree-rig.js";
import { version3, xml } from "./support.js";

const drive = (speed, more = "") => `<Drive left="${speed}" right="${speed}" ${more}/>`;

describe.each(EMITTERS)("on the %s emitter", (emitter) => {
  const run = (text, leaves = {}) =>
    rig(emitter, text.startsWith("<root") ? text : xml(text), { leaves });

  describe("time", () => {
    test("Timeout halts its child at the deadline without ticking it, and 0 turns it off", () => {
      const timed = run('<Timeout msec="40"><A/></Timeout>', { A: "R" });
      expect(timed.ticks(4)).toBe("RRFR");
      expect([timed.count("A"), timed.count("A halted")]).toEqual([3, 1]);
      expect(run('<Timeout msec="0"><A/></Timeout>', { A: "R" }).ticks(3)).toBe("RRR");
    });

    test("Delay and Sleep wait, and start over", () => {
      expect(run('<Delay delay_msec="40"><A/></Delay>', { A: "RF" }).ticks(6)).toBe("RRRFRR");
      expect(run('<Sleep msec="40"/>').ticks(4)).toBe("RRSR");
      expect(run('<Sleep msec="0"/>').ticks(1)).toBe("S");
    });

    test("a time from a key is read once, at the start", () => {
      expect(run('<Sleep msec="{front}"/>').sweep("front", [40, 900, 900, 900])).toBe("RRSR");
    });
  });

  describe("the peer's bugs are not copied", () => {
    const guarded = (node) =>
      `<ReactiveSequence><ScriptCondition code="!bumper"/>${node}</ReactiveSequence>`;

    test("Precondition checks again after a halt", () => {
      const tree = run(guarded('<Precondition if="front &gt; 9"><A/></Precondition>'), { A: "R" });
      tree.tick({ front: 10 });
      tree.tick({ bumper: true, front: 0 });
      expect(tree.tick({ bumper: false })).toBe("F");
    });

    test("a parent that was skipped is idle, and gets no halt", () => {
      const skipped = '<Inverter _onHalted="lamp = true"><A _skipIf="true"/></Inverter>';
      const tree = run(`<Sequence>${skipped}<AlwaysSuccess/></Sequence>`, { A: "S" });
      expect([tree.ticks(2), tree.robot.outputs.lamp]).toEqual(["SS", false]);
    });

    test.each(["IfThenElse", "WhileDoElse"])("%s looks at its condition afresh", (name) => {
      const condition = '<AlwaysSuccess _failureIf="bumper"/>';
      const tree = run(`<${name}>${condition}<A/></${name}>`, {
        A: name === "IfThenElse" ? "S" : "R",
      });
      expect(tree.sweep("bumper", [true, true, false, true])).toMatch(/^FF[SR]F$/);
    });

    test("WhileDoElse halts its branch while the condition runs", () => {
      const tree = run("<WhileDoElse><C/><A/></WhileDoElse>", { C: "SR", A: "R" });
      expect([tree.ticks(2), tree.count("A halted")]).toEqual(["RR", 1]);
    });

    test("a Parallel that can no longer be decided fails", () => {
      const children = '<AlwaysSuccess/><AlwaysSuccess _skipIf="true"/>';
      expect(run(`<Parallel success_count="2">${children}</Parallel>`).ticks(1)).toBe("F");
    });
  });

  describe("the motors", () => {
    test("stop on the tick that a Parallel ends", () => {
      const check =
        '<KeepRunningUntilFailure><ScriptCondition code="front &gt; 200"/></KeepRunningUntilFailure>';
      const tree = run(`<Parallel>${drive(70)}${check}</Parallel>`);
      expect([tree.tick({ front: 900 }), tree.wheels()]).toEqual(["R", [70, 70]]);
      expect([tree.tick({ front: 100 }), tree.wheels()]).toEqual(["F", [0, 0]]);
    });

    test("are not taken back from a successor by catch_on_halt", () => {
      const back = drive(-50, '_failureIf="!bumper"');
      const cruise = `<TryCatch catch_on_halt="true">${drive(70)}<Stop _post="lamp = true"/></TryCatch>`;
      const tree = run(`<ReactiveFallback>${back}${cruise}</ReactiveFallback>`);
      tree.sweep("bumper", [false, true]);
      expect([tree.wheels(), tree.robot.outputs.lamp]).toEqual([[-50, -50], true]);
    });
  });

  describe("version 3", () => {
    test("rounds follow in one tick", () => {
      const repeat = '<Repeat num_cycles="3"><A/></Repeat>';
      expect(run(xml(repeat), { A: "S" }).ticks(3)).toBe("RRS");
      const old = run(version3(repeat), { A: "S" });
      expect([old.ticks(1), old.count("A")]).toEqual(["S", 3]);
      const retry = '<RetryUntilSuccesful num_attempts="3"><A/></RetryUntilSuccesful>';
      expect(run(version3(retry), { A: "FRFF" }).ticks(2)).toBe("RF");
    });

    test("SequenceStar keeps its place after a failure, but not after a halt", () => {
      const star = "<SequenceStar><A/><B/></SequenceStar>";
      const text = version3(`<ReactiveSequence><C/>${star}</ReactiveSequence>`);
      const tree = run(text, { A: "S", B: "FRS", C: "SSFS" });
      expect([tree.ticks(3), tree.count("A")]).toEqual(["FRF", 1]);
      expect([tree.ticks(1), tree.count("A")]).toEqual(["S", 2]);
    });

    test.each([
      ['<SubTree ID="Sub" p="k"/>', "F"],
      ['<SubTreePlus ID="Sub" p="k"/>', "S"],
      ['<SubTreePlus ID="Sub" p="{k}"/>', "F"],
      ['<SubTreePlus ID="Sub" __autoremap="1"/>', "F"],
      ['<SubTree ID="Sub" __shared_blackboard="true"/>', "F"],
    ])("%s gives the subtree the text k: %s", (call, result) => {
      const set = (key) => `<SetBlackboard output_key="${key}" value="other"/>`;
      const Sub = '<BlackboardCheckString value_A="{p}" value_B="k"><A/></BlackboardCheckString>';
      const text = version3(`<Sequence>${set("k")}${set("p")}${call}</Sequence>`, { Sub });
      const tree = run(text, { A: "S" });
      expect([tree.ticks(1), tree.compiled.warnings]).toEqual([result, []]);
    });

    test("Parallel takes its older ports", () => {
      const children = "<AlwaysFailure/><AlwaysSuccess/></Parallel>";
      expect(run(version3(`<Parallel success_threshold="1">${children}`)).ticks(1)).toBe("F");
      expect(run(version3(`<Parallel threshold="1">${children}`)).ticks(1)).toBe("S");
    });
  });

  describe("keys", () => {
    test.each([
      ['<SubTree ID="Sub" speed="{front}"/>', drive("{speed}")],
      ['<SubTree ID="Sub" _autoremap="true"/>', drive("{front}")],
      [
        '<Sequence><SubTree ID="Sub"/><SubTree ID="Sub" _autoremap="true"/></Sequence>',
        drive("{front}"),
      ],
      ['<SubTree ID="Sub"/>', drive("{@front}")],
    ])("a sensor reaches a subtree by %s", (main, Sub) => {
      const tree = run(xml(main, { Sub }));
      tree.tick({ front: 33 });
      expect(tree.wheels()).toEqual([33, 33]);
    });

    test("a subtree's own key is not the root's, nor a private key its caller's", () => {
      const Sub = '<Script code="a := 5; _b := 5; @c := a + @a"/>';
      const calls = '<SubTree ID="Sub"/><SubTree ID="Sub" a="0" _autoremap="true"/>';
      const check = '<ScriptCondition code="a == 1 &amp;&amp; _b == 1 &amp;&amp; c == 6"/>';
      const main = `<Sequence><Script code="a := 1; _b := 1"/>${calls}${check}</Sequence>`;
      expect(run(xml(main, { Sub })).ticks(1)).toBe("S");
    });

    test("a literal is set once, and the model gives a default", () => {
      const model =
        '<TreeNodesModel><SubTree ID="Sub"><input_port name="n" default="2"/></SubTree></TreeNodesModel>';
      const Sub = '<ScriptCondition code="n += 1; n == 4"/>';
      expect(run(xml('<SubTree ID="Sub"/>', { Sub }, model)).ticks(3)).toBe("FSF");
    });

    test("an attribute takes its port's type, and a port left out writes nothing", () => {
      const seen = [];
      const Look = {
        inputs: { gain: ref(), wide: bool(), word: symbol(), n: int(7) },
        outputs: { count: int() },
        tick({ inputs, outputs }) {
          seen.push({ ...inputs });
          outputs.count(9);
          return SUCCESS;
        },
      };
      const look = '<Look gain="{g}" wide="True" word="007" n="" _post="arm = count"/>';
      const loop = `<LoopDouble queue="2;1.57" value="{g}">${look}</LoopDouble>`;
      const tree = run(`<Sequence><Script code="count := 1"/>${loop}</Sequence>`, { Look });
      tree.ticks(2);
      expect(seen).toEqual([2, 1.57].map((gain) => ({ gain, wide: true, word: "007", n: 7 })));
      expect(tree.robot.outputs.arm).toBe(1);
    });

    test("an unset key matches no case, not even zero", () => {
      const choice =
        '<Switch2 variable="{k}" case_1="0" case_2="1"><AlwaysSuccess/><A/><B/></Switch2>';
      const change =
        '<IfThenElse><C/><Script code="k := 0"/><UnsetBlackboard key="k"/></IfThenElse>';
      expect(
        run(`<Sequence>${change}${choice}</Sequence>`, { A: "R", B: "F", C: "FSF" }).ticks(3),
      ).toBe("FSF");
    });
  });

  test.each([
    "6 & 2 == 2",
    "(1 | 2 ^ 3) == 0",
    "0 < 1 < 2 && !(3 > 2 > 2)",
    "true + true == 2 && ~0 == -1",
    "a := 3; a *= 2; a -= 1; a == 0x5",
    "a := 'x' .. 'y'; a == 'x' + 'y'",
    "a := 1.5 * 2; a == '3'",
    "a := 5; a / 2 == 2.5 && a / 2 > 2 && !(a / 2 >= 2.6) && a / 3 != 1.5",
    "a := -5; a / 2 < -2 && a / 2 <= -2.5 && !(a / 2 < -2.5)",
    "a := true; a = a + 1; a ? a == 2 : false",
    "bumper == 0 && bumper == false && !bumper",
    "1 == 1 \\\n&& 2 == 2",
  ])("the script `%s` holds", (code) => {
    expect(run(`<ScriptCondition code="${code}"/>`).ticks(1)).toBe("S");
  });

  test("IntCondition has whole-number division and functions", () => {
    const code = "a := 7; a / 2 == 3 && a % 2 == 1 && clamp(a, 0, 5) == abs(-5)";
    expect(run(`<IntCondition code="${code}"/>`).ticks(1)).toBe("S");
  });
});

test("a tree compiles to the same program from XML as from .btc", () => {
  const fromXml = xml(`<ReactiveFallback>
    <Sequence><ScriptCondition code="front &lt; 200"/>${drive(-50, 'ms="300"')}</Sequence>
    ${drive(70)}
  </ReactiveFallback>`);
  const fromBtc = `ReactiveFallback {
    Sequence { front < 200  Drive (left <- -50, right <- -50, ms <- 300) }
    Drive (left <- 70, right <- 70)
  }`;
  expect(rig("js", fromXml).compiled.program).toEqual(rig("js", fromBtc).compiled.program);
});
