/** The hints that show syntax, as one dialect writes it. One that it has no use for is left out. */
export interface Spelling {
  /** What a word from another language is here, if that is no node. */
  readonly keywords?: ReadonlyMap<string, string>;
  /** How a keyword is used, for one that was read as an unknown name. */
  readonly usages?: ReadonlyMap<string, string>;

  addEntry(tree: string): string;
  declareNode(node: string): string;
  readonly writeAsTree: string;
  readonly addChildren: string;
  readonly removeChildren: string;

  addPort(node: string, port: string): string;
  turnArrow?(port: string, arrow: string, variable: string): string;
  writeToVariable(port: string, arrow: string, variable: string): string;

  declareVariable(variable: string): string;
  readonly setFirst: string;
  /** For a name that may be one of a C++ program's enums. */
  numberEnum?(name: string): string | undefined;
  /** For the use of a subtree that keeps a variable from the trees on its other side. */
  shareVariable?(variable: string): string;
  readonly compareOrRename: string;

  /** For text that looks like a variable's name. */
  readVariable?(variable: string): string;
  readonly writeBool: string;
  readonly writeText: string;
  /** A time of so many seconds. */
  seconds?(count: number): string;
  readonly intToBool?: string;
  readonly boolToInt?: string;
}
