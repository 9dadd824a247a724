import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { UserError } from "../../src/base/errors.js";
import { BUILT_INS } from "../../src/compiler/nodes/catalogue.js";
import { DECLARING_WORDS } from "../../src/editing/btc-syntax.js";
import { highlightsOf } from "../../src/editing/highlight.js";
import { applyEdits, difference } from "../../src/editing/text.js";
import { FUNCTIONS } from "../../src/language/btc/operators.js";
import { TOUR } from "../language/support.js";
import { manual, project } from "./support.js";

const inXml = (body: string) => ({
  "main.xml": `<root BTCPP_format="4">\n<BehaviorTree ID="Main">\n${body}\n</BehaviorTree>\n</root>`,
});

describe("problems", () => {
  test("one cause shows at each of its places, in any script", () => {
    const { editing, file, show } = project(
      'tree main = Sequence {\n Log (text <- "🤖", a <- frnt)\n frnt > 1\n}',
    );
    expect(editing.problems(file).map(show)).toEqual(["main.btc:2 frnt", "main.btc:3 frnt"]);
  });

  test("a file that is imported is judged with its importer's declarations", () => {
    const files = {
      "lib/moves.btc": "tree Back = Drive (left <- speed, right <- sped)",
      "main.btc": 'import "lib/moves.btc"\nparam speed = 5\ntree main = Back',
    };
    const { editing, show } = project(files);
    expect(editing.problems("lib/moves.btc").map(show)).toEqual(["lib/moves.btc:1 sped"]);
  });

  test("files that import each other are checked", () => {
    const { editing } = project({
      "a.btc": 'import "b.btc"\ntree A = B',
      "b.btc": 'import "a.btc"\ntree B = Stp',
    });
    expect(editing.problems("a.btc").map(({ code }) => code)).toContain("unknown-node");
  });
});

describe("completion", () => {
  function offered(given) {
    const { editing, file, offset } = project(given);
    return editing.complete(file, offset)?.offers ?? [];
  }
  const labels = (given) => offered(given).map(({ label }) => label);

  test.each([
    [
      "tree main = Sequence {\n  Dr‸",
      ["Drive", "Scan", "front", "if"],
      ["main", "Straight", "tree"],
    ],
    ["tree main = ‸", ["Sequence"], ["param"]],
    ["tree main = Stop\n‸", ["tree", "param", "never"], ["Drive"]],
    [
      "tree A = Sequence {\ntree main = Sequence {\n x = 1\n Drive (left <- ‸",
      ["x", "front", "abs"],
      ["Drive"],
    ],
    [
      "tree A = Sequence { y = 1 }\ntree main = Sequence {\n typo > 1\n 1 < ‸\n}",
      ["now"],
      ["y", "typo"],
    ],
    ["tree main = Sequence {\n front.‸\n}", ["front.age", "front.dead"], []],
    ["const k = 1\nparam p = 2\ntree main = Scan (heading -> ‸)", ["p", "lamp"], ["k", "front"]],
    ["tree T(in ms: int, child body) = Sequence {\n ‸\n}", ["ms", "body"], []],
    ["tree T(in ms: int, ‸) = Stop", ["in", "children"], ["Drive"]],
    ["const k = 1\nparam p = ‸", ["k"], ["front"]],
    ["tree main = go: Forever { n += 1 }\nnever a: ‸", ["running", "n", "tick.ms"], ["Drive"]],
    ["tree main = Wait (ms <- max(1, ‸", ["front"], ["ms"]],
  ])("%j offers %j, and not %j", (text, wanted, unwanted) => {
    expect(labels(text)).toEqual(expect.arrayContaining(wanted));
    expect(labels(text).filter((label) => unwanted.includes(label))).toEqual([]);
  });

  test.each([
    ["tree main = Drive (‸", ["left", "right", "ms"]],
    ["tree main = Drive (left <- abs(1), ‸, ms <- 5)", ["right"]],
    ["tree main = Sequence {\n Drive (‸)\n Wait (ms <- 1)\n}", ["left", "right", "ms"]],
    ['tree main = WaitUntil (status <- "‸") { Stop }', ["failure", "success", "running"]],
    ["var x: ‸", ["int", "bool", "symbol", "ref"]],
    ["tree main = go: Forever { Stop }\nnever a: running(‸", ["go", "Forever", "Stop"]],
    ["whenever a: front < 1 ‸", ["then"]],
    ["tree main = Stop # Dr‸", []],
    ["tree ‸", []],
    [{ "main.btc": 'import "‸"', "lib/a.btc": "" }, ["lib/a.btc"]],
    [inXml('<Drive left="1" ‸/>'), ["right", "ms"]],
    [inXml('<Action ID="Scan" ‸'), ["heading", "range"]],
    [inXml("<!-- <‸ -->"), []],
  ])("%j offers just %j", (text, wanted) => {
    expect(labels(text)).toEqual(wanted);
  });

  test("a node brings the ports that it needs, unless it has some", () => {
    const snippet = (given, name) => offered(given).find(({ label }) => label === name)!.snippet;
    expect(snippet("tree main = ‸", "Drive")).toBe("Drive (left <- ${1:50}, right <- ${2:50})");
    expect(snippet("tree main = Dri‸ (left <- 1)", "Drive")).toBeUndefined();
    expect(snippet(inXml("<Sc‸"), "Scan")).toBe('Scan heading="{${1:heading}}"/>');
  });
});

