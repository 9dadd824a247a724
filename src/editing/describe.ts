import type { Span } from "../base/span.js";
import { ARROWS } from "../language/btc/operators.js";
import { commentsIn } from "../language/comments.js";
import { dialectOf } from "../language/source.js";
import type { Note } from "./manual.js";
import type { Meaning } from "./mentions.js";
import type { Program } from "./program.js";
import type { NodeInfo, PortInfo, Reading } from "./vocabulary.js";

/** What an editor says of a name. */
export interface Description {
  /** Code that shows how it is declared or used. */
  readonly usage: string;
  readonly notes: readonly Note[];
}

export function usageOfPort({
  name,
  direction,
  type,
  isNeeded,
  default: fallback,
}: PortInfo): string {
  const optional = !isNeeded && fallback === undefined ? "?" : "";
  const given = fallback === undefined ? "" : ` = ${fallback}`;
  return `${name}${optional} ${ARROWS[direction]} ${type ?? "any"}${given}`;
}

function usageOfNode({ name, ports, mostChildren }: NodeInfo): string {
  const list = ports.length > 0 ? ` (${ports.map(usageOfPort).join(", ")})` : "";
  return (
    name + list + (mostChildren === 0 ? "" : mostChildren === 1 ? " { child }" : " { children }")
  );
}

/** The author's own words: the comment that stands straight above a line, or at its end. */
function commentOn({ file, line }: Span, program: Program): Note[] {
  if (dialectOf(file) !== "btc" || program.syntaxOf(file).firstError) return [];
  return commentsIn(file, program.sourceOf(file))
    .filter(({ span, lines, trails }) => (trails ? span.line : span.line + lines.length) === line)
    .map(({ lines }) => ({ text: lines.join(" ") }));
}

const ORIGINS: Readonly<Record<NodeInfo["origin"], string | undefined>> = {
  "built-in": undefined,
  tree: undefined,
  leaf: "One of the project's leaves.",
  declared: "A leaf that is declared, and not written yet.",
};

function describeNode(node: NodeInfo, program: Program): Description {
  const { topic, span, origin } = node;
  const notes = [
    ...(topic ? program.setting.manual.node(topic) : []),
    ...(span ? commentOn(span, program) : []),
    ...(ORIGINS[origin] ? [{ text: ORIGINS[origin] }] : []),
  ];
  return { usage: usageOfNode(node), notes };
}

function describeReading(
  { name, type, isOutput, channel }: Reading,
  program: Program,
): Description {
  const { manual } = program.setting;
  const usage = `${name}: ${type}`;
  if (!channel) {
    // The manual speaks of these by the example of a sonar called `front`.
    const example = name.replace(/^.*(?=\.(?:age|dead)$)/, "front");
    return { usage, notes: manual.word(example)?.notes ?? [] };
  }
  const { min, max, unit } = channel;
  const range = type === "int" ? `, from ${min} to ${max}${unit ? ` ${unit}` : ""}` : "";
  return {
    usage,
    notes: [{ text: `${isOutput ? "An output" : "A reading"} of the robot${range}.` }],
  };
}

function lineAt({ file, line }: Span, program: Program): string {
  const { tokens } = program.syntaxOf(file);
  const code = tokens.filter(
    ({ kind, span }) => span.line === line && kind !== "comment" && kind !== "end",
  );
  const last = code.at(-1);
  return last ? program.sourceOf(file).slice(code[0].offset, last.offset + last.span.length) : "";
}

export function describe(
  name: string,
  meaning: Meaning,
  program: Program,
): Description | undefined {
  const { manual } = program.setting;
  switch (meaning.kind) {
    case "node":
      return meaning.node && describeNode(meaning.node, program);
    case "port": {
      const { node, port } = meaning;
      const choices = port.choices?.map((choice) => `\`"${choice}"\``).join(", ");
      const notes = [
        ...(node.topic ? manual.port(node.topic, name) : []),
        ...(choices ? [{ text: `One of ${choices}.` }] : []),
        { text: `A port of \`${node.name}\`.` },
      ];
      return { usage: usageOfPort(port), notes };
    }
    case "reading":
      return describeReading(meaning.reading, program);
    case "global": {
      const { kind, span, implied } = meaning.global;
      if (implied) return { usage: `@${name}`, notes: [{ text: "A key that every tree sees." }] };
      const notes = [
        ...commentOn(span, program),
        ...(manual.word(kind.split(" ")[0])?.notes ?? []),
      ];
      return { usage: lineAt(span, program), notes };
    }
    case "local": {
      const { tree } = meaning;
      const variables = program.checked.entry?.tree.variables ?? [];
      const type = variables.find(
        (each) => each.name === (tree === program.document.entry ? name : `${tree}/${name}`),
      )?.type;
      return {
        usage: type ? `${name}: ${type.settled}` : name,
        notes: [{ text: `It belongs to the tree \`${tree}\`.` }],
      };
    }
    case "rule": {
      const { kind, span } = meaning.rule;
      return {
        usage: lineAt(span, program),
        notes: [...commentOn(span, program), ...(manual.word(kind)?.notes ?? [])],
      };
    }
    case "label":
      return { usage: `${name}:`, notes: manual.word("cruise")?.notes ?? [] };
    case "function":
      return manual.word(name);
  }
}
