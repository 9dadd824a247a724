import { formatSpan } from "../../base/span.js";
import type { TreeMap } from "../../compiler/tree-map.js";
import type { Fault } from "../../runtime/machine.js";

/** A fault as an error that names the node, with what the leaf threw as its cause. */
export function faultError({ error, node }: Fault, map: TreeMap): Error {
  const place =
    map.nodes[node] && `${formatSpan(map.nodes[node].span)}: \`${map.nodes[node].name}\``;
  const reason = error instanceof Error ? error.message : String(error);
  return new Error(`${place ?? "The robot"} failed: ${reason}`, { cause: error });
}