describe("hover", () => {
  function said(given) {
    const { editing, file, offset } = project(given);
    const { usage, notes } = editing.hover(file, offset)!;
    return [
      usage,
      ...notes.map(({ heading, text }) => (heading ? `${heading}: ${text}` : text)),
    ].join("\n");
  }

  test("the manual describes every built-in node, function and declaration", () => {
    expect([...BUILT_INS.keys()].filter((name) => manual.node(name).length === 0)).toEqual([]);
    expect(
      [...FUNCTIONS, ...DECLARING_WORDS, "running", "tick.ms"].filter(
        (word) => !manual.word(word)?.notes.length,
      ),
    ).toEqual([]);
  });

  test.each([
    ["tree main = Dri‸ve", "Drive (left <- int, right <- int, ms? <- int)\nAsks for these speeds"],
    [
      "tree main = Time‸out",
      "The child runs: Running; once `ms` have passed, halts it and failure",
    ],
    ["tree main = Fin‸ally", "has two children"],
    ["tree main = Parallel (succ‸ess <- 1)", "How many must succeed"],
    ["tree main = fro‸nt < 1", "A reading of the robot, from 0 to"],
    ["tree main = front.ag‸e < 1", "The reading's age"],
    ["tree main = cla‸mp(1, 2, 3) < 1", "clamp(x, low, high)"],
    ["tree main = Stop unt‸il front < 1", "halts it and succeeds"],
    ["param near = 20cm # Too close.\nnever a: front < ne‸ar", "param near = 20cm\nToo close."],
    [
      "# Backs off.\ntree Back(in ms = 5) = Stop\ntree main = Ba‸ck",
      "Back (ms <- any = 5)\nBacks off.",
    ],
    [{ "a.yaml": "behavior_tree:\n  type: St‸op" }, "Asks for zero"],
    ["tree main = Sequence { x = true  x‸ }", "x: bool"],
    [inXml('<Sle‸ep msec="1"/>'), "Sleep (msec <- any)\nRunning, then success"],
  ])("on %j says %j", (text, words) => {
    expect(said(text)).toContain(words);
  });
});

