import { basename, dirname, isAbsolute, join } from "pathe";
import type { Diagnostic } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { reachable } from "../base/reachable.js";
import { formatBtc } from "../language/btc/format.js";
import { unquote } from "../language/btc/lexer.js";
import { dialectOf, loadSource } from "../language/source.js";
import { rangeOf } from "./btc-syntax.js";
import { completeBtc } from "./complete-btc.js";
import { completeXml } from "./complete-xml.js";
import { describe, type Description } from "./describe.js";
import { quickFix, type QuickFix } from "./fixes.js";
import { highlightsOf } from "./highlight.js";
import { mentionAt, mentionsIn, type Mention } from "./mentions.js";
import type { Completion } from "./offers.js";
import { Program, remembered, type Setting } from "./program.js";
import { vetName, vetUses, type Uses } from "./rename.js";
import type { Grammar } from "./structure/outline.js";
import { btcForms, templateOf, type Template } from "./templates.js";
import {
  at,
  difference,
  holds,
  type FileEdit,
  type Place,
  type Range,
  type TextEdit,
} from "./text.js";
import { isOfUse, type NodeInfo } from "./vocabulary.js";

export const PAUSE_MS = 250;

/** A diagnostic at one of its places. */
export interface Problem extends Place, Pick<Diagnostic, "severity" | "code" | "message" | "hint"> {
  fixes(): QuickFix[];
}

/**
 * All that an editor asks of a project's trees. It remembers what it has read, so each change of a
 * file needs a new one. What cannot be done throws a `UserError` that says why.
 */
export class Editing {
  constructor(private readonly setting: Setting) {}

  private readonly identityOf = remembered((file: string) => this.setting.files.identityOf(file));
  private readonly programAt = remembered((root: string) => new Program(this.setting, root));

  /** A file that cannot be read is empty. */
  private readonly textOf = remembered((file: string): string => {
    try {
      return loadSource(this.setting.files, file);
    } catch (error) {
      if (error instanceof UserError) return "";
      throw error;
    }
  });

  /** The files that import this one by name. Looking for the name first spares reading the rest. */
  private importersOf(file: string): string[] {
    const name = basename(file).toLowerCase();
    return this.setting.treeFiles.filter(
      (each) =>
        this.identityOf(each) !== this.identityOf(file) &&
        this.textOf(each).toLowerCase().includes(name) &&
        this.programAt(each).nameFor(file) !== undefined,
    );
  }

  private rootsAbove(file: string): string[] {
    return [...reachable([file], (each) => this.importersOf(each))];
  }

  /** A file may use what its importer declares, so it is judged as a part of that, unless it has a `main`. */
  private readonly open = remembered((file: string): { program: Program; name: string } => {
    const hasMain = dialectOf(file) === "btc" && /^\s*tree\s+main\b/m.test(this.textOf(file));
    const tops = hasMain
      ? []
      : this.rootsAbove(file).filter((each) => this.importersOf(each).length === 0);
    const top = this.setting.treeFiles.find(
      (each) => tops.includes(each) && this.programAt(each).nameFor(file),
    );
    const program = this.programAt(top ?? file);
    return { program, name: program.nameFor(file)! };
  });

  /** Those of the file, and of all that are checked with it. */
  problems(file: string): Problem[] {
    const { program } = this.open(file);
    return program.checked.diagnostics.flatMap(({ span, also = [], fixes = [], ...said }) =>
      [span, ...also].map((each) => {
        const place = program.placeOf(each);
        return {
          ...said,
          ...place,
          fixes: () => fixes.flatMap((fix) => quickFix(program, place, fix) ?? []),
        };
      }),
    );
  }

  /**
   * That the tree does not fit the board, if so. Finding out can take longer than all of `problems`,
   * so it is for a pause of `PAUSE_MS` in the typing.
   */
  sizeProblem(file: string): Problem | undefined {
    const { program } = this.open(file);
    const found = program.sizeProblem();
    return found && { ...found, ...program.placeOf(found.span), fixes: () => [] };
  }

  /** The files that `problems` speaks of. */
  filesCheckedWith(file: string): string[] {
    return [...this.open(file).program.document.sources.keys()];
  }

  complete(file: string, offset: number): Completion | undefined {
    const { program, name } = this.open(file);
    const complete = { btc: completeBtc, xml: completeXml, yaml: undefined }[dialectOf(file)];
    return complete?.(program, name, offset);
  }

  hover(file: string, offset: number): (Range & Description) | undefined {
    const { program, name } = this.open(file);
    const mention = mentionAt(program, name, offset);
    if (mention) {
      const description = describe(mention.name, mention.meaning, program);
      return description && { from: mention.from, to: mention.to, ...description };
    }
    const source = program.sourceOf(name);
    const keyword = highlightsOf(file, source).find(
      (each) => each.look === "keyword" && holds(each, at(offset)),
    );
    const description = keyword && this.setting.manual.word(source.slice(keyword.from, keyword.to));
    return description && { from: keyword.from, to: keyword.to, ...description };
  }

  definition(file: string, offset: number): Place | undefined {
    const { program, name } = this.open(file);
    const mention = mentionAt(program, name, offset);
    if (!mention) return this.importedAt(program, name, offset);
    const all = mentionsIn(program).filter(({ id }) => id === mention.id);
    const first = (role: Mention["role"]): Mention | undefined =>
      all.find((each) => each.role === role);
    const found =
      this.definitionInCode(mention) ??
      first("defines") ??
      (mention.meaning.kind === "reading" ? undefined : first("writes"));
    return found && { file: found.file, from: found.from, to: found.to };
  }

