import { takenNames } from "../../language/taken-names.js";
import { uniqueName, YIELDING_FUNCTIONS } from "../../language/btc/operators.js";
import { printDocument } from "../../language/btc/print.js";
import { formFor } from "../../language/forms.js";
import { meaningOf } from "../../language/loose-text.js";
import { literal } from "../../language/model.js";
import type {
  Document,
  Expression,
  PortDeclaration,
  PortMapping,
  TreeDefinition,
  TreeNode,
} from "../../language/model.js";
import { childrenOf, mapChildren, namesUsedBy, nodesIn, termsIn } from "../../language/walk.js";
import { namesIn } from "../check.js";
import { describesBuiltIn } from "../check/definitions.js";
import { isLeftBlank } from "../check/ports.js";
import { BUILT_INS, isReservedName } from "../nodes/catalogue.js";
import type { PortSpec } from "../nodes/node-type.js";
import { withComments } from "./keep-comments.js";
import { typeName, type Source } from "./source.js";
import { TreeKeys, type Call } from "./tree-keys.js";

/** Spells out what XML and YAML leave to the checker, as `.btc` has no way to leave it open. */
export function toBtc(source: Source): string {
  const { document, definitions } = source;
  const treeNames = nameTrees(source);
  const everyNode = document.trees.flatMap(({ root }) => nodesIn(root));
  const variables = new Set([
    ...document.globals.map(({ name }) => name),
    ...everyNode.flatMap(namesOf),
  ]);

  const taken = takenNames(document, { names: namesIn(source.shape), stubs: true });

  function mapped({ port, value, span }: PortMapping, spec?: PortSpec): PortMapping {
    if (value.kind === "name") {
      const guess = source.isHardware(value.name) ? "in" : "inout";
      return { port, direction: spec?.direction ?? guess, value, span };
    }
    const isLoose = value.kind === "text" && value.loose;
    const plain = isLoose ? literal(meaningOf(value.value, spec && typeName(spec)), span) : value;
    return { port, direction: "in", value: plain, span };
  }

  /** In `.btc` an output that is left out writes the variable of its own name. */
  function spare(call: Call, port: string, spec: PortSpec, isTree: boolean): PortMapping[] {
    const isLeftOut = call.explicit && !call.ports.some((each) => each.port === port);
    if (!isLeftOut || !spec.implicit || spec.direction === "in" || spec.default !== undefined) {
      return [];
    }
    const isShared = isTree && spec.direction === "inout" && source.isHardware(port);
    const name = isShared ? port : uniqueName(`unused_${port}`, (each) => variables.has(each));
    variables.add(name);
    const { span } = call;
    return [{ port, direction: spec.direction, value: { kind: "name", name, span }, span }];
  }

  function called(written: Call): Call {
    const { name, span } = written;
    const { definition, ports } = source.callee(written);
    const isTree = definition?.kind === "tree";
    const filled = written.ports.filter(
      (each) => !isLeftBlank(each, ports.get(each.port)) || source.isRead(each.value),
    );
    const call = { ...written, ports: filled };
    const rival = call.builtIn && definitions.find({ ...call, builtIn: false })?.kind;
    if (rival === "leaf" || rival === "declared") {
      const message = `this needs the built-in \`${name}\`, which a leaf of that name would hide`;
      source.refuse(span, message, "Rename the leaf.");
    }
    if (!definition && call.ports.some((each) => !each.direction && each.value.kind === "name")) {
      source.note(span, `the ports of \`${name}\` are not known, so their arrows are guesses`);
    }
    return {
      ...call,
      name: isTree ? treeNames.get(name)! : name,
      ports: [
        ...call.ports.map((each) => (each.direction ? each : mapped(each, ports.get(each.port)))),
        ...[...ports].flatMap(([port, spec]) => spare(call, port, spec, isTree)),
      ],
    };
  }

  function spelt(node: TreeNode): TreeNode {
    if (
      node.kind === "test" &&
      (namesOf(node).some(isNodeName) || callsTakenName(node.condition))
    ) {
      const { span, condition } = node;
      return {
        ...node,
        condition: { kind: "function", name: "bool", operands: [condition], span },
      };
    }
    if (node.kind !== "call") return mapChildren(node, spelt);
    return mapChildren({ ...called(node), form: shortForm(node) }, spelt);
  }

  function shortForm(call: Call): Call["form"] {
    const parts = [call, ...call.children.flatMap((each) => [each, ...childrenOf(each)])];
    const isUsersOwn = (node: TreeNode): boolean =>
      node.kind === "call" &&
      BUILT_INS.has(node.name) &&
      definitions.find(node)?.kind !== "built-in";
    const form = call.form ?? (parts.some(isUsersOwn) ? undefined : formFor(call));
    return form === "until" && taken.has(form) ? undefined : form;
  }

  function callsTakenName(condition: Expression): boolean {
    return termsIn(condition).some(
      (term) =>
        term.kind === "function" && YIELDING_FUNCTIONS.includes(term.name) && taken.has(term.name),
    );
  }

  function isNodeName(name: string): boolean {
    return name === "main" || !!definitions.find({ kind: "call", name, ports: [], children: [] });
  }

  const declared = new Set(document.globals.flatMap((each) => (each.implied ? [] : each.name)));
  const trees = [...definitions.trees.values()].map((tree): TreeDefinition => ({
    ...tree,
    name: treeNames.get(tree.name)!,
    ports: tree.awaitsCaller ? [...tree.ports, ...unwrittenIn(tree, source)] : tree.ports,
    root: spelt(tree.root),
  }));
  const spelledOut: Document = {
    ...document,
    trees: trees.toSorted((a, b) => Number(b.name === "main") - Number(a.name === "main")),
    globals: document.globals.filter(
      ({ name, implied }) => !implied || !(source.isHardware(name) || declared.has(name)),
    ),
    leaves: document.leaves
      .filter(
        (leaf) => !describesBuiltIn(leaf, source.shape) && !source.shape.leaves.has(leaf.name),
      )
      .map((leaf) => {
        // A typed input must be mapped in `.btc`, and a palette does not say which are optional.
        const ports = leaf.ports.map((port) => ({ ...port, type: undefined }));
        return leaf.fromPalette ? { ...leaf, ports } : leaf;
      }),
  };
  return withComments(source, "btc", (annotate) => printDocument(spelledOut, annotate));
}

/** The variables that a tree can only be given, as the parameters that `.btc` needs for that. */
function unwrittenIn(tree: TreeDefinition, source: Source): PortDeclaration[] {
  const keys = new TreeKeys(tree, source, new Set());
  const names = new Set(nodesIn(tree.root).flatMap(namesOf));
  return [...names]
    .filter((name) => !keys.writesTo(name) && !keys.isShared(name) && !keys.directionOf(name))
    .map((name) => ({ name, direction: "inout", span: tree.span }));
}

function namesOf(node: TreeNode): string[] {
  return namesUsedBy(node).map(({ name }) => name);
}

/** The entry becomes `main`, and no tree may hide a built-in node. */
function nameTrees({ document, definitions, shape }: Source): Map<string, string> {
  const names = new Map<string, string>();
  const given = new Set(["main"]);
  for (const own of definitions.trees.keys()) {
    const isTaken = (name: string): boolean =>
      given.has(name) ||
      isReservedName(name) ||
      (name !== own && (definitions.trees.has(name) || shape.leaves.has(name)));
    names.set(own, own === document.entry ? "main" : uniqueName(own, isTaken));
    given.add(names.get(own)!);
  }
  return names;
}
