import { dialectOf } from "../language/source.js";

export const TREE_ENDINGS = /\.(?:btc|xml|btproj|ya?ml)$/i;

/** Most XML and YAML is something else, such as a room. */
export function isTreeFile(file: string, text: string): boolean {
  if (!TREE_ENDINGS.test(file)) return false;
  const dialect = dialectOf(file);
  if (dialect === "yaml") return /\bbehavior_tree["']?\s*:/.test(text);
  return (
    dialect === "btc" ||
    /\.btproj$/i.test(file) ||
    /<BehaviorTree\b|<TreeNodesModel\b|\bBTCPP_format\b/.test(text)
  );
}
