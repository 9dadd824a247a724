import { describe, expect, test } from "vitest";
import { checkFile } from "../../src/compiler/check.js";
import { convertFile } from "../../src/compiler/convert/convert.js";
import { SUCCESS, int, ref, symbol } from "../../src/index.js";
import { disk } from "../../src/node/disk.js";
import { brief, filesWith } from "../language/support.js";
import { RANDOM_ROBOT } from "../support/random-tree.js";
import { rig } from "../support/tree-rig.js";
import { version3, xml } from "./support.js";

const ROBOT = { ...RANDOM_ROBOT, leaves: new Map() };
const said = (text, stubs = false) =>
  checkFile(disk, "t.xml", ROBOT, { text, stubs }).diagnostics.map(brief);
const only = (pattern) => [expect.stringMatching(pattern)];

const all = (...nodes) => `<Sequence>${nodes.join("")}</Sequence>`;
const script = (code) => `<Script code="${code}"/>`;
const call = (id, ports = "") => `<SubTree ID="${id}" ${ports}/>`;
const drive = (speed) => `<Drive left="${speed}" right="${speed}"/>`;
const model = (entry) => `<TreeNodesModel>${entry}</TreeNodesModel>`;

/** What `Note` is given in ten ticks, or until the tree ends. */
function notesOf(text, leaves) {
  const notes = [];
  const Note = { inputs: { n: int(-1), word: symbol("none"), any: ref(null) } };
  const tick = ({ inputs: { n, word, any } }) => {
    notes.push(any ?? (n === -1 ? word : n));
    return SUCCESS;
  };
  const run = rig("js", text, { leaves: { Note: { ...Note, tick }, ...leaves } });
  for (let ticks = 0; ticks < 10 && run.tick() === "R"; ticks++);
  return { notes, warnings: run.compiled.warnings, shape: run.compiled.shape };
}

/** The same, of a tree that has no warnings and does the same once it is converted to `.btc`. */
function notes(text, leaves = {}) {
  const { notes, warnings, shape } = notesOf(text, leaves);
  expect(warnings).toEqual([]);
  const converted = convertFile(disk, "t.xml", shape, { text }).text;
  expect(notesOf(converted, leaves).notes).toEqual(notes);
  return notes;
}

describe("an output without braces", () => {
  const thirty = (key) => `<RandomInt min="30" max="30" value="${key}"/>`;
  const main = all(thirty("speed"), '<Note n="{speed}"/>');

  test("names a key in version 3, and in a file that gives no version", () => {
    expect(notes(version3(main))).toEqual([30]);
    expect(notes(xml(main).replace(' BTCPP_format="4"', ""))).toEqual([30]);
  });

  test("is refused in version 4", () => {
    expect(said(xml(all(thirty("speed"), drive("{speed}"))))).toEqual(only(/with the braces/));
  });

  test("works on a leaf, whose input of the same text stays text", () => {
    const Find = {
      outputs: { to: int() },
      tick: ({ outputs }) => (outputs.to(7), SUCCESS),
    };
    const text = version3(all('<Find to="goal"/>', '<Note word="goal"/>', '<Note n="{goal}"/>'));
    expect(notes(text, { Find })).toEqual(["goal", 7]);
  });

  test.each([
    ['<SubTree ID="Pick" out="speed"/>', "out"],
    ['<SubTree ID="Pick" __shared_blackboard="true"/>', "speed"],
    ['<SubTreePlus ID="Pick" __autoremap="true"/>', "speed"],
  ])("reaches the caller of %s", (use, key) => {
    expect(notes(version3(all(use, '<Note n="{speed}"/>'), { Pick: thirty(key) }))).toEqual([30]);
  });

  test("counts as a write on a node that is only modelled, or unknown", () => {
    const text = all('<Find to="goal"/>', drive("{goal}"));
    const find = model('<Action ID="Find"><output_port name="to"/></Action>');
    expect(said(version3(text, {}, find), true)).toEqual([]);
    expect(said(version3(text), true)).toEqual([]);
    expect(said(xml(text), true)).toEqual(only(/`goal` is read but never written/));
  });

  test("cannot write a sensor", () => {
    expect(said(version3(thirty("front")))).toEqual(only(/`front` is a reading/));
  });
});

