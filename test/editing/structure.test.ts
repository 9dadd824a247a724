import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compileFile } from "../../src/compiler/compile.js";
import { btcGrammar } from "../../src/editing/structure/btc.js";
import { editTree, type TreeEdit } from "../../src/editing/structure/edits.js";
import { itemsIn } from "../../src/editing/structure/outline.js";
import { numbersOf } from "../../src/editing/structure/running.js";
import { xmlGrammar } from "../../src/editing/structure/xml.js";
import { applyEdits } from "../../src/editing/text.js";
import { writtenComments } from "../../src/language/comments.js";
import { meaning, readCleanly } from "../language/support.js";
import { inMemory, project, shape } from "./support.js";

const BTC = btcGrammar("a.btc", () => true);
const XML = xmlGrammar("a.xml");

/** What a tree should be, kept apart from any text. */
interface Node {
  name: string;
  label?: string;
  ports: Record<string, string>;
  children: Node[];
}

/** `choose(n)` picks the layout. With one that always gives 0, the text is plain. */
function writer(choose: (count: number) => number) {
  let count = 0;
  const pick = <T>(...choices: T[]): T => choices[choose(choices.length)];
  const hash = () => `# c${count++} { ) "🤖\n`;
  const remark = () => `<!-- c${count++} <Stop/>${pick("", "\n  more")} -->`;

  function btc({ name, label, ports, children }: Node, margin: string): string {
    const gap = () => pick(" ", " ", ` ${hash()}${margin}`);
    const list = Object.entries(ports).map(([port, value]) => `${port} <-${gap()}${value}`);
    const inner = margin + pick("    ", "\t");
    const breaks = (to: string) =>
      pick(`\n${to}`, " ", `\n\n${to}`, ` ${hash()}${to}`, `\n${to}${hash()}${to}`);
    const body = children.map((child) => breaks(inner) + btc(child, inner)).join("");
    return (
      (label ? `"${label}":${gap()}` : "") +
      name +
      (list.length > 0
        ? ` (${list.reduce((all, port) => `${all}${pick(",", "")}${all.endsWith('lines"') ? " " : gap()}${port}`)})`
        : pick("", " ()")) +
      (children.length > 0 || pick(false, true) ? `${gap()}{${body}${breaks(margin)}}` : "")
    );
  }

  function xml({ name, label, ports, children }: Node, margin: string): string {
    const quoted = (value: string) => pick(`"${value.replaceAll('"', "&quot;")}"`, `'${value}'`);
    const all = Object.entries({ ...(label && { name: label }), ...ports });
    const attributes = all
      .map(([port, value]) => `${pick(" ", `\n${margin}`)}${port}=${quoted(value)}`)
      .join("");
    const inner = margin + pick("  ", "\t");
    const breaks = (to: string) =>
      pick(`\n${to}`, "", remark(), ` ${remark()}\n${to}`, `\n${to}${remark()}\n${to}`);
    const body = children.map((child) => breaks(inner) + xml(child, inner)).join("");
    const [tag, id] = pick(
      [name, ""],
      name === "Sequence" ? [name, ""] : ["Action", ` ID="${name}"`],
    );
    const isOpen = children.length > 0 || pick(false, true);
    return `<${tag}${id}${attributes}${pick("", " ")}${isOpen ? `>${body}${breaks(margin)}</${tag}>` : "/>"}`;
  }

  return {
    "a.btc": (root: Node) => `tree main = ${btc(root, "")}${pick("", "\n", ` ${hash()}`)}`,
    "a.xml": (root: Node) =>
      `<root BTCPP_format="4"><BehaviorTree ID="main">${xml(root, "")}</BehaviorTree></root>`,
  };
}

const PORTS = ["a", "b", "c"];
const VALUES = ["1", "x", "-2", "x < 2", '"#{}"', '"two\n  lines"'];

const node: fc.Arbitrary<Node> = fc.letrec<{ node: Node }>((tie) => ({
  node: fc.record({
    name: fc.constantFrom("Alpha", "Beta", "Gamma"),
    label: fc.constantFrom(undefined, undefined, "go home"),
    ports: fc.dictionary(fc.constantFrom(...PORTS), fc.constantFrom(...VALUES), { maxKeys: 3 }),
    children: fc.oneof(
      { maxDepth: 3 },
      fc.constant([]),
      fc.array(tie("node"), { maxLength: 3 }),
      fc.array(tie("node"), { minLength: 2, maxLength: 3 }),
    ),
  }),
})).node;

