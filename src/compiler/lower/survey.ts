import type { CheckedNode } from "../nodes/node-type.js";
import type { Variable } from "../value.js";

/** What has to be known of the whole tree before any node of it is lowered. */
export interface Survey {
  /** Each node's number, and that of the last node below it. */
  readonly numbers: ReadonlyMap<CheckedNode, { readonly first: number; readonly last: number }>;
  /** Nodes that can be halted later in a tick in which they ran. */
  readonly haltedAsTicked: ReadonlySet<CheckedNode>;
  /** Those of them whose own parent may do so. */
  readonly haltedByParent: ReadonlySet<CheckedNode>;
  /** Those of them that drive. */
  readonly withdrawable: ReadonlySet<CheckedNode>;
  /** Variables that clean-up writes, so that it must be able to tell who else has. */
  readonly contested: ReadonlySet<Variable>;
}

export function survey(root: CheckedNode): Survey {
  const numbers = new Map<CheckedNode, { first: number; last: number }>();
  const haltedAsTicked = new Set<CheckedNode>();
  const haltedByParent = new Set<CheckedNode>();
  const withdrawable = new Set<CheckedNode>();
  const contested = new Set<Variable>();
  let count = 0;

  const visit = (node: CheckedNode, mayBeHalted: boolean, isCleanUp: boolean): void => {
    const { type } = node;
    const first = count++;
    node.children.forEach((child, index) => {
      if (type.haltsWhatItTicks?.(index, node)) haltedByParent.add(child);
      const cleansUp = isCleanUp || Boolean(type.cleansUpWith?.(index));
      visit(child, mayBeHalted || haltedByParent.has(child), cleansUp);
    });
    numbers.set(node, { first, last: count - 1 });
    if (mayBeHalted) haltedAsTicked.add(node);
    if (type.drives && mayBeHalted) withdrawable.add(node);
    const written = isCleanUp ? node.outputs.values() : type.writesWhenHalted?.(node, contested);
    for (const variable of [...(written ?? [])]) contested.add(variable);
  };
  visit(root, false, false);
  return { numbers, haltedAsTicked, haltedByParent, withdrawable, contested };
}