const LIBRARY = `const gap = 10cm
tree Back(in ms: int = gap * 2) = Sequence {
    n += 1
    Drive (left <- -speed, right <- -speed, ms <- ms)
}`;
const MAIN = `import "lib.btc"
param speed = 50 in 0..gap
tree main = Sequence {
    n = 0 # speed
    retreat: Back (ms <- n)
    Log (text <- "speed", speed <- speed)
}
never fast: running(retreat) && running(Back) && motors.left > speed + n`;

function withCursor(file: "main.btc" | "lib.btc", before: string, others = {}) {
  const files = { "main.btc": MAIN, "lib.btc": LIBRARY, ...others };
  return project({ ...files, [file]: files[file].replace(before, `‸${before}`) });
}

describe("names", () => {
  test.each([
    ["main.btc", "Back (", "lib.btc:2 Back"],
    ["main.btc", "ms <- n", "lib.btc:2 ms"],
    ["main.btc", "retreat)", "main.btc:5 retreat"],
    ["main.btc", "n)", "main.btc:4 n"],
    ["main.btc", "lib.btc", "lib.btc:1 "],
    ["lib.btc", "speed", "main.btc:2 speed"],
  ] as const)("in %s, `%s` is defined at %s", (name, text, wanted) => {
    const { editing, file, offset, show } = withCursor(name, text);
    expect(show(editing.definition(file, offset)!)).toBe(wanted);
  });

  test.each([
    ["lib.btc", "gap", ["lib.btc:1", "lib.btc:2", "main.btc:2"]],
    ["lib.btc", "speed", ["lib.btc:4", "lib.btc:4", "main.btc:2", "main.btc:6", "main.btc:8"]],
    ["lib.btc", "Back", ["lib.btc:2", "main.btc:5", "main.btc:8"]],
    ["lib.btc", "ms:", ["lib.btc:2", "lib.btc:4", "main.btc:5"]],
    ["lib.btc", "n +=", ["lib.btc:3"]],
    ["main.btc", "n = 0", ["main.btc:4", "main.btc:5", "main.btc:8"]],
    ["main.btc", "retreat", ["main.btc:5", "main.btc:8"]],
  ] as const)("from %s, `%s` is found and renamed at %j", (name, text, wanted) => {
    const { editing, file, offset, show, edited } = withCursor(name, text);
    const places = (found) => found.map((place) => show(place).split(" ")[0]).sort();
    expect(editing.problems(file)).toEqual([]);
    expect(places(editing.references(file, offset))).toEqual(wanted);
    const edits = editing.rename(file, offset, "fresh");
    expect(places(edits)).toEqual(wanted);
    expect(project(edited(edits)).editing.problems("main.btc")).toEqual([]);
  });

  test("a name that a shared file uses is renamed in every program that has it", () => {
    const other = {
      "other.btc": 'import "lib.btc"\nparam speed = 9\ntree main = Back',
      "apart.btc": "param speed = 1",
    };
    const { editing, file, offset, edited } = withCursor("main.btc", "speed = 50", other);
    const after = edited(editing.rename(file, offset, "pace"));
    expect(after["other.btc"]).toContain("param pace = 9");
    expect(after["apart.btc"]).toBe("param speed = 1");
  });

  test.each([
    ["speed = 50", "n", "`n` is in use already, at main.btc:4."],
    ["speed = 50", "ms", "`ms` is in use already, at main.btc:5."],
    ["n = 0", "Back", "`Back` is in use already"],
    ["speed = 50", "while", "`while` is a keyword."],
    ["speed = 50", "max", "`max` is a function"],
    ["speed = 50", "front", "`front` is one of the robot's"],
    ["speed = 50", "2fast", "`2fast` is not a name"],
    ["Back (", "Drive", "`Drive` is a built-in node."],
    ["Back (", "Scan", "`Scan` is one of the project's leaves."],
    ["retreat:", "Log", "`Log` is in use already"],
    ["Log", "Note", "`Log` is a built-in node."],
    ["motors.left", "x", "`motors.left` is the robot's."],
    ["main =", "x", "must be called `main`"],
  ])("`%s` cannot become `%s`: %s", (text, name, reason) => {
    const { editing, file, offset } = withCursor("main.btc", text);
    expect(() => editing.rename(file, offset, name)).toThrow(reason);
  });

  test.each([
    ["tree main = Sequence { Scan  ‸heading > 1 }", "`Scan` leaves out its port `heading`"],
    ["tree T(in ‸x) = x > 1\ntree main = Sequence { x = 1  T }", "`T` leaves out its port `x`"],
    ["tree main = Stop\nassume ‸tick.ms < 50", "Its name is fixed"],
    ["param ‸x = 1\ntree main = Drive (left <- x +)", "Mend the mistake at main.btc:2"],
    [
      {
        "a.btc": "tree ‸A = Stop",
        "main.xml":
          '<root><include path="a.btc"/><BehaviorTree><SubTree ID="A"/></BehaviorTree></root>',
      },
      "is used at main.xml:1",
    ],
  ])("%j is not renamed in part: %s", (text, reason) => {
    const { editing, file, offset } = project(text);
    expect(() => editing.rename(file, offset, "fresh")).toThrow(reason);
  });

  test("in XML, a subtree and a key lead to where they come from", () => {
    const text = `<root BTCPP_format="4" main_tree_to_execute="A">
<BehaviorTree ID="A"><Sequence><Script code="k := 1"/>
<Wait ms="{k}"/><SubTree ID="B"/></Sequence></BehaviorTree>
<BehaviorTree ID="B"><Stop/></BehaviorTree></root>`;
    const { editing, file, show } = project({ "main.xml": text });
    expect(show(editing.definition(file, text.indexOf("k}"))!)).toBe("main.xml:2 k");
    expect(show(editing.definition(file, text.indexOf('B"/>'))!)).toBe("main.xml:4 B");
  });
});

