import type { Diagnostic } from "../base/diagnostics.js";
import type { Files } from "../base/files.js";
import type { Span } from "../base/span.js";
import { checkFile, namesIn, type Checked } from "../compiler/check.js";
import { compiledOf } from "../compiler/compile.js";
import type { RobotShape } from "../compiler/shape.js";
import type { Document } from "../language/model.js";
import { dialectOf, type Dialect } from "../language/source.js";
import { takenNames } from "../language/taken-names.js";
import { excessOver, type Limits } from "../robot/too-large.js";
import { parseBtc, type BtcSyntax } from "./btc-syntax.js";
import type { Manual } from "./manual.js";
import { btcGrammar } from "./structure/btc.js";
import type { Grammar } from "./structure/outline.js";
import { xmlGrammar } from "./structure/xml.js";
import { Lines, type Place } from "./text.js";
import { nodesFor, readingsOf, type NodeInfo, type Reading } from "./vocabulary.js";

/** A project as an editor has it. */
export interface Setting {
  /** They give the text that has not been saved. */
  readonly files: Files;
  /** Those that may import each other. Of several that import one, the first counts. */
  readonly treeFiles: readonly string[];
  readonly shape: RobotShape;
  /** Without them, any tree fits. */
  readonly limits?: Limits;
  readonly manual: Manual;
  readonly stubs?: boolean;
  /** Where the channels and the leaves are defined. */
  readonly configFile?: string;
  readonly leavesFile?: string;
}

export function remembered<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, make(key));
    return known.get(key)!;
  };
}

/** A file and all that it imports, checked. Its files go by the names that its spans have. */
export class Program {
  readonly checked: Checked;
  readonly document: Document;
  readonly readings: ReadonlyMap<string, Reading>;
  private taken?: Set<string>;

  constructor(
    readonly setting: Setting,
    root: string,
  ) {
    const { files, shape, stubs } = setting;
    const { document, ...checked } = checkFile(files, root, shape, { stubs });
    this.checked = checked;
    this.document = document;
    this.readings = readingsOf(document, shape);
  }

  /** That the tree does not fit the board, if so. */
  sizeProblem(): Diagnostic | undefined {
    const { limits, shape } = this.setting;
    const { entry } = this.checked;
    return limits && entry && excessOver(limits, shape, compiledOf(entry, this.document.sources));
  }

  /** What it calls a file, if that is one of its own. */
  nameFor(file: string): string | undefined {
    const { files } = this.setting;
    const identity = files.identityOf(file);
    return [...this.document.sources.keys()].find((each) => files.identityOf(each) === identity);
  }

  sourceOf(file: string): string {
    return this.document.sources.get(file) ?? "";
  }

  readonly linesOf = remembered((file: string) => new Lines(this.sourceOf(file)));

  placeOf(span: Span): Place {
    return this.linesOf(span.file).placeOf(span);
  }

  readonly nodesIn = remembered((dialect: Dialect): ReadonlyMap<string, NodeInfo> =>
    nodesFor(this.document, this.setting.shape, dialect),
  );

  private readonly isFree = (word: string): boolean => {
    const { shape, stubs } = this.setting;
    this.taken ??= takenNames(this.document, { names: namesIn(shape), stubs });
    return !this.taken.has(word);
  };

  readonly syntaxOf = remembered((file: string): BtcSyntax =>
    parseBtc(file, this.sourceOf(file), this.isFree),
  );

  /** YAML has none. */
  grammarOf(file: string): Grammar | undefined {
    const dialect = dialectOf(file);
    if (dialect === "yaml") return undefined;
    return dialect === "xml" ? xmlGrammar(file) : btcGrammar(file, this.isFree);
  }
}