describe("an empty attribute is a port left out", () => {
  test.each([
    ["a leaf", '<Note n="" word="" any="" gone=""/>'],
    ["a built-in node", '<ForceSuccess><Log text="a" n=""/></ForceSuccess><Note/>'],
    ["an output", '<RandomInt min="1" max="2" value=""/><Note/>'],
    ["a control", '<Parallel success_count="" failure_count=""><Note/></Parallel>'],
    ["a decorator", '<RunOnce then_skip="" _skipIf="" name=""><Note/></RunOnce>'],
    ["a loop", '<LoopInt queue="1" value="" if_empty=""><Note/></LoopInt>'],
    ["a subtree", call("Plain", '_autoremap="" unused=""')],
    ["a subtree's output", call("Counting", 'count=""')],
  ])("on %s", (_, main) => {
    const subtrees = { Plain: "<Note/>", Counting: all(script("count := 1"), "<Note/>") };
    expect(notes(xml(all(main), subtrees))).toEqual(["none"]);
  });

  test("so it is not drawn", () => {
    const text = xml('<Drive left="1" right="2" ms=""/>');
    const { root } = checkFile(disk, "t.xml", ROBOT, { text }).entry.tree;
    expect(root.ports).toBe("left <- 1, right <- 2");
  });

  test("so a subtree has its default, or the key that `_autoremap` shares", () => {
    const S = '<Note n="{n}"/>';
    const fallback = model('<SubTree ID="S"><input_port name="n" default="5"/></SubTree>');
    expect(notes(xml(call("S", 'n=""'), { S }, fallback))).toEqual([5]);
    const sharing = all(script("n := 6"), call("S", 'n="" _autoremap="true"'));
    expect(notes(xml(sharing, { S }))).toEqual([6]);
  });

  test("but is the empty text where text must be given", () => {
    const S = '<Note word="{w}"/>';
    const stored = all('<SetBlackboard output_key="w" value=""/>', S);
    expect(notes(xml(all(stored, call("S", 'w=""')), { S }))).toEqual(["", ""]);
  });

  test("so empty text from `.btc` is converted to something else", () => {
    const text =
      'tree main = Sequence { Note (word <- "") S (w <- "") }\ntree S(in w = "x") = Note (word <- w)';
    const { notes, shape } = notesOf(text, {});
    expect(notes).toEqual(["", ""]);
    expect(notesOf(convertFile(disk, "t.btc", shape, { text }).text, {}).notes).toEqual(notes);
  });

  test.each([
    [xml('<Sleep msec=""/>'), /`Sleep` needs `msec`/],
    [xml('<Script code=""/>'), /`Script` needs `code`/],
    [xml('<Drive left="" right="1"/>'), /`Drive` needs its `left` port/],
    [xml('<SetBlackboard output_key="" value="1"/>'), /`output_key` is left empty, so no key/],
    [xml(call("S", 'v=""'), { S: drive("{v}") }), /^2:.* `S` reads `v`, which is left empty/],
    [version3(call("S", 'v=""'), { S: drive("{v}") }), /^2:.* `S` reads `v`, which is left empty/],
    [
      xml(call("S", 'n=""'), { S: '<Parallel success_count="{n}"><Stop/></Parallel>' }),
      /`S` reads `n`, which is left empty/,
    ],
  ])("and one that is needed is named (%#)", (text, expected) => {
    expect(said(text)).toEqual(only(expected));
  });
});

