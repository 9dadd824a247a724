import { formatDiagnostic } from "../base/diagnostics.js";
import { console, keepOutputClear, printJson } from "../node/console.js";
import { proveAndTell, type ProveOptions } from "../node/desk/prove.js";
import { proofLines, summaryLines } from "../views/proof-text.js";
import { wantsColour } from "./terminal/colour.js";

export async function run(
  file: string | undefined,
  { json, ...options }: ProveOptions & { readonly json?: boolean },
): Promise<number> {
  if (json) keepOutputClear();
  const print = (lines: readonly string[]): unknown =>
    json || process.stdout.write(`${lines.join("\n")}\n`);
  const proofs = await proveAndTell(file, options, {
    onCompiled({ warnings, sources }) {
      for (const warning of warnings) console.error(`${formatDiagnostic(warning, sources)}\n`);
    },
    onProof: (proof) => print(proofLines(proof, wantsColour(process.stdout))),
  });
  print(summaryLines(proofs));
  if (json) printJson(proofs);
  return proofs.every(({ result }) => result === "proved") ? 0 : 1;
}