  private importedAt(program: Program, file: string, offset: number): Place | undefined {
    if (dialectOf(file) !== "btc") return undefined;
    const { tokens } = program.syntaxOf(file);
    const token = tokens.find(
      (each, index) =>
        tokens[index - 1]?.text === "import" &&
        each.kind === "text" &&
        holds(rangeOf(each), at(offset)),
    );
    const path = token && unquote(token).replaceAll("\\", "/");
    const imported = path && program.nameFor(isAbsolute(path) ? path : join(dirname(file), path));
    return imported ? { file: imported, ...at(0) } : undefined;
  }

  /** Where TypeScript gives a leaf or a device its name. */
  private definitionInCode({ name, meaning }: Mention): Place | undefined {
    const { leavesFile, configFile } = this.setting;
    const find = (file: string | undefined, word: string, pattern: string): Place | undefined => {
      const from = file && /^\w+$/.test(word) ? this.textOf(file).search(new RegExp(pattern)) : -1;
      return from < 0 ? undefined : { file: file!, from, to: from + word.length };
    };
    if (meaning.kind === "reading") {
      const [device] = name.split(".");
      return find(configFile, device, String.raw`\b${device}(?="?\s*:)`);
    }
    const node = meaning.kind === "node" || meaning.kind === "port" ? meaning.node : undefined;
    if (node?.origin !== "leaf") return undefined;
    return find(leavesFile, node.name, String.raw`(?<=\bexport\b[^=;]*)\b${node.name}\b`);
  }

  /** A file that two programs import ties a name of one to a name of the other. */
  private usesOf(file: string, offset: number): Uses[] {
    const { program, name } = this.open(file);
    const start = mentionAt(program, name, offset);
    if (!start) return [];
    const keyOf = (each: Mention): string =>
      `${this.identityOf(each.file)} ${each.from} ${each.impliedBy ? each.id : ""}`;
    const uses = new Map<Program, Mention[]>();
    const [places, files] = [new Set([keyOf(start)]), new Set([name])];
    for (let known = 0; known < places.size;) {
      known = places.size;
      const roots = [...files].flatMap((each) => this.rootsAbove(each));
      for (const other of new Set([program, ...roots.map((root) => this.open(root).program)])) {
        const all = mentionsIn(other).filter((each) => each.name === start.name);
        const ids = new Set(all.filter((each) => places.has(keyOf(each))).map(({ id }) => id));
        const mentions = all.filter(({ id }) => ids.has(id));
        if (mentions.length > 0) uses.set(other, mentions);
        for (const each of mentions) {
          places.add(keyOf(each));
          files.add(each.file);
        }
      }
    }
    return Array.from(uses, ([program, mentions]) => ({ program, mentions }));
  }

  private distinct(uses: readonly Uses[]): Mention[] {
    const all = uses.flatMap(({ mentions }) => mentions);
    return [
      ...new Map(all.map((each) => [`${this.identityOf(each.file)} ${each.from}`, each])).values(),
    ];
  }

  references(file: string, offset: number): (Place & Pick<Mention, "role">)[] {
    return this.distinct(this.usesOf(file, offset)).map(({ file, from, to, role }) => ({
      file,
      from,
      to,
      role,
    }));
  }

  /** The name that `rename` would change. */
  renameable(file: string, offset: number): Range {
    const { program, name } = this.open(file);
    const mention = mentionAt(program, name, offset);
    if (!mention) throw new UserError("There is no name here to rename.");
    vetUses(this.usesOf(file, offset));
    return { from: mention.from, to: mention.to };
  }

  rename(file: string, offset: number, name: string): FileEdit[] {
    this.renameable(file, offset);
    const uses = this.usesOf(file, offset);
    if (uses[0].mentions[0].name === name) return [];
    vetName(name, uses);
    return this.distinct(uses).map(({ file, from, to }) => ({ file, from, to, insert: name }));
  }

  /** Only `.btc` has a layout of its own. A file with a syntax error throws a `TreeError`. */
  format(file: string): TextEdit[] {
    if (dialectOf(file) !== "btc") return [];
    const source = loadSource(this.setting.files, file);
    const formatted = formatBtc(file, source);
    return formatted === source ? [] : [difference(source, formatted)];
  }

  /** For a diagram, with `editTree`. YAML has none. */
  grammar(file: string): Grammar | undefined {
    const { program, name } = this.open(file);
    return program.grammarOf(name);
  }

  nodes(file: string): ReadonlyMap<string, NodeInfo> {
    return this.open(file).program.nodesIn(dialectOf(file));
  }

  describeNode(file: string, node: NodeInfo): Description | undefined {
    return describe(node.name, { kind: "node", node }, this.open(file).program);
  }

  /** All that can be added to the file's trees. */
  palette(file: string): Template[] {
    const { document } = this.open(file).program;
    const { shape } = this.setting;
    const dialect = dialectOf(file);
    const nodes = [...this.nodes(file).values()].filter((node) => isOfUse(node, document, shape));
    const ranging = shape.sensors.find((sensor) => sensor.ranging);
    const forms =
      dialect === "btc" ? btcForms(ranging ? `${ranging.name} < 20cm` : "now < 5s") : [];
    return [...nodes.map((node) => templateOf(node, dialect)), ...forms];
  }
}