describe("a constant passes through a subtree's port", () => {
  const LOOP = '<LoopInt queue="{c}" value="{item}"><Note n="{item}"/></LoopInt>';

  test.each([
    ["a queue", LOOP, ["1;2", "3"], [1, 2, 3]],
    ["ports of two types", '<Note n="{c}"/><Note word="{c}"/>', ["1", "2"], [1, "1", 2, "2"]],
    [
      "a status",
      '<Fallback><Precondition if="bumper" else="{c}"><Stop/></Precondition><Note/></Fallback>',
      ["SUCCESS", "FAILURE"],
      ["none"],
    ],
    ["a decimal sum", `${script("n := c * 2")}<Note n="{n}"/>`, ["1.5", "2"], [3, 4]],
    ["joined text", `${script("w := 'go ' .. c")}<Note word="{w}"/>`, ["up"], ["go up"]],
    ["a script", '<Script code="{c}"/><Note n="{n}"/>', ["n := 4"], [4]],
    [
      "a setting",
      '<Parallel success_count="{c}"><Note n="1"/><Note n="2"/></Parallel>',
      ["1"],
      [1],
    ],
  ])("to %s", (_, body, constants, expected) => {
    const main = all(...constants.map((each) => call("S", `c="${each}"`)));
    expect(notes(xml(main, { S: all(body) }))).toEqual(expected);
  });

  test("through several levels, from a default, and in version 3", () => {
    const subtrees = { A: call("B", 'c="{a}"'), B: call("S", '_autoremap="true"'), S: LOOP };
    const fallback = model('<SubTree ID="A"><input_port name="a" default="8;9"/></SubTree>');
    const main = all(call("A", 'a="7"'), call("A"));
    expect(notes(xml(main, subtrees, fallback))).toEqual([7, 8, 9]);

    const old = { A: call("S", 'c="a"'), S: all('<Note n="{c}"/><Note word="{c}"/>') };
    expect(notes(version3('<SubTreePlus ID="A" a="1"/>', old))).toEqual([1, "1"]);
  });

  test("while a key that the subtree changes stays a key", () => {
    const S = all(LOOP, script("count += 1"), '<Note n="{count}"/>');
    expect(notes(xml(call("S", 'c="1" count="10"'), { S }))).toEqual([1, 11]);
    const changed = all('<SetBlackboard output_key="c" value="3;4"/>', LOOP);
    const text = xml(call("S", 'c="1;2"'), { S: changed });
    expect(said(text, true)).toEqual(only(/queue cannot come from a key that changes/));
  });

  test("and a key that cannot be one is the only thing blamed", () => {
    const main = all(script("list := '1;2'"), call("S", 'c="{list}"'));
    const text = xml(main, { S: '<LoopInt queue="{c}"><Stop/></LoopInt>' });
    expect(said(text)).toEqual(only(/queue cannot come from a key that changes/));
  });

  test("but not into a node's name", () => {
    const text = xml(call("S", 'c="1"'), {
      S: '<LoopInt name="{c}" queue="{c}"><Stop/></LoopInt>',
    });
    expect(checkFile(disk, "t.xml", ROBOT, { text }).entry.tree.root.children[0].label).toBe("{c}");
  });

  describe("until the copies pass a limit, which is then named", () => {
    const loop = (body = "<Stop/>") => `<LoopInt queue="{c}">${body}</LoopInt>`;
    const calls = (count, items) =>
      all(...Array.from({ length: count }, (_, n) => call("S", `c="${`${n};`.repeat(items)}"`)));
    const doubling = Array.from({ length: 8 }, (_, n) => [
      `T${n}`,
      all(...["a", "b"].map((each) => call(`T${n + 1}`, `k${n}="${each}" _autoremap="true"`))),
    ]);
    const long = "x".repeat(20_000);

    test.each([
      ["long queues", xml(calls(30, 200), { S: loop() }), /4096 nodes/],
      ["a long tree", xml(calls(100, 1), { S: loop(script(`a := '${long}'`)) }), /characters/],
      [
        "a long constant",
        xml(call("T0", `c="1" d="${long}"`), { ...Object.fromEntries(doubling), T8: loop() }),
        /characters/,
      ],
    ])("of %s", (_, text, expected) => {
      expect(said(text)).toEqual(only(expected));
    });
  });

  test("and a wrong one is blamed where it is written", () => {
    expect(said(xml(call("S", 'c="1;x"'), { S: LOOP }), true)).toEqual(only(/^2:20 `x` is not/));
  });
});

