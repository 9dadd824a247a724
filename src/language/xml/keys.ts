import { reachable } from "../../base/reachable.js";
import type { Span } from "../../base/span.js";
import { didYouMean } from "../../base/words.js";
import { uniqueName } from "../btc/operators.js";
import { isBlank } from "../loose-text.js";
import { MAX_DEPTH, MAX_NODES, type Expression, type TreeNode } from "../model.js";
import type { Problems } from "../reader.js";
import { expressionsOf, nodesIn, termsIn } from "../walk.js";
import { MOST_SHARED_KEYS, shares, type Sharing } from "./nodes.js";

/** The readings with a dot in their names that any robot may have. */
const DOTTED_READING = /^(?:\w+\.(?:age|dead)|motors\.(?:left|right))$/;

export type Call = TreeNode & { kind: "call" };

/** The blackboard of one tree. */
export interface Board {
  readonly id: string;
  readonly nodes: readonly TreeNode[];
  /** Where each key is first used. It includes those that its subtrees share by `_autoremap`. */
  readonly keys: Map<string, Span>;
  /** The keys that a caller gives, by alias or as a literal. */
  readonly parameters: Map<string, Span>;
  /** The keys that are a caller's in some call. */
  readonly aliased: Set<string>;
  readonly names: Map<string, string>;
}

export interface Link {
  readonly caller: Board;
  readonly callee: Board;
  /** What each of the callee's keys is given. */
  readonly values: Map<string, Expression>;
}

/** Works out which keys the trees share, and gives each key a variable's name. */
export class Keys {
  readonly boards = new Map<string, Board>();
  readonly links = new Map<TreeNode, Link>();
  /** The keys that some tree reaches with `@`, which become top-level variables. */
  readonly root: Board = newBoard("@", []);
  private readonly gathered = new Set<Board>();
  private shared = 0;

  constructor(
    roots: ReadonlyMap<string, TreeNode>,
    private readonly calls: ReadonlyMap<TreeNode, Sharing>,
    private readonly entry: string | undefined,
    private readonly problems: Problems,
    private readonly onRobot: ReadonlySet<string>,
    private readonly lacking?: ReadonlySet<string>,
  ) {
    for (const [id, root] of roots) this.boards.set(id, newBoard(id, nodesIn(root)));
    for (const board of this.boards.values()) this.gather(board, 0);
    const rootNames = nameKeys(this.root, new Set());
    for (const board of this.boards.values()) nameKeys(board, rootNames);
  }

  /** The blackboard that holds a key as a tree writes it, and its plain name there. */
  home(board: Board, key: string): [Board, string] {
    if (key.startsWith("@")) return [this.root, key.slice(1)];
    return [board.id === this.entry && this.root.keys.has(key) ? this.root : board, key];
  }

  nameOf(board: Board, key: string): string {
    const [home, plain] = this.home(board, key);
    return this.isDottedChannel(key) ? plain : home.names.get(plain)!;
  }

  /** The robot's names with a dot in them are no keys: every tree sees them. */
  private isDottedChannel(key: string): boolean {
    const name = key.replace(/^@/, "");
    const channel = name.replace(/\.(?:age|dead)$/, "");
    return DOTTED_READING.test(name) || (channel.includes(".") && this.onRobot.has(channel));
  }

  private gather(board: Board, depth: number): void {
    if (this.gathered.has(board)) return;
    if (depth > MAX_DEPTH) this.problems.tooDeep(board.nodes[0].span);
    if (board.nodes.length > MAX_NODES)
      this.problems.tooMany("nodes", MAX_NODES, board.nodes[0].span);
    this.gathered.add(board);
    for (const node of board.nodes) {
      if (node.kind === "assign") this.note(board, node.target, node.span);
      const values = this.calls.has(node)
        ? this.link(board, node as Call, depth).values.values()
        : expressionsOf(node).flatMap(termsIn);
      for (const value of values) {
        if (value.kind === "name") this.note(board, value.name, value.span);
      }
    }
  }

  private note(board: Board, key: string, span: Span): void {
    if (this.isDottedChannel(key)) return;
    const [{ keys }, plain] = key.startsWith("@") ? [this.root, key.slice(1)] : [board, key];
    if (!keys.has(plain)) keys.set(plain, span);
    if (keys.size > MAX_NODES) this.problems.tooMany("keys", MAX_NODES, span);
  }

  private link(caller: Board, call: Call, depth: number): Link {
    const callee = this.boards.get(call.name)!;
    this.gather(callee, depth + 1);
    const sharing = this.calls.get(call)!;
    const values = new Map<string, Expression>();
    for (const name of sharing === "none" ? [] : callee.keys.keys()) {
      if (++this.shared > MOST_SHARED_KEYS)
        this.problems.tooMany("shared keys", MOST_SHARED_KEYS, call.span);
      if (shares(sharing, name)) values.set(name, { kind: "name", name, span: call.span });
    }
    for (const { port, value, span } of call.ports) {
      // The fault is then not here, but in a call further down, which the checker will name.
      if (this.isLackedBelow(callee, port)) this.note(callee, port, span);
      if (callee.keys.has(port)) values.set(port, value);
      else if (span !== call.span && !isBlank(value)) this.reportUnused(call, port, span, callee);
    }
    for (const [key, value] of values) {
      callee.parameters.set(key, callee.keys.get(key)!);
      if (value.kind === "name") callee.aliased.add(key);
    }
    const link = { caller, callee, values };
    this.links.set(call, link);
    return link;
  }

  private isLackedBelow(board: Board, key: string): boolean {
    if (board.keys.has(key) || !this.lacking?.has(key) || this.problems.isFull) return false;
    const callees = ({ nodes }: Board): Board[] =>
      nodes.flatMap((node) => this.links.get(node)?.callee ?? []);
    return [...reachable([board], callees)].some(({ keys }) => keys.has(key));
  }

  private reportUnused({ name }: Call, port: string, span: Span, { keys }: Board): void {
    // A node that could not be read may be the one that uses it.
    if (this.problems.isFull || this.problems.hasErrors) return;
    const hint = didYouMean(port, keys.keys()) ?? `Use it there as \`{${port}}\`, or remove it.`;
    this.problems.warning("unused-port", span, `\`${name}\` never uses \`${port}\`.`, hint);
  }
}

function newBoard(id: string, nodes: readonly TreeNode[]): Board {
  return {
    id,
    nodes,
    keys: new Map(),
    parameters: new Map(),
    aliased: new Set(),
    names: new Map(),
  };
}

/** A key keeps its name unless that is no name in `.btc`, or a top-level variable has it. */
function nameKeys({ keys, names }: Board, reserved: ReadonlySet<string>): Set<string> {
  const given = new Set<string>();
  for (const key of keys.keys()) {
    const isTaken = (name: string): boolean =>
      reserved.has(name) || given.has(name) || (name !== key && keys.has(name));
    const name = uniqueName(key, isTaken);
    names.set(key, name);
    given.add(name);
  }
  return given;
}
