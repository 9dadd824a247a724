import { describe, expect, test } from "vitest";
import { checkFile } from "../../src/compiler/check.js";
import { convertFile } from "../../src/compiler/convert/convert.js";
import { int, ref, SUCCESS } from "../../src/index.js";
import { formatBtc } from "../../src/language/btc/format.js";
import { disk } from "../../src/node/disk.js";
import { RANDOM_ROBOT, randomChannels } from "../support/random-tree.js";
import { EMITTERS, rig } from "../support/tree-rig.js";
import { xml } from "../xml/support.js";
import { filesWith } from "./support.js";

const tick = () => SUCCESS;
const Beep = { inputs: { ms: int(1), gain: ref(1) }, tick };
const ROBOT = { ...RANDOM_ROBOT, leaves: new Map([["Beep", Beep]]) };
const GO = "Drive (left <- 50, right <- 50)";

const whole = (source) =>
  /\btree /.test(source) ? source : `tree main = Sequence {\n${source}\n}`;
const findings = (text, file = "t.btc") =>
  checkFile(disk, file, ROBOT, { text }).diagnostics.map(
    ({ severity, code, span, message, hint }) =>
      `${severity} ${code} ${span.line}:${span.column} ${message} / ${hint}`,
  );

describe.each(EMITTERS)("on the %s emitter", (emitter) => {
  const start = (text, leaves = {}) => rig(emitter, text, { leaves });

  test.each([
    ["2s", 2000],
    ["1.5s", 1500],
    ["1.001s", 1001],
    ["250ms", 250],
    ["0.5min", 30_000],
    ["1e-3s", 1],
    ["-10cm", -100],
    ["2.3cm", 23],
    ["7mm", 7],
    ["1.2m - 1cm", 1190],
    ["sign(front) * 100 + sign(front - 300) * 10 + sign(-front)", 99],
    ["sign(-2147483647 - 1)", -1],
    ["map(front, 10cm, 50cm, 20, 100)", 60],
    ["map(front, 100, 500, 100, 0)", 50],
    ["map(front, 0, 100, 0, 10)", 30],
    ["map(front, 5, 5, 7, 9)", 7],
    ["twice + 1", 601],
    ["first", -299],
  ])("`%s` is %i", (expression, value) => {
    const globals = "const twice = 2 * near\nconst near = 30cm\nparam first = 1 - near";
    const { tick, run } = start(`${globals}\ntree main = x = ${expression}`);
    tick({ front: 300 });
    expect(run.get("x")).toBe(value);
  });

  test("`+=` and `-=` take the whole of their right side", () => {
    const { ticks, run } = start("Sequence { a += 2  b -= a - 1  c-=-1 }");
    ticks(2);
    expect(["a", "b", "c"].map((name) => run.get(name))).toEqual([4, -4, 2]);
  });

  test("a const takes no slot, and stands wherever a plain value can", () => {
    const tree = (n) =>
      `tree main = Parallel (success <- ${n}) { T (a <- ${n})  Wait (ms <- 1s) }
       tree T(in a, in b = ${n}) = Repeat (n <- a + b) { true }`;
    const [named, plain] = [`const one = 1\n${tree("one")}`, tree(1)].map((text) => start(text));
    expect(named.compiled.program).toEqual(plain.compiled.program);
    expect(named.ticks(3)).toBe("RRS");
  });

  test("`until` stops the wheels on the tick on which its condition holds", () => {
    const { sweep, wheels } = start(`Sequence { ${GO} until front < 20cm }`);
    expect([sweep("front", [900, 200]), wheels()]).toEqual(["RR", [50, 50]]);
    expect([sweep("front", [199]), wheels()]).toEqual(["S", [0, 0]]);
  });

  test.each([
    ["A until front < 9", "RF", "RF"],
    ["A until front < 9", "RS", "RS"],
    ["A until front > 9", "F", "SS"],
    ["A && A until false || front > 9", "F", "S"],
    ["Sequence { A } until false until front > 9", "F", "S"],
    ["while (front > 9) { A }", "SRSF", "RRRF"],
    ["while (front < 9) { A }", "F", "S"],
    ["while (n < 2) { A  n += 1 }", "RS", "RRRS"],
  ])("%s with %s gives %s", (text, A, results) => {
    const { sweep } = start(`Sequence { ${text} }`, { A });
    expect(sweep("front", Array(results.length).fill(500))).toBe(results);
  });

  test("`while` halts its body as soon as the condition fails, and then succeeds", () => {
    const { sweep, events } = start("while (front > 9) { A }", { A: "R" });
    expect(sweep("front", [500, 5])).toBe("RS");
    expect(events).toEqual(["A start", "A", "A halted"]);
  });

  describe("TriggeredSequence", () => {
    const SUMO = `ReactiveFallback {
      TriggeredSequence {
        bumper
        Drive (left <- -1, right <- 0, ms <- 40)
        Drive (left <- 2, right <- 0, ms <- 60)
      }
      Drive (left <- 9, right <- 0)
    }`;

    test.each([
      ["runs to its end after a short trigger", "0100000", [9, -1, -1, 2, 2, 2, 2]],
      ["goes on while the trigger holds", "1111000", [-1, -1, 2, 2, 2, 2, 9]],
      ["starts over when it fires again", "1001000", [-1, -1, 2, -1, -1, 2, 2]],
      ["starts the time of the first step over too", "10100", [-1, -1, -1, -1, 2]],
      ["runs again if the trigger still holds at the end", "1111111", [-1, -1, 2, 2, 2, 2, -1]],
    ])("%s", (_, presses, speeds) => {
      const { tick, wheels } = start(SUMO);
      const left = [...presses].map((press) => (tick({ bumper: press === "1" }), wheels()[0]));
      expect(left).toEqual(speeds);
    });

    test("halts the step that it leaves, and after a halt waits for its trigger", () => {
      const text = "ReactiveSequence { front > 9  TriggeredSequence { T  A  B } }";
      const { sweep, events } = start(text, { T: "SFSF", A: "S", B: "R" });
      expect(sweep("front", [50, 50, 50, 5, 50])).toBe("RRRFF");
      const steps = events.filter((event) => /^[AB] (?:start|halted)/.test(event));
      expect(steps.join()).toBe("A start,B start,B halted,A start,B start,B halted");
    });
  });
});

