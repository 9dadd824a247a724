import type { PortDeclaration, PortMapping, TreeDefinition, TreeNode } from "../model.js";
import { guessAt } from "../../base/advice.js";
import type { FileContents, FreeWords, Opener, Problems } from "../reader.js";
import type { ReadOptions } from "../read-options.js";
import { mapChildren } from "../walk.js";
import { isBlank } from "../loose-text.js";
import { CallGraph } from "./calls.js";
import { Keys, type Board, type Call } from "./keys.js";
import { kindOfEntry, Kinds } from "./kinds.js";
import { always } from "./make.js";
import { declaredLeaves, portModels } from "./models.js";
import { NodeReader } from "./nodes.js";
import { readProject, type XmlProject, type XmlTree } from "./project.js";
import { Values } from "./values.js";
import { Variants } from "./variants.js";

/** Reads BehaviorTree.CPP's XML, version 4 or 3, with all that it includes. */
export function readXml(
  file: string,
  source: string,
  problems: Problems,
  open: Opener,
  _: FreeWords,
  options: ReadOptions,
): FileContents {
  const project = readProject(file, source, problems, open);
  const graph = new CallGraph(project);
  const chosen = options.tree === undefined ? undefined : project.trees.get(options.tree);
  const entry = chosen?.id ?? entryOf(project, graph, problems);
  const variants = new Variants(project, graph, options, problems);
  const reader = new NodeReader(project, variants, options.hindsight, problems);

  const isTop = (tree: XmlTree): boolean => tree.id === entry || !graph.isCalled(tree);
  const roots = new Map<string, TreeNode>();
  const sources = new Map<string, XmlTree>();
  for (const variant of variants.toRead(treesFor(chosen, project, graph), isTop)) {
    roots.set(variant.id, reader.root(variant));
    sources.set(variant.id, variant.tree);
  }
  const onRobot = new Set(options.names);
  const keys = new Keys(roots, reader.calls, entry, problems, onRobot, options.hindsight?.lacking);
  const kinds = new Kinds(keys);

  function parametersOf(board: Board): PortDeclaration[] {
    // A tree's ports in the model are what a `.btc` file that imports it can map.
    const modelled = portModels(project.models.get(sources.get(board.id)!.id));
    const used = modelled.filter(
      ({ name }) => board.keys.has(name) && keys.home(board, name)[0] === board,
    );
    const spans = new Map([
      ...used.map(({ name, span }) => [name, span] as const),
      ...board.parameters,
    ]);
    return [...spans].map(([key, span]) => {
      return { name: keys.nameOf(board, key), direction: "inout", span };
    });
  }

  /** Left to itself, the checker would take a variable that is first given `2` for an int. */
  function typeOf(board: Board, key: string): string | undefined {
    return kindOfEntry(kinds.entry(board, key)) === "real" ? "ref" : undefined;
  }

  function treeOf(board: Board): TreeDefinition {
    const values = new Values(board, keys, kinds, problems);

    function portsOf(call: Call): PortMapping[] {
      const link = keys.links.get(call);
      if (!link) {
        return call.ports.map(({ value, ...port }) => ({
          ...port,
          value: value.kind === "name" ? { ...value, name: keys.nameOf(board, value.name) } : value,
        }));
      }
      return [...link.values].map(([key, value]) => ({
        port: keys.nameOf(link.callee, key),
        value:
          value.kind === "name"
            ? { ...value, name: keys.nameOf(board, value.name) }
            : isBlank(value)
              ? value
              : values.stored(kinds.entry(link.callee, key), value),
        span: value.span,
      }));
    }

    function typed(node: TreeNode): TreeNode {
      switch (node.kind) {
        case "test":
          return { ...node, condition: values.condition(node.condition) };
        case "assign": {
          const value = values.stored(kinds.entry(board, node.target), node.value);
          const name = keys.nameOf(board, node.target);
          const type = keys.home(board, node.target)[0] === board && typeOf(board, node.target);
          const { span, label } = node;
          return type
            ? { kind: "var", name, type, value, span, label }
            : { ...node, target: name, value };
        }
        case "call":
          if (unsetsAnothersKey(node, board, problems)) return always(true, node.span);
          return mapChildren({ ...node, ports: portsOf(node) }, typed);
        default:
          return mapChildren(node, typed);
      }
    }

    const tree = sources.get(board.id)!;
    const { span } = tree.element;
    const root = typed(roots.get(board.id)!);
    const awaitsCaller = board.id !== entry && !graph.isCalled(tree);
    return { name: board.id, ports: parametersOf(board), children: [], awaitsCaller, root, span };
  }

  return {
    entry,
    trees: [...keys.boards.values()].map(treeOf),
    leaves: declaredLeaves(project.models),
    globals: [...keys.root.keys].map(([key, span]) => {
      const name = keys.root.names.get(key)!;
      return { kind: "var", name, type: typeOf(keys.root, key), implied: true, span };
    }),
    rules: [],
    imports: project.imports,
  };
}

/** The tree that `main_tree_to_execute` names, or else the only one that no other calls. */
function entryOf(
  { main, trees }: XmlProject,
  graph: CallGraph,
  problems: Problems,
): string | undefined {
  if (main && trees.has(main.value)) return main.value;
  if (main) {
    const hint = guessAt(main.value, trees.keys()) ?? "Give the `ID` of a `<BehaviorTree>`.";
    problems.error("no-entry", main.spanOf(), `There is no tree called \`${main.value}\`.`, hint);
  }
  const tops = [...trees.values()].filter((tree) => trees.size === 1 || !graph.isCalled(tree));
  return tops.length === 1 ? tops[0].id : trees.has("main") ? "main" : undefined;
}

/** A chosen tree runs with no caller. A file of another dialect may call any of the other trees. */
function treesFor(chosen: XmlTree | undefined, project: XmlProject, graph: CallGraph): XmlTree[] {
  const all = [...project.trees.values()];
  if (!chosen) return all;
  const [used, callers] = [graph.andBelow(chosen), graph.andAbove([chosen])];
  return all.filter((tree) => used.has(tree) || (project.imports.length > 0 && !callers.has(tree)));
}

/** `UnsetBlackboard` removes only a tree's own entries, and silently leaves the others. */
function unsetsAnothersKey(call: Call, { aliased }: Board, problems: Problems): boolean {
  const key = call.builtIn && call.name === "Unset" ? call.ports[0]?.value : undefined;
  if (key?.kind !== "name" || !(key.name.startsWith("@") || aliased.has(key.name))) return false;
  const message = `\`${key.name}\` belongs to another tree, so it cannot be unset from here.`;
  const hint = "Unset it in the tree that owns it, or give it a value that means none.";
  problems.error("xml-limit", key.span, message, hint);
  return true;
}