describe("quick fixes", () => {
  test.each([
    ["tree main = Drvie (left <- 1, right <- 1)", "tree main = Drive (left <- 1, right <- 1)"],
    ["tree main = Selector { Stop }", "tree main = Fallback { Stop }"],
    ["tree mian = Stop", "tree main = Stop"],
    ["tre main = Stop", "tree main = Stop"],
    ["tree main = frnt < 1", "tree main = front < 1"],
    ["tree main = Wait (mss <- 1)", "tree main = Wait (ms <- 1)"],
    ["tree main = Wait (ms = 1)", "tree main = Wait (ms <- 1)"],
    ["tree main = Wait (ms <- abz(1))", "tree main = Wait (ms <- abs(1))"],
    ["tree main = Scan (heading <- h)", "tree main = Scan (heading -> h)"],
    ["tree main = Drive (left <- 1)", "tree main = Drive (left <- 1, right <- 50)"],
    ["tree main = if (now = 1) { Stop }", "tree main = if (now == 1) { Stop }"],
    ["tree main = Sequence { Stop; }", "tree main = Sequence { Stop }"],
    ["tree main = Sequence { Stop,Stop }", "tree main = Sequence { Stop Stop }"],
    ["tree main = Wait (ms ← 1)", "tree main = Wait (ms <- 1)"],
    ["tree main = Log (text <- “hi”)", 'tree main = Log (text <- "hi")'],
    ["tree main = Stop // now", "tree main = Stop # now"],
    ["tree main = Wait (ms <- 2.000)", "tree main = Wait (ms <- 2)"],
    ["# Runs.\ntree main = quota > 1", "var quota\n\n# Runs.\ntree main = quota > 1"],
    [
      "tree main = go: Forever { Stop }\nnever a: running(goo)",
      "tree main = go: Forever { Stop }\nnever a: running(go)",
    ],
    [
      "tree main = Forever {\n    Stop # a\n    Stop\n}",
      "tree main = Forever {\n    Sequence {\n        Stop # a\n        Stop\n    }\n}",
    ],
    [
      "tree main = Fallback { front < 9  Drive (left <- 1, right <- 1) }",
      "tree main = ReactiveFallback { front < 9  Drive (left <- 1, right <- 1) }",
    ],
    [inXml("<Sequnce><Stop/></Sequnce>"), inXml("<Sequence><Stop/></Sequence>")["main.xml"]],
    [inXml('<Action ID="Stpo"/>'), inXml('<Action ID="Stop"/>')["main.xml"]],
    [inXml('<Wait ms="{frnt}"/>'), inXml('<Wait ms="{front}"/>')["main.xml"]],
    [inXml("<Sleep/>"), inXml('<Sleep msec="1000"/>')["main.xml"]],
    [{ "main.yaml": "behavior_tree:\n  type: Stpo" }, "behavior_tree:\n  type: Stop"],
  ])("%j is mended", (text, wanted) => {
    const { editing, file, edited } = project(text);
    const [fix] = editing.problems(file).flatMap((problem) => problem.fixes());
    const after = edited(fix.edits);
    expect(after[file]).toBe(wanted);
    expect(
      project(after)
        .editing.problems(file)
        .filter(({ severity }) => severity === "error"),
    ).toEqual([]);
  });
});

