import { readDocument } from "../../language/read.js";
import { dialectOf } from "../../language/source.js";
import { hasErrors, type Diagnostic } from "../../base/diagnostics.js";
import { TreeError, UserError } from "../../base/errors.js";
import type { Files } from "../../base/files.js";
import { checkFile, type CheckOptions } from "../check.js";
import { inFileOrder } from "../../base/causes.js";
import type { RobotShape } from "../shape.js";
import { Source } from "./source.js";
import { toBtc } from "./to-btc.js";
import { XmlWriter } from "./to-xml.js";

export interface ConvertOptions extends CheckOptions {
  readonly text?: string;
  /** By default `.btc` becomes XML, and the others become `.btc`. */
  readonly to?: "btc" | "xml";
}

export interface Converted {
  readonly text: string;
  /** What was not kept, or was guessed. */
  readonly notes: readonly Diagnostic[];
  readonly sources: ReadonlyMap<string, string>;
}

/** Writes a tree file, with all that it imports, in another form. Throws if behaviour would change. */
export function convertFile(
  files: Files,
  file: string,
  shape: RobotShape,
  options: ConvertOptions = {},
): Converted {
  const from = dialectOf(file);
  const { to = from === "btc" ? "xml" : "btc", stubs } = options;
  if (to === from) throw new UserError(`${file} is in that form already.`);
  const { document, diagnostics, entry } = checkFile(files, file, shape, options);
  const { sources } = document;
  const refuseIfAny = (found: readonly Diagnostic[]): void => {
    const errors = found.filter(({ severity }) => severity === "error");
    if (errors.length > 0) throw new TreeError(errors, sources);
  };
  refuseIfAny(diagnostics);

  const whole =
    options.tree === undefined ? document : readDocument(files, file, options.text).document;
  const kept = new Set(document.trees.map(({ name }) => name));
  const leftOut = whole.trees.filter(({ name }) => !kept.has(name));
  const source = new Source(document, shape, entry?.tree, leftOut);
  const text = to === "btc" ? toBtc(source) : new XmlWriter(source).print();
  refuseIfAny(source.diagnostics);

  const result = checkFile(files, `converted.${to}`, shape, { text, stubs });
  if (hasErrors(result.diagnostics)) {
    const errors = result.diagnostics.filter(({ severity }) => severity === "error");
    const { message } = new TreeError(errors, result.document.sources);
    throw new UserError(
      `${file} cannot be converted, as the result would have errors:\n\n${message}`,
    );
  }
  const differences = diagnostics.filter(
    ({ code }) => code.startsWith("xml-") || code === "idle-point",
  );
  return { text, notes: inFileOrder([...differences, ...source.diagnostics]), sources };
}