describe("a mistake gets one finding", () => {
  test.each([
    ["Wait (ms <- 10cm)", /^error wrong-unit 2:13 this is a length.*`ms`.*`ms`, `s` or `min`/],
    ["Wait (ms <- 1s + 5m)", /^error wrong-unit 2:18/],
    ["Wait (ms <- bumper ? front : 5m)", /^error wrong-unit 2:30/],
    ["Drive (left <- 5cm, right <- 0)", /^error wrong-unit .*takes no unit/],
    ["Repeat (n <- 2s) { Stop }", /^error wrong-unit .*a time.*takes no unit/],
    [
      "const a = 1cm\nconst b = a + 5\ntree main = Wait (ms <- b)",
      /^error wrong-unit 2:11 .*line 3/,
    ],
    ["param a = 1cm\ntree main = Wait (ms <- a)", /^error wrong-unit 1:11/],
    ["tree main = T (t <- 1m)\ntree T(in t) = Wait (ms <- t)", /^error wrong-unit 1:21/],
    ["tree main = T\ntree T(in t = 1m) = Wait (ms <- t)", /^error wrong-unit 2:15/],
    ["Wait (ms <- 1.5ms)", /^error syntax 2:13 `1.5ms` is not a whole number of ms/],
    ["front < 0.25cm", /^error syntax 2:9 .*whole number of mm/],
    ["Wait (ms <- 2sec)", /^error syntax .*The units are ms, s, min, mm, cm and m/],
    ["Wait (ms <- 2S)", /^error syntax .*The units are/],
    ["Wait (ms <- 0x10s)", /^error syntax .*not a number/],
    ["Wait (ms <- 2constructor)", /^error syntax .*not a number/],
    ["Wait (ms <- 2 s)", /^error syntax 2:15 .*`2s`/],
    ["Wait (ms <- 99999min)", /^error out-of-range/],
    ["a - = 1", /^error syntax 2:3 .*`a -= \.\.\.`/],
    ["a *= 2", /^error syntax 2:3 .*`a = a \* \.\.\.`/],
    ["if (a += 1) { Stop }", /^error syntax 2:7 `\+=` assigns/],
    ["front += 1", /^error write-to-sensor/],
    ["x = map(1, 2)", /^error wrong-operand-count .*takes 5/],
    ["const a = 1\ntree main = a += 1", /^error write-to-const 2:13/],
    ["const a = 1\ntree main = T (b <-> a)\ntree T(inout b) = b = 2", /^error write-to-const 3:19/],
    [
      "const a = 1\ntree main = RandomInt (min <- 1, max <- 2, value -> a)",
      /^error write-to-const/,
    ],
    ["const a\ntree main = Stop", /^error syntax 1:7 .*needs a value/],
    ["const a = front\ntree main = Stop", /^error not-constant/],
    ["const a = a + 1\ntree main = Stop", /^error not-constant/],
    ["const a = 1\nvar a\ntree main = Stop", /^error repeated-name 2:5/],
    ["const a = 1", /^error unknown-variable 2:1 .*belongs outside the trees/],
    ["Beep until\nbumper", /^error unknown-variable 2:6 .*on one line/],
    ["while bumper", /^error unknown-variable 2:1 .*`while \(condition\)/],
    [`${GO} until Wait (ms <- 1s)`, /^warning unreachable 2:1/],
    [
      `const near = 9\ntree main = ReactiveFallback { while (front < near) { ${GO} }  Stop }`,
      /^warning unreachable .*`while` before it never fails.*use `ReactiveSequence`/,
    ],
    ["TriggeredSequence { bumper }", /^error wrong-child-count .*at least 2/],
    ["TriggeredSequence", /^error unknown-node .*takes children/],
  ])("%j", (source, expected) => {
    expect(findings(whole(source))).toEqual([expect.stringMatching(expected)]);
  });

  test.each([
    ["t.yaml", "behavior_tree: { type: Wait, ports: { ms: 2s } }"],
    ["t.xml", xml('<Drive left="1" right="1" ms="2s"/>')],
    ["t.xml", xml('<Sleep msec="2 s"/>')],
    ["t.xml", xml('<ScriptCondition code="front > 2m"/>')],
    ["t.btc", 'tree main = Wait (ms <- "2.0s")'],
  ])("a unit where none is read: %s %j", (file, text) => {
    expect(findings(text, file)).toEqual([expect.stringMatching(/^error .* Write `2000`\./)]);
  });

  test("a `const` may switch a branch off", () => {
    expect(findings("const slow = true\ntree main = Fallback { slow  Stop }")).toEqual([]);
  });

  test("`map` in `map` cannot grow without limit", () => {
    const nested = `x = ${"map(1, ".repeat(50)}1${", 2, 3, 4)".repeat(50)}`;
    expect(findings(whole(nested))).toEqual([expect.stringMatching(/too-large/)]);
  });

  test.each([
    "Drive (left <- front - 20cm, right <- 0, ms <- 30cm * 5)",
    "Hysteresis (value <- front, below <- 2m, until <- 2.5m)",
    "RandomInt (min <- 1s, max <- 2s, value -> t)\nLog (far <- 1m)\nBeep (ms <- 1s)",
    "Wait (ms <- 2.000s)\nWait (ms <- 1.5e3)\nWait (ms <- 0.0)\nBeep (gain <- 2.000)",
  ])("%j is clean", (source) => {
    expect(findings(whole(source))).toEqual([]);
  });
});

describe("a whole number with a point keeps its value, and gets a warning", () => {
  const yaml = (ms) => `behavior_tree: { type: Wait, ports: { ms: ${ms} } }`;

  test.each([
    ["t.btc", "tree main = Wait (ms <- 2.000)"],
    ["t.btc", "tree main = Wait (ms <- 2.0)"],
    ["t.btc", "tree main = Wait (ms <- 2.000ms)"],
    ["t.btc", "tree main = Beep (ms <- 2.000)"],
    ["t.btc", "tree main = front > 2.000"],
    ["t.btc", "param t = 2.000\ntree main = Wait (ms <- t)"],
    ["t.btc", "const t = 2.000\ntree main = Wait (ms <- t)"],
    ["t.btc", "tree main = T\ntree T(in t = 2.000) = Wait (ms <- t)"],
    ["t.yaml", yaml("2.000")],
    ["t.yaml", yaml("2.")],
    ["t.xml", xml('<ScriptCondition code="front > 1 * 2.000"/>')],
    ["t.xml", xml('<ScriptCondition code="front > - -2.000"/>')],
    ["t.xml", xml('<Wait ms="2.000"/>')],
    ["t.xml", xml('<Sleep msec="2.000"/>')],
    ["t.xml", xml('<ScriptCondition code="front > 2.000"/>')],
    ["t.xml", xml('<Sequence><Script code="t := 2.000"/><Sleep msec="{t}"/></Sequence>')],
    [
      "t.xml",
      xml('<Sequence><SetBlackboard output_key="t" value="2.000"/><Wait ms="{t}"/></Sequence>'),
    ],
    ["t.xml", xml('<SubTree ID="T" t="2.000"/>', { T: '<Sleep msec="{t}"/>' })],
  ])("%s: %s", (file, text) => {
    expect(findings(text, file)).toEqual([
      expect.stringMatching(/^warning idle-point .* just 2: .*`2` or `2000`/),
    ]);
  });

  test("the hint offers seconds where they can be written", () => {
    expect(findings("tree main = Wait (ms <- 2.000)")[0]).toContain("`2s`");
    expect(findings(yaml("2.000"), "t.yaml")[0]).not.toContain("`2s`");
    expect(rig("js", "Wait (ms <- 2.000)").ticks(2)).toBe("RS");
  });
});

describe("a program that has the new words as names keeps its meaning", () => {
  const WORDS = ["until", "while", "const", "sign", "map", "s", "cm", "TriggeredSequence"];
  const PLACES = [
    "A\n@\nB",
    "A @ B",
    "A @\nB",
    "A\n@ B",
    "A @ (B)",
    "A @ !B",
    "A @ x = 1",
    "A @ go: B",
    "A @ var x = 1",
    "A @ if (B) { A }",
    "Inverter { A } @ B",
    "x = 2 @ B",
    "@ (front) > 9",
    "@(front > 9)",
    "A && @ (if (B) { A })",
    "@ (bumper)\nSequence { B }",
    "if (@) { A }",
  ];
  const OWNERS = [
    ["a leaf", "%", { leaves: ["@"] }],
    ["a sensor", "%", { inputs: ["@"] }],
    ["a tree", "%\ntree @ = A"],
    ["a declared leaf", "node @ {}\n%"],
    ["a param", "param @ = true\n%"],
    ["a variable", "%", { before: "@ = true" }],
    ["an output", "%", { before: "SetBool (value <- true, output -> @)" }],
    ["a stub", "%", { before: "@", stubs: true }],
  ];

  /** The checked tree, with the word in it replaced by `@`. */
  function outline(word, text, { leaves = [], inputs = [], stubs = false } = {}) {
    const named = (each) => each.replaceAll("@", word);
    const shape = {
      ...ROBOT,
      ...randomChannels({ switches: inputs.map(named) }),
      leaves: new Map(["A", "B", ...leaves].map((name) => [named(name), { tick }])),
    };
    const [written, formatted] = [named(text), formatBtc("t.btc", named(text))].map((text) => {
      const { entry, diagnostics } = checkFile(disk, "t.btc", shape, { text, stubs });
      expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
      return entry.lowered.map.nodes.map(({ kind, name, label, children }) =>
        [kind, name, label, children].join(" ").replace(new RegExp(`\\b${word}\\b`, "g"), "@"),
      );
    });
    expect(formatted).toEqual(written);
    return written;
  }

  describe.each(WORDS)("`%s`", (word) => {
    test.each(OWNERS)("as %s", (_, frame, options) => {
      for (const place of PLACES) {
        const text = frame.replace("%", whole(`${options?.before ?? ""}\n${place}`));
        expect(outline(word, text, options), text).toEqual(outline("other", text, options));
      }
    });

    test.each([
      "tree main = Sequence { A @: B  @: A }",
      "tree main = Sequence { @ = 3  A @ -1 < 5  A @ = 4 }",
      "tree main = Sequence { A @ (n <- 1) { B } }\ntree @(in n, child c) = c",
      "tree main = Sequence { A @ () { B } @ { A } }\ntree @(child c) = c",
      "tree main = T { B }\ntree T(child @) = Sequence { A @ A }",
      "tree main = T (@ <- true)\ntree T(in @) = Sequence { A @ A }",
    ])("in %j", (text) => {
      expect(outline(word, text)).toEqual(outline("other", text));
    });
  });

  test("a name from an imported file counts, and so does a leaf's unmapped output", () => {
    const text = "tree main = Sequence { Beep until Stop }";
    const path = filesWith({ "a.btc": `import "b.btc"\n${text}`, "b.btc": "var until = true" });
    const leaves = new Map([["Beep", { outputs: { until: { type: "bool" } }, tick }]]);
    for (const { entry } of [
      checkFile(disk, path("a.btc"), ROBOT),
      checkFile(disk, "t.btc", { ...ROBOT, leaves }, { text }),
    ]) {
      expect(entry.tree.root.children.map(({ name }) => name)).toEqual(["Beep", "until", "Stop"]);
    }
  });

  test.each([
    ["tree main = TriggeredSequence (hz <- 1) { Stop  Stop }", ["stubbed-parent"]],
    ["tree main = TriggeredSequence { Stop }", ["stubbed-parent"]],
    [xml("<TriggeredSequence><Stop/></TriggeredSequence>"), ["stubbed-parent"]],
    ["tree main = T { bumper  Stop }\ntree T(children all) = TriggeredSequence { all }", []],
  ])("a `TriggeredSequence` is stubbed if it cannot be ours: %j", (text, codes) => {
    const file = text.startsWith("<") ? "t.xml" : "t.btc";
    const { diagnostics } = checkFile(disk, file, ROBOT, { text, stubs: true });
    expect(diagnostics.map(({ code }) => code)).toEqual(codes);
  });

  test("in round brackets and in values the words are still the language's", () => {
    const text = `Sequence { until = 9  sign = sign(-until)  (${GO} until sign(front - until) == sign) }`;
    expect(rig("js", text).sweep("front", [50, 5])).toBe("RS");
  });
});

describe("the forms reach the other tools", () => {
  const TIDY = `const near = 20cm

tree main = Sequence {
    laps = 0
    Drive (left <- map(front, 0, 1m, 0, 80), right <- 50) until front < near
    while (sign(laps - 2) < 0) {
        Wait (ms <- 0.04s)
        laps += 1
    }
    TriggeredSequence {
        bumper
        laps -= 2
        Drive (left <- -50, right <- laps) until front > near
    }
}
`;

  test("fmt", () => {
    const untidy = TIDY.replace(/ ([-+]=) /g, "$1").replace(/ (until|near) /g, "  $1  ");
    expect(formatBtc("t.btc", untidy.replace("while (", "while(").replace("sign", "sign "))).toBe(
      TIDY,
    );
  });

  test("convert, there and back", () => {
    const there = convertFile(disk, "t.btc", ROBOT, { text: TIDY });
    const back = convertFile(disk, "t.xml", ROBOT, { text: there.text }).text;
    expect(there.notes.map(({ message }) => message)).toEqual(["`near` is replaced by its value"]);
    expect(there.text).toContain('<Script code="laps += 1"/>');
    expect(back).toContain(
      "while (sign(laps - 2) < 0) {\n        Wait (ms <- 40)\n        laps += 1\n",
    );
    expect(back).toContain(
      "laps -= 2\n        Drive (left <- -50, right <- laps) until front > 200\n",
    );

    const [original, ...others] = [TIDY, there.text, back].map((text) => {
      const { tick, wheels } = rig("js", text);
      return Array.from({ length: 60 }, (_, n) => [
        tick({ front: n % 20 < 3 ? 500 : 100, bumper: n % 3 === 0 }),
        ...wheels(),
      ]);
    });
    expect(new Set(original.map(String))).toContain("R,-50,-2");
    expect(others).toEqual([original, original]);
  });

  test("a `while` over a leaf comes back too", () => {
    const text = "tree main = while (Beep) {\n    Stop\n}\n";
    const there = convertFile(disk, "t.btc", ROBOT, { text }).text;
    expect(convertFile(disk, "t.xml", ROBOT, { text: there }).text).toBe(text);
  });

  test("YAML is converted to them", () => {
    const text = `behavior_tree:
      type: ReactiveFallback
      children: [{ type: Inverter, children: [type: Beep] }, { type: SuccessIsRunning, children: [type: Stop] }]`;
    expect(convertFile(disk, "t.yaml", ROBOT, { text }).text).toContain("while (Beep) {");
  });

  test.each([
    "n += 1",
    "var n = 0\ntree main = n -= front",
    "tree main = T (n <-> m)\ntree T(inout n) = n += 1",
  ])("%j counts the same as XML", (source) => {
    const text = whole(source);
    const counts = [text, convertFile(disk, "t.btc", ROBOT, { text }).text].map((each) => {
      const { sweep, run } = rig("js", each);
      sweep("front", [1, 1]);
      return Math.abs(run.get(source.includes("<->") ? "m" : "n"));
    });
    expect(counts).toEqual([2, 2]);
  });

  test("convert writes no word that the tree has as a name", () => {
    const main = `<ReactiveSequence>
      <Script code="until := true; sign := true"/>
      <IntCondition code="sign(front) > 0"/>
      <ReactiveFallback><ScriptCondition code="front &lt; 9"/><Drive left="1" right="1"/></ReactiveFallback>
    </ReactiveSequence>`;
    const { text } = convertFile(disk, "t.xml", ROBOT, { text: xml(main) });
    expect(rig("js", text).sweep("front", [50, 5, 0])).toBe("RSF");
  });
});