test("a word is coloured as a keyword only where it is one", () => {
  const text = "never a: running(b)\ntree main = go: Hysteresis (until <- 1) until never # c";
  const looks = highlightsOf("a.btc", text).filter(({ look }) => look !== "sign");
  expect(looks.map(({ from, to, look }) => `${text.slice(from, to)}=${look}`).join(" ")).toBe(
    "never=keyword a=label running=function tree=keyword main=node go=label Hysteresis=node until=port 1=number until=keyword # c=comment",
  );
});

test("a file may start with a comment of another language", () => {
  expect(highlightsOf("a.btc", "/* a */ b:").map(({ look }) => look)).toEqual(["comment", "sign"]);
});

test("an edit parts no character", () => {
  expect(difference("a😀b", "a😁b")).toEqual({ from: 1, to: 3, insert: "😁" });
  const text = fc.string({ unit: fc.constantFrom("a", "b", "😀", "😁", "🈀") });
  fc.assert(
    fc.property(
      text,
      text,
      (before, after) => applyEdits(before, [difference(before, after)]) === after,
    ),
    { seed: 1 },
  );
});

const XML_TOUR = inXml(
  '<Sequence name="a"><!-- b -->\n<Script code="k := 1 &lt; 2"/><Drive left="{k}" right=""/></Sequence>',
)["main.xml"];

test.each([
  ["main.btc", `${TOUR}\nwhenever w: front < near then running(avoid) within 1s`],
  ["main.xml", XML_TOUR],
])("no service fails on %s with a piece cut out", (name, whole) => {
  const cut = fc.tuple(fc.nat(whole.length), fc.oneof(fc.nat(12), fc.constant(Infinity)));
  fc.assert(
    fc.property(cut, ([offset, length]) => {
      const text = whole.slice(0, offset) + whole.slice(offset + length);
      const { editing } = project({ [name]: text });
      const ranges = [
        ...editing
          .problems(name)
          .flatMap((problem) => [problem, ...problem.fixes().flatMap(({ edits }) => edits)]),
        ...highlightsOf(name, text),
        ...editing.references(name, offset),
        ...[
          editing.complete(name, offset),
          editing.hover(name, offset),
          editing.definition(name, offset),
        ],
      ];
      for (const offer of editing.complete(name, offset)?.offers.slice(0, 20) ?? [])
        offer.describe?.();
      try {
        ranges.push(...editing.rename(name, offset, "fresh"));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
      }
      return ranges.every(
        (range) => !range || (0 <= range.from && range.from <= range.to && range.to <= text.length),
      );
    }),
    { seed: 18, numRuns: 150 },
  );
});
