import { basename } from "pathe";
import { UserError } from "../base/errors.js";
import { FUNCTIONS, isName, RUNNING } from "../language/btc/operators.js";
import { dialectOf } from "../language/source.js";
import { DECLARING_WORDS, PARAMETER_WORDS, STATEMENT_WORDS } from "./btc-syntax.js";
import { mentionsIn, ownerOf, type Mention } from "./mentions.js";
import type { Program } from "./program.js";

/** The mentions of one thing in one program. */
export interface Uses {
  readonly program: Program;
  readonly mentions: readonly Mention[];
}

const KEYWORDS = [
  ...DECLARING_WORDS,
  ...PARAMETER_WORDS,
  ...STATEMENT_WORDS,
  "then",
  "within",
  "true",
  "false",
];

function where({ file, from }: Mention, program: Program): string {
  return `${basename(file)}:${program.sourceOf(file).slice(0, from).split("\n").length}`;
}

/** Why the thing cannot have another name, whatever that is. */
function objection({ name, meaning }: Mention, { document }: Program): string | undefined {
  if (meaning.kind === "function") return `\`${name}\` is a function of the language.`;
  if (meaning.kind === "reading") {
    return `\`${name}\` is the robot's. ${meaning.reading.channel ? "The config names it." : "Its name is fixed."}`;
  }
  if (meaning.kind !== "node" && meaning.kind !== "port") return undefined;
  const { node } = meaning;
  const subject = meaning.kind === "port" ? `\`${name}\` is a port of` : `\`${name}\` is`;
  if (node?.origin === "built-in") return `${subject} a built-in node.`;
  if (node?.origin === "leaf") return `${subject} a leaf. Rename it in the project's leaves.`;
  const isEntry = meaning.kind === "node" && name === document.entry;
  return isEntry ? `The tree that runs must be called \`${name}\`.` : undefined;
}

/** Throws a `UserError` unless every mention is known, and is spelt out in a file that can be edited. */
export function vetUses(all: readonly Uses[]): void {
  for (const { program, mentions } of all) {
    const reason = mentions.map((mention) => objection(mention, program)).find(Boolean);
    if (reason) throw new UserError(reason);
    const broken = program.checked.diagnostics.find(({ code }) =>
      ["syntax", "import", "too-deep"].includes(code),
    );
    if (broken) {
      const { file, line } = broken.span;
      throw new UserError(
        `Mend the mistake at ${basename(file)}:${line} first: it may hide a use of the name.`,
      );
    }
    for (const mention of mentions) {
      const { name, file, impliedBy } = mention;
      if (dialectOf(file) !== "btc") {
        throw new UserError(
          `\`${name}\` is used at ${where(mention, program)}, and only \`.btc\` files can be renamed in.`,
        );
      }
      if (impliedBy) {
        throw new UserError(
          `At ${where(mention, program)}, \`${impliedBy}\` leaves out its port \`${name}\`, which then means the variable of that name. Write the port out first.`,
        );
      }
    }
  }
}

/** Whether two things could not have one name. A node and a variable can both stand bare as a child. */
function clashes({ meaning: one }: Mention, { meaning: other }: Mention): boolean {
  const kinds = [one.kind, other.kind];
  if (kinds.includes("rule")) return one.kind === other.kind;
  if (kinds.includes("label")) return kinds.every((kind) => kind === "label" || kind === "node");
  const [owner, othersOwner] = [ownerOf(one), ownerOf(other)];
  const isLeafs = [one.kind === "port" && !owner, other.kind === "port" && !othersOwner];
  if (isLeafs.includes(true))
    return one.kind === "port" && other.kind === "port" && one.node.name === other.node.name;
  return owner === undefined || othersOwner === undefined || owner === othersOwner;
}

/** Throws a `UserError` if the name is no name, or would mean something else too. */
export function vetName(name: string, all: readonly Uses[]): void {
  if (!isName(name)) {
    throw new UserError(
      `\`${name}\` is not a name: that has the letters A to Z, digits and \`_\`, and starts with no digit.`,
    );
  }
  if (KEYWORDS.includes(name)) throw new UserError(`\`${name}\` is a keyword.`);
  for (const { program, mentions } of all) {
    const [renamed] = mentions;
    const { meaning } = renamed;
    const rival = mentionsIn(program).find(
      (each) =>
        each.name === name &&
        each.id !== renamed.id &&
        each.meaning.kind !== "function" &&
        clashes(renamed, each),
    );
    const node = program.nodesIn("btc").get(name);
    const standsApart =
      meaning.kind === "rule" ||
      meaning.kind === "label" ||
      (meaning.kind === "port" && !ownerOf(meaning));
    if (!standsApart) {
      if ([...FUNCTIONS, RUNNING].includes(name))
        throw new UserError(`\`${name}\` is a function of the language.`);
      if (program.readings.has(name))
        throw new UserError(`\`${name}\` is one of the robot's readings or outputs.`);
      if (node?.origin === "built-in") throw new UserError(`\`${name}\` is a built-in node.`);
      if (node?.origin === "leaf")
        throw new UserError(`\`${name}\` is one of the project's leaves.`);
    }
    if (rival) throw new UserError(`\`${name}\` is in use already, at ${where(rival, program)}.`);
  }
}