describe("enums", () => {
  const SWITCH =
    '<Switch2 variable="{mode}" case_1="SLOW" case_2="FAST"><Note n="1"/><Note n="2"/><Note n="3"/></Switch2>';

  test("stand for themselves, in scripts, switches and subtrees", () => {
    const S = '<Note n="4" _skipIf="mode != FAST"/>';
    const main = all(
      ...["FAST", "SLOW", "Off"].flatMap((mode) => [script(`mode:=${mode}`), SWITCH]),
      '<Note word="{mode}"/>',
      call("S", '_autoremap="true"'),
      call("S", 'mode="FAST"'),
    );
    expect(notes(xml(main, { S }))).toEqual([2, 1, 3, "Off", 4]);
  });

  test("that are needed as numbers get a hint that mends the tree", () => {
    const main = all(
      script("mode := FAST"),
      SWITCH.replaceAll("Note n", "Sleep msec"),
      call("S", 'mode="SLOW"'),
      call("S", '_autoremap="true"'),
      '<Drive left="{mode}" right="SLOW"/>',
    );
    const subtrees = { S: '<Sleep msec="1" _skipIf="mode &lt; FAST"/>' };
    const hints = said(xml(main, subtrees)).map((each) => /`const (\w+) = /.exec(each)?.[1]);
    expect(hints.toSorted()).toEqual(["FAST", "SLOW"]);

    const path = filesWith({ "modes.btc": "const SLOW = 20\nconst FAST = 80" });
    const run = rig("js", xml(main, subtrees, `<include path="${path("modes.btc")}"/>`));
    expect(run.compiled.warnings).toEqual([]);
    run.ticks(4);
    expect(run.wheels()).toEqual([80, 20]);
  });

  test.each([
    [script("seen := Front"), /unknown variable `Front` Did you mean `front`/],
    ['<Stop _skipIf="Ready"/>', /unknown variable `Ready`/],
    ['<Stop _skipIf="Mode == FAST"/>', /unknown variable `Mode` Set it in a `Script`/],
    [`<Stop _skipIf="'a' != Mode"/>`, /unknown variable `Mode` Set it in a `Script`/],
    [all(script("Goal := DOCK"), '<Stop _skipIf="Gaol == DOCK"/>'), /`Gaol` Did you mean `Goal`/],
    [script("mode := fast"), /unknown variable `fast`/],
    [all(script("a := Goal"), '<Log text="at" goal="{Goal}"/>'), /unknown variable `Goal`/],
  ])("are not guessed in %s", (main, expected) => {
    expect(said(xml(main))).toEqual(only(expected));
  });

  const choose = (first, second, key = "mode") =>
    `<Switch2 variable="{${key}}" case_1="${first}" case_2="${second}"><Stop/><Stop/><Stop/></Switch2>`;
  const unless = (condition) => `<Stop _skipIf="${condition}"/>`;

  test.each([
    [script("mode := FAST") + choose("SLOW", "FSAT"), "FSAT", "FAST"],
    [script("mode := FASD") + choose("SLOW", "FAST"), "FAST", "FASD"],
    [script("mode := FAST") + choose("SLOW", "fast"), "fast", "FAST"],
    [script("mode := FAST") + choose("SLOW", "FAST") + unless("FST != mode"), "FST", "FAST"],
    [script("a := bumper ? SLOW : FAST; b := a") + unless("b == FSAT"), "FSAT", "FAST"],
    [call("S", 'mode="FSAT"'), "FAST", "FSAT"],
  ])("that are misspelt get a warning (%#)", (main, wrong, right) => {
    const expected = new RegExp(`ever set to \`${wrong}\`.* Did you mean \`${right}\``);
    const subtrees = { S: choose("SLOW", "FAST") };
    expect(said(xml(all(main), main.includes("SubTree") ? subtrees : {}))).toEqual(only(expected));
  });

  test.each([
    ["a case that is not used yet", script("mode := ON") + choose("OFF", "ON")],
    ["one of a series", script("mode := GEAR1") + choose("GEAR1", "GEAR12")],
    ["a key that the program may set", script("@mode := FAST") + choose("A", "LAST", "@mode")],
    [
      "a copy of a key that a leaf sets",
      `<Get to="{a}"/>${script("mode := FAST; mode := a")}${choose("A", "LAST")}`,
    ],
  ])("are not doubted in %s", (_, main) => {
    expect(said(xml(all(main)), true)).toEqual([]);
  });
});

describe("a broken chain of `_autoremap` is blamed on the call that drops the key", () => {
  const SHARE = '_autoremap="true"';
  /** `Main` on line 2 calls `A` on line 4, which calls `B` on line 5, which calls `C`. */
  const chain = (links, [before, after], C) =>
    xml(all(before, call("A", links[0]), after), {
      A: call("B", links[1]),
      B: call("C", links[2]),
      C,
    });
  const LEVELS = [
    [0, 2, "A"],
    [1, 4, "B"],
    [2, 5, "C"],
  ] as const;
  const dropping = (level) => [SHARE, SHARE, SHARE].with(level, "");

  test.each(LEVELS)("on the way down, at level %i", (level, line, tree) => {
    const down = (links) => chain(links, [script("speed := 50"), ""], drive("{speed}"));
    const message = new RegExp(
      `^${line}:\\d+ \`speed\` is set outside \`${tree}\`.* not passed in`,
    );
    expect(said(down(dropping(level)))).toEqual(only(message));

    const mended = rig("js", down(dropping(level).with(level, 'speed="{speed}"')));
    mended.tick();
    expect([mended.compiled.warnings, mended.wheels()]).toEqual([[], [50, 50]]);
  });

  test.each(LEVELS)("on the way up, at level %i", (level, line, tree) => {
    const text = chain(dropping(level), ["", drive("{speed}")], script("speed := 50"));
    const message = new RegExp(
      `^${line}:\\d+ \`speed\` is set inside \`${tree}\`.* not passed out`,
    );
    expect(said(text)).toEqual(only(message));
  });

  test.each(['speed="50"', 'speed="{fast}"'])("and not on the %s above it", (given) => {
    const text = chain([given, "", SHARE], [script("fast := 50"), ""], drive("{speed}"));
    expect(said(text)).toEqual(only(/^4:\d+ `speed` is set outside `B`/));
  });

  test("unless nothing sets it at all", () => {
    const text = chain([SHARE, SHARE, SHARE], ["", ""], drive("{speed}"));
    expect(said(text)).toEqual(only(/^6:\d+ `speed` is read but never written/));
  });
});

test("another robot's `1.0` is no mistaken whole number", () => {
  const spin = model('<Action ID="Spin"><input_port name="rad" type="double"/></Action>');
  expect(said(xml(all('<Rate hz="1.0"/>', '<Spin rad="2.0"/>'), {}, spin), true)).toEqual([]);
});
