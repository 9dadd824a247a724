import { expect, test } from "vitest";
import { convertFile } from "../../src/compiler/convert/convert.js";
import { formatBtc } from "../../src/language/btc/format.js";
import { disk } from "../../src/node/disk.js";
import { fixtureCases } from "../conformance/cases.js";
import { filesWith } from "../language/support.js";
import { RANDOM_ROBOT } from "../support/random-tree.js";
import { xml } from "./support.js";

const ROBOT = { ...RANDOM_ROBOT, leaves: new Map() };
const convert = (file, text, options = {}) =>
  convertFile(disk, file, ROBOT, { text, stubs: true, ...options }).text;

test("each comment goes to XML and back beside what it is about", () => {
  const text = `# A heading,
# in two lines.

# Before the tree.
tree main = Sequence { # its root
    # Before a short form.
    Drive (left <- 1, right <- 1) until front < 9 # beside it
    # A section.

    while (front < 5) { # a loop
        Stop
        # Stop again?
    }
    if (front > 9) {
        # First branch.
        Stop
    } else {
        Turn # second branch
    }
}

# Before a subtree.
tree Turn = Stop

# The end.
`;
  const asXml = convert("t.btc", text);
  expect(asXml).toContain(`?>
<!-- A heading,
     in two lines. -->
<root BTCPP_format="4" main_tree_to_execute="main">
    <!-- Before the tree. -->
    <BehaviorTree ID="main"> <!-- its root -->
        <Sequence>
            <!-- Before a short form. -->
            <ReactiveFallback> <!-- beside it -->
`);
  expect(convert("t.xml", asXml)).toBe(text);
});

test("a comment on what gets no line in XML says what it is about", () => {
  const text = `param gain = 12 # percent
# Nearer is too near.
const near = 20cm
node Beep {
    in hz: int # pitch
}
tree main = Sequence { T (ms <- near)  Beep (hz <- gain) }
tree T(
    in ms # how long
) = Log (ms <- ms)`;
  expect(convert("t.btc", text).match(/<!--.*/g)).toEqual([
    "<!-- gain: percent -->",
    "<!-- near: Nearer is too near. -->",
    "<!-- Beep.hz: pitch -->",
    "<!-- ms: how long -->",
  ]);
});

test("XML's comments may span lines, share one, or stand in the model", () => {
  const text = `<!DOCTYPE root><root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <!--
      Drive, then
        beep.
    -->
    <Sequence>
      <Log text="&lt;!-- text -->"/><!--between--><Beep hz="1" _skipIf="front > 1"/>
      <!-- <Stop/> -->
    </Sequence>
  </BehaviorTree>
  <TreeNodesModel>
    <!-- Sounds the buzzer. -->
    <Action ID="Beep">
      <input_port name="hz"/> <!-- pitch -->
    </Action>
  </TreeNodesModel>
</root>`;
  const expected = `# Sounds the buzzer.
node Beep {
    in hz # pitch
}

# Drive, then
#   beep.
tree main = Sequence {
    Log (text <- "<!-- text -->")
    # between
    if (int(front) > 1) {
        Skip
    } else {
        Beep (hz <- 1)
    }
    # <Stop/>
}
`;
  expect(convert("t.xml", text)).toBe(expected);
  expect(convert("t.xml", `\uFEFF${text.replaceAll("\n", "\r\n")}`)).toBe(expected);
});

test("YAML's comments reach both forms, and a # in text is none", () => {
  const text = `# A heading.
behavior_tree:
  type: Sequence
  children:
    # Say so.
    - type: Log
      ports: { text: "a # b" } # on its ports
    - type: Stop # and stop
`;
  expect(convert("t.yaml", text)).toBe(`# A heading.
tree main = Sequence {
    # Say so.
    Log (text <- "a # b") # on its ports
    Stop # and stop
}
`);
  expect(convert("t.yaml", text, { to: "xml" })).toContain("<Stop/> <!-- and stop -->");
});

test("an imported file's comments come too", () => {
  const path = filesWith({
    "a.btc": 'import "b.xml"\ntree main = B # from a',
    "b.xml":
      '<root BTCPP_format="4"><BehaviorTree ID="B"><!-- from b --><Stop/></BehaviorTree></root>',
  });
  expect(convertFile(disk, path("a.btc"), ROBOT).text).toMatch(
    /"main"> <!-- from a -->[^]*<!-- from b -->\n +<Stop\/>/,
  );
});

test("a comment stays a comment", () => {
  const asXml = convert("t.btc", "tree main = Stop # ---> <Drive/> \x07 -");
  expect(asXml).toContain("<!-- - - -> <Drive/> \uFFFD - -->");
  const asBtc = convert("t.xml", xml("<!-- a\ntree main = Drive\r} --><Stop/>"));
  expect(asBtc).toBe("# a\n# tree main = Drive\n# }\ntree main = Stop\n");
});

test.each([
  ["btc", "t.btc", (n) => `# c${n}`, / *<!--.*?-->/gs],
  ["btcpp", "t.xml", (n) => `<!-- c${n} -->`, / *#.*/g],
])("with comments on every line of the %s cases, each is kept once", (peer, file, note, signs) => {
  const code = (text) => text.replace(signs, "").split("\n").filter(Boolean);
  for (const { source } of fixtureCases(peer).slice(0, 30)) {
    const lines = source.replace(/></g, ">\n<").replace(/\{ /g, "{\n").split("\n");
    const noted = lines.map(
      (line, n) => `${" ".repeat(n % 7)}${note(2 * n)}\n${line} ${note(2 * n + 1)}`,
    );
    const converted = convert(file, noted.join("\n"));
    const numbers = [...converted.matchAll(/[ #]c(\d+)\b/g)].map(([, n]) => Number(n));
    expect(numbers.sort((a, b) => a - b)).toEqual([...Array(2 * lines.length).keys()]);
    expect(code(converted)).toEqual(code(convert(file, source)));
    if (file === "t.xml") expect(formatBtc("t.btc", converted)).toBe(converted);
  }
});

test("the comments of the trees that a chosen one does not use are left out with them", () => {
  const trees = ["A", "B", "C"].map(
    (name) => `# about ${name}\ntree ${name} = Sequence {\n    # in ${name}\n    Stop\n}\n`,
  );
  const btc = `# heading\n\n${trees.join("\n")}`;
  const written = [
    convert("t.btc", btc, { tree: "B" }),
    convert("t.xml", convert("t.btc", btc), { tree: "B" }),
  ];
  for (const text of written) {
    expect(text.match(/heading|(?:about|in) [ABC]/g)).toEqual(["heading", "about B", "in B"]);
  }
});
