import { parse, type AnyNode, type ObjectExpression, type Program, type Property } from "acorn";
import { UserError } from "../../base/errors.js";
import { isRecord } from "../../base/schema.js";

/** Reads and changes `espalier.config.ts` as data, and never runs it. */

export type ConfigData = Readonly<Record<string, unknown>>;
export type Path = readonly string[];

const LINE_WIDTH = 100;

function programOf(text: string): Program {
  try {
    return parse(text, { ecmaVersion: 2022, sourceType: "module" });
  } catch (error) {
    throw new UserError(`it is not plain data: ${(error as Error).message}`);
  }
}

function notData(text: string, { start }: AnyNode): UserError {
  return new UserError(`line ${text.slice(0, start).split("\n").length} is code, not plain data`);
}

/** The one argument of a call such as `defineConfig({ ... })`, or else the node itself. */
function uncalled(node: AnyNode): AnyNode {
  return node.type === "CallExpression" && node.arguments.length === 1 ? node.arguments[0] : node;
}

function exportedBy({ body }: Program): AnyNode {
  const found = body.find((statement) => statement.type === "ExportDefaultDeclaration");
  if (!found) throw new UserError("it has no `export default`");
  return found.declaration;
}

/** Throws a `UserError`, with a clause that says why, unless the whole text is data. */
export function readConfig(text: string): ConfigData {
  const program = programOf(text);
  const exported = exportedBy(program);
  const code = program.body.find((statement) =>
    statement.type === "ImportDeclaration"
      ? statement.source.value !== "espalier"
      : statement.type !== "ExportDefaultDeclaration",
  );
  if (code) throw notData(text, code);
  const isDefined =
    exported.type === "CallExpression" &&
    exported.callee.type === "Identifier" &&
    exported.callee.name === "defineConfig";
  const data = valueOf(text, isDefined ? uncalled(exported) : exported);
  if (!isRecord(data)) throw new UserError("its default export is not an object");
  return data;
}

function valueOf(text: string, node: AnyNode): unknown {
  if (node.type === "Literal" && !node.regex && !node.bigint) return node.value;
  if (node.type === "UnaryExpression" && node.operator === "-") {
    const value = valueOf(text, node.argument);
    if (typeof value === "number") return -value;
  }
  if (node.type === "ArrayExpression" && !node.elements.includes(null)) {
    return node.elements.map((element) => valueOf(text, element!));
  }
  if (node.type !== "ObjectExpression") throw notData(text, node);
  return Object.fromEntries(
    propertiesOf(text, node).map((each) => [keyOf(each), valueOf(text, each.value)]),
  );
}

function propertiesOf(text: string, { properties }: ObjectExpression): Property[] {
  const keys = new Set<string>();
  return properties.map((each) => {
    if (each.type === "Property" && keys.size === keys.add(keyOf(each)).size) {
      throw new UserError(`it has \`${keyOf(each)}\` twice`);
    }
    if (each.type === "Property" && !each.computed && keyOf(each) !== "__proto__") return each;
    throw notData(text, each);
  });
}

function keyOf({ key }: Property): string {
  return key.type === "Literal" ? String(key.value) : key.type === "Identifier" ? key.name : "";
}

/** Sets one key, or with `undefined` takes it out. The rest of the text stays, comments and all. */
export function withKey(text: string, path: Path, value: unknown): string {
  return changed(text, exportedBy(programOf(text)), path, value);
}

function changed(text: string, given: AnyNode, path: Path, value: unknown): string {
  const node = uncalled(given);
  if (path.length === 0 || node.type !== "ObjectExpression") {
    if (path.length > 0 && value === undefined) return text;
    // What code works out is not ours to replace.
    if (path.length > 0 || given.type !== "CallExpression") valueOf(text, given);
    const source = sourceOf(nested(path, value), indentAt(text, given.start));
    return text.slice(0, given.start) + source + text.slice(given.end);
  }
  const [key, ...rest] = path;
  const properties = propertiesOf(text, node);
  const found = properties.find((each) => keyOf(each) === key);
  if (!found) return value === undefined ? text : added(text, node, key, nested(rest, value));
  if (found.shorthand) throw notData(text, found);
  return value === undefined && rest.length === 0
    ? removed(text, found)
    : changed(text, found.value, rest, value);
}

function nested(path: Path, value: unknown): unknown {
  return path.reduceRight((within, key) => ({ [key]: within }), value);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset - 1) + 1))![0];
}

const NEXT_COMMA = /^((?:\s|\/\/.*|\/\*[^]*?\*\/)*?),/;

function removed(text: string, { start, end }: Property): string {
  const [before, after] = [text.slice(0, start), text.slice(end).replace(NEXT_COMMA, "$1")];
  const hadLineToItself = /\n[ \t]*$/.test(before) && /^[ \t]*\n/.test(after);
  if (hadLineToItself) return before.replace(/[ \t]*$/, "") + after.replace(/^[ \t]*\n/, "");
  return (/^ *\}/.test(after) ? before.replace(/, $/, " ") : before) + after.replace(/^ +/, "");
}

function added(text: string, object: ObjectExpression, key: string, value: unknown): string {
  const last = object.properties.at(-1);
  const lastEnd = last?.end ?? object.start + 1;
  const tail = text.slice(lastEnd, object.end - 1);
  const comma = last && !NEXT_COMMA.test(tail) ? "," : "";
  const indent = indentAt(text, object.start);
  const entry = entryOf(key, value, `${indent}  `);
  const ending = tail.includes("\n") ? `\n${indent}  ${entry},\n${indent}` : ` ${entry} `;
  return text.slice(0, lastEnd) + comma + tail.trimEnd() + ending + text.slice(object.end - 1);
}

function entryOf(key: string, value: unknown, indent: string): string {
  const name = /^[A-Za-z_]\w*$/.test(key) ? key : JSON.stringify(key);
  return `${name}: ${sourceOf(value, indent, name.length)}`;
}

function sourceOf(value: unknown, indent: string, used = 0): string {
  if (Array.isArray(value)) return `[${value.map((item) => sourceOf(item, indent)).join(", ")}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const entries = Object.entries(value)
    .filter(([, each]) => each !== undefined)
    .map(([key, each]) => entryOf(key, each, `${indent}  `));
  const line = entries.length > 0 ? `{ ${entries.join(", ")} }` : "{}";
  if (indent.length + used + line.length + 3 <= LINE_WIDTH) return line;
  return `{\n${entries.map((entry) => `${indent}  ${entry},\n`).join("")}${indent}}`;
}

export function configText(config: ConfigData): string {
  return `import { defineConfig } from "espalier";\n\nexport default defineConfig(${sourceOf(config, "", LINE_WIDTH)});\n`;
}