function placesIn(
  node: Node,
  path = [0, 0],
  parent?: Node,
): { node: Node; path: number[]; parent?: Node }[] {
  return [
    { node, path, parent },
    ...node.children.flatMap((child, index) => placesIn(child, [...path, index], node)),
  ];
}

/** Chooses an edit, and makes it in the model. It gives the node that the edit should leave selected. */
function editModel(
  top: Node,
  isXml: boolean,
  choose: (count: number) => number,
): [TreeEdit, Node?] {
  const places = placesIn(top.children[0], [0, 0], top);
  const { node, path, parent } = places[choose(places.length)];
  const siblings = parent!.children;
  const fresh: Node = { name: "Delta", ports: {}, children: [] };
  const template = isXml
    ? { opening: "<Delta>", closing: "</Delta>" }
    : { opening: "Delta {", closing: "}" };
  const kind = choose(8);
  if (kind <= 1 && parent !== top) {
    const targets = places.filter(
      (place) => !placesIn(node).some((inner) => inner.node === place.node),
    );
    const target = targets[choose(targets.length)];
    const index = choose(target.node.children.length + 1);
    target.node.children.splice(index, 0, fresh);
    siblings.splice(siblings.indexOf(node), 1);
    return [
      { kind: "move", path, gap: { parent: target.path, index } },
      Object.assign(fresh, node),
    ];
  }
  if (kind === 2 && parent !== top) {
    siblings.splice(siblings.indexOf(node), 1);
    return [{ kind: "delete", path }];
  }
  if (kind === 3) {
    siblings[siblings.indexOf(node)] = Object.assign(fresh, { children: [node] });
    return [{ kind: "wrap", path, template }, fresh];
  }
  const name = PORTS[choose(PORTS.length)];
  if (kind === 4) {
    node.ports[name] = VALUES[choose(VALUES.length - 1)];
    return [{ kind: "set-port", path, port: { name, value: node.ports[name] } }, node];
  }
  if (kind === 5) {
    delete node.ports[name];
    return [{ kind: "remove-port", path, name }, node];
  }
  if (kind === 6) {
    node.label = ["", "plain", "two words"][choose(3)];
    return [{ kind: "set-label", path, label: node.label }, node];
  }
  const index = choose(node.children.length + 1);
  node.children.splice(index, 0, fresh);
  return [{ kind: "add", gap: { parent: path, index }, template }, fresh];
}

test.each([
  ["a.btc", BTC],
  ["a.xml", XML],
] as const)("in %s, edits give the intended tree and keep every comment", (file, grammar) => {
  const commentsOf = (source: string) =>
    writtenComments(file, source)
      .map(({ text }) => text)
      .sort();
  fc.assert(
    fc.property(node, fc.infiniteStream(fc.noBias(fc.nat())), (root, numbers) => {
      const choose = (count: number) => numbers.next().value % count;
      const top: Node = { name: "", ports: {}, children: [JSON.parse(JSON.stringify(root))] };
      let source = writer(choose)[file](root);
      const comments = commentsOf(source);
      for (let round = 0; round < 4; round++) {
        const [edit, selected] = editModel(top, file === "a.xml", choose);
        const edited = editTree(grammar, source, edit);
        const story = `${JSON.stringify(edit)}\n${source}\n${edited.source}`;
        expect(edited.steps.reduce((text, step) => applyEdits(text, [step]), source)).toBe(
          edited.source,
        );
        source = edited.source;
        const wanted = writer(() => 0)[file](top.children[0]);
        expect(meaning(readCleanly(file, source)), story).toEqual(
          meaning(readCleanly(file, wanted)),
        );
        expect(commentsOf(source), story).toEqual(comments);
        if (selected)
          expect(edited.path, story).toEqual(
            placesIn(top.children[0]).find(({ node }) => node === selected)!.path,
          );
      }
    }),
    { seed: 18, numRuns: 200, endOnFailure: true },
  );
});

const TREE = `tree main = Fallback {
    # Keep clear.
    avoid: Sequence {
        front   < 20cm  # near
        Stop
    }

    if (lamp) { Stop } else {
        Wait (ms <- 1s) # rest
    }
    Drive (left <- 1, right <- 1) until front < 9
}
`;

