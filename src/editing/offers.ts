import { dirname, relative } from "pathe";
import { dialectOf } from "../language/source.js";
import { describe, usageOfPort, type Description } from "./describe.js";
import { mentionsIn, ownerOf, type Meaning } from "./mentions.js";
import type { Program } from "./program.js";
import { EVERYDAY, templateOf } from "./templates.js";
import type { Range } from "./text.js";
import { isOfUse, type NodeInfo, type PortInfo } from "./vocabulary.js";

/** One thing that could be typed at a place. */
export interface Offer {
  readonly label: string;
  readonly kind:
    | "node"
    | "port"
    | "variable"
    | "constant"
    | "reading"
    | "function"
    | "keyword"
    | "value"
    | "file";
  readonly detail?: string;
  /** What to write, if it is more than the label. `${1:text}` is a field to fill in. */
  readonly snippet?: string;
  describe?(): Description | undefined;
}

/** The range is the part of a word that is typed already. The likeliest offers come first. */
export interface Completion extends Range {
  readonly offers: readonly Offer[];
}

const field = (value: string, index: number): string => `\${${index + 1}:${value}}`;

const isRare = ({ name, origin }: NodeInfo): boolean =>
  origin === "built-in" && !EVERYDAY.includes(name);

/** What is on offer at one place of one file, whatever its dialect. */
export class Offers {
  constructor(
    private readonly program: Program,
    private readonly file: string,
    private readonly typed: Range,
  ) {}

  private named(label: string, kind: Offer["kind"], meaning: Meaning, detail?: string): Offer {
    return { label, kind, detail, describe: () => describe(label, meaning, this.program) };
  }

  node(name: string): NodeInfo | undefined {
    return this.program.nodesIn(dialectOf(this.file)).get(name);
  }

  /** With `whole`, each brings the ports that it needs and a place for its children. */
  nodes(whole: boolean): Offer[] {
    const { program } = this;
    const dialect = dialectOf(this.file);
    return [...program.nodesIn(dialect).values()]
      .filter((node) => isOfUse(node, program.document, program.setting.shape))
      .sort((a, b) => Number(isRare(a)) - Number(isRare(b)))
      .map((node) => {
        const detail =
          node.origin === "built-in" ? node.kind : node.origin === "tree" ? "tree" : "leaf";
        const offer = this.named(node.name, "node", { kind: "node", node }, detail);
        if (!whole) return offer;
        // A brace in a field would end it.
        const mark = (value: string, index: number): string =>
          value.replace(/[^{}]+/, (bare) => field(bare, index));
        const { opening, closing } = templateOf(node, dialect, mark);
        const text = closing ? `${opening}\n\t\${${node.ports.length + 1}}\n${closing}` : opening;
        return { ...offer, snippet: dialect === "xml" ? text.slice(1) : text };
      });
  }

  ports(
    node: NodeInfo,
    given: readonly string[],
    snippet: (port: PortInfo) => string | undefined,
  ): Offer[] {
    return node.ports
      .filter(({ name }) => !given.includes(name))
      .map((port) => ({
        ...this.named(
          port.name,
          "port",
          { kind: "port", node, port },
          usageOfPort(port).slice(port.name.length).trim(),
        ),
        snippet: snippet(port),
      }));
  }

  /** Those that `tree` sees. A name that is only ever read is a mistake, and is not passed on. */
  variables(tree: string | undefined, toWrite = false): Offer[] {
    const { program, file, typed } = this;
    const locals = mentionsIn(program)
      .filter(
        ({ meaning, role }) => tree !== undefined && ownerOf(meaning) === tree && role !== "uses",
      )
      .filter((each) => each.file !== file || each.from !== typed.from)
      .map(({ name, meaning }) =>
        this.named(name, "variable", meaning, meaning.kind === "port" ? "parameter" : "variable"),
      );
    const globals = program.document.globals
      .filter(({ kind }) => !toWrite || kind !== "const")
      .map((global) =>
        this.named(
          global.name,
          global.kind === "const" ? "constant" : "variable",
          { kind: "global", global },
          global.kind,
        ),
      );
    const readings = [...program.readings.values()]
      .filter(({ isOutput }) => isOutput || !toWrite)
      .map((reading) =>
        this.named(
          reading.name,
          "reading",
          { kind: "reading", reading },
          reading.channel?.unit ?? reading.type,
        ),
      );
    return distinct([...locals, ...globals, ...readings]);
  }

  functions(names: readonly string[]): Offer[] {
    return names.map((name) => ({
      ...this.named(name, "function", { kind: "function" }),
      snippet: `${name}(\${1})`,
    }));
  }

  keywords(words: readonly string[], snippets: Readonly<Record<string, string>> = {}): Offer[] {
    const { manual } = this.program.setting;
    return words.map((label) => ({
      label,
      kind: "keyword",
      snippet: snippets[label],
      describe: () => manual.word(label),
    }));
  }

  values(words: readonly string[]): Offer[] {
    return words.map((label) => ({ label, kind: "value" }));
  }

  /** What `running` can ask about. */
  watchable(): Offer[] {
    const mentions = mentionsIn(this.program).filter(
      ({ file, from }) => file !== this.file || from !== this.typed.from,
    );
    const labels = mentions.filter(
      ({ meaning, role }) => meaning.kind === "label" && role === "defines",
    );
    const nodes = mentions.filter(
      ({ meaning, role }) => meaning.kind === "node" && meaning.node && role === "uses",
    );
    return distinct(
      [...labels, ...nodes].map(({ name, meaning }) =>
        this.named(/^\w+$/.test(name) ? name : `"${name}"`, "node", meaning, meaning.kind),
      ),
    );
  }

  files(): Offer[] {
    const { files, treeFiles } = this.program.setting;
    return treeFiles
      .filter((each) => files.identityOf(each) !== files.identityOf(this.file))
      .map((each) => ({ label: relative(dirname(this.file), each), kind: "file" }));
  }
}

function distinct(offers: readonly Offer[]): Offer[] {
  const seen = new Set<string>();
  return offers.filter(({ label }) => !seen.has(label) && seen.add(label));
}