describe("in .btc", () => {
  const after = (edit: TreeEdit, source = TREE) => editTree(BTC, source, edit).source;

  test("the outline is the tree as it is written", () => {
    const lines = itemsIn(BTC.read(TREE)).map(({ item, path }) => `${path.join("")} ${item.title}`);
    expect(lines).toEqual([
      ...["0 main", "00 Fallback", "000 Sequence", "0000 front < 20cm", "0001 Stop"],
      ...["001 if (lamp)", "0010 then", "00100 Stop", "0011 else", "00110 Wait"],
      "002 Drive (left <- 1, right <- 1) until front < 9",
    ]);
  });

  test("a node moves with its comments, and all else stays as it was", () => {
    expect(after({ kind: "move", path: [0, 0, 0], gap: { parent: [0, 0, 1, 1], index: 1 } }))
      .toBe(`tree main = Fallback {
    if (lamp) { Stop } else {
        Wait (ms <- 1s) # rest
        # Keep clear.
        avoid: Sequence {
            front   < 20cm  # near
            Stop
        }
    }
    Drive (left <- 1, right <- 1) until front < 9
}
`);
  });

  test("what is deleted leaves its comments behind", () => {
    expect(after({ kind: "delete", path: [0, 0, 0] })).toContain(
      "{\n    # Keep clear.\n    # near\n\n    if",
    );
    expect(after({ kind: "delete", path: [0, 0, 1, 1] })).toContain(
      "    # rest\n    if (lamp) { Stop }\n    Drive",
    );
    expect(after({ kind: "delete", path: [0, 0] })).toBe(
      "# Keep clear.\n# near\n# rest\ntree main = Sequence {}\n",
    );
  });

  test("a second root brings a Sequence", () => {
    const edit = {
      kind: "add",
      gap: { parent: [0], index: 1 },
      template: { opening: "B" },
    } as const;
    expect(after(edit, "tree main = A")).toBe("tree main = Sequence {\n    A\n    B\n}");
  });

  const wait = [0, 0, 1, 1, 0];
  test.each<[TreeEdit, string]>([
    [{ kind: "move", path: [0, 0, 0], gap: { parent: [0, 0, 0], index: 0 } }, "into itself"],
    [
      { kind: "add", gap: { parent: [0, 0, 0, 0], index: 0 }, template: { opening: "Stop" } },
      "takes no children",
    ],
    [{ kind: "set-port", path: wait, port: { name: "ms", value: "1 +" } }, "Expected a value"],
    [
      { kind: "set-port", path: wait, port: { name: "ms", value: "1) Stop (a <- 2" } },
      "is not one value",
    ],
    [
      { kind: "set-port", path: wait, port: { name: "ms", value: "1, a <- 2" } },
      "is not one value",
    ],
    [{ kind: "set-head", path: [0, 0, 0, 1], text: "Stop Stop" }, "is not one node"],
    [{ kind: "delete", path: [0, 0, 7] }, "no longer there"],
  ])("%j is refused: %s", (edit, reason) => {
    expect(() => after(edit)).toThrow(reason);
  });

  test("nothing is edited round a syntax error", () => {
    expect(() => after({ kind: "delete", path: [0, 0] }, "tree main = A {\n (\n}")).toThrow(
      "on line 2",
    );
  });

  test("each written node stands for one compiled node for each use", () => {
    const source = "tree main = Sequence { T  T }\ntree T = Wait (ms <- 1) until front < 9";
    const { nodes } = compileFile(inMemory({ "a.btc": source }), "a.btc", shape).map;
    const found = [...numbersOf(BTC.read(source), source, nodes, () => true)];
    expect(found.map(([, numbers]) => numbers.map((number) => nodes[number].name).join())).toEqual([
      "Sequence",
      "T",
      "ReactiveFallback,ReactiveFallback",
      "T",
    ]);
  });
});

test.each([
  ["main.btc", "tree main = Sequence {}", "Stop"],
  [
    "main.xml",
    '<root BTCPP_format="4"><BehaviorTree ID="M"><Sequence/></BehaviorTree></root>',
    "<Stop/>",
  ],
])(
  "all that the palette has for %s is known to the checker, with its ports",
  (file, source, stop) => {
    const { editing } = project({ [file]: source });
    const grammar = editing.grammar(file)!;
    const palette = editing.palette(file);
    expect(palette.length).toBeGreaterThan(60);
    const complaints = palette.flatMap((template) => {
      const added = editTree(grammar, source, {
        kind: "add",
        gap: { parent: [0, 0], index: 0 },
        template,
      });
      const fills = template.closing && template.name !== "if … else";
      const gap = { parent: added.path, index: 0 };
      const text = fills
        ? editTree(grammar, added.source, { kind: "add", gap, template: { opening: stop } }).source
        : added.source;
      const problems = project({ [file]: text }).editing.problems(file);
      return problems
        .filter(({ code }) => /syntax|port|node|unit/.test(code))
        .map(({ message }) => `${template.name}: ${message}`);
    });
    expect(complaints).toEqual([]);
  },
);
