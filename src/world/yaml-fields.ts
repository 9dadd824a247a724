import { isAlias, isMap, isScalar, isSeq, parseDocument, type Document } from "yaml";
import { formatDiagnostic, type Diagnostic } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { spanFinder } from "../base/span.js";
import { didYouMean } from "../base/words.js";

/** It comes with text copied from a web page, and YAML does not count it as a space. */
const NO_BREAK_SPACE = "\u00A0";

/** A YAML file that is being checked. Its errors are gathered, so that one run reports them all. */
export class YamlFile {
  readonly root: Field;
  readonly document: Document;
  private readonly spanAt: ReturnType<typeof spanFinder>;
  private readonly errors: Diagnostic[] = [];

  constructor(
    private readonly file: string,
    private readonly text: string,
    what: string,
  ) {
    this.spanAt = spanFinder(file, text);
    this.document = parseDocument(text.replaceAll(NO_BREAK_SPACE, " "), { prettyErrors: false });
    // What follows a syntax error is usually its echo.
    for (const { pos, message } of this.document.errors.slice(0, 1)) this.report(pos, message);
    this.throwErrors();
    this.root = new Field(this, what, this.document.contents);
  }

  get hasErrors(): boolean {
    return this.errors.length > 0;
  }

  report([start, end]: readonly number[], message: string, hint?: string): void {
    const span = this.spanAt(start, end - start);
    this.errors.push({ severity: "error", code: "yaml", message, hint, span });
  }

  throwErrors(): void {
    if (!this.hasErrors) return;
    const sources = new Map([[this.file, this.text]]);
    const inOrder = this.errors.toSorted((a, b) => a.span.line - b.span.line);
    throw new UserError(inOrder.map((error) => formatDiagnostic(error, sources)).join("\n\n"));
  }
}

/** One value of a file. Asked for what it is not, it reports that and gives a stand-in. */
export class Field {
  private readonly node: unknown;
  private readonly range: readonly number[];

  /** A field with no `file` is part of one that was already reported, and stays quiet. */
  constructor(
    private readonly file: YamlFile | undefined,
    private readonly what: string,
    node: unknown,
  ) {
    this.node = file && isAlias(node) ? node.resolve(file.document) : node;
    this.range = (node as { range?: number[] } | null)?.range ?? [0, 1];
  }

  report(message: string, hint?: string): void {
    this.file?.report(this.range, message, hint);
  }

  /** For a check of the whole, which means nothing if one of the parts was a stand-in. */
  reportIfSound(message: string): void {
    if (!this.file?.hasErrors) this.report(message);
  }

  number(min: number, max: number): number {
    const written = this.scalar();
    const value = /^-?\d+(\.\d+)?$/.test(String(written)) ? Number(written) : written;
    if (typeof value === "number" && value >= min && value <= max) return value;
    const hint = /^-?[\d.,]+\s*\D+$/.test(String(value)) ? "Leave the unit out." : undefined;
    this.report(`${this.what} must be a number from ${min} to ${max}`, hint);
    return min;
  }

  flag(): boolean {
    const value = this.scalar();
    if (typeof value !== "boolean") this.report(`${this.what} must be true or false`);
    return value === true;
  }

  text(): string {
    const value = this.scalar();
    if (value === undefined || value === null) this.report(`${this.what} must be some text`);
    return String(value);
  }

  /** A key with nothing after it is an empty list. */
  list(itemName: string, least = 0): Field[] {
    const items = isSeq(this.node) ? this.node.items : this.scalar() === null ? [] : undefined;
    if (items && items.length >= least) {
      return items.map((item) => new Field(this.file, itemName, item));
    }
    this.report(`${this.what} must be a list${least ? ` of ${least} or more` : ""}`);
    return Array.from({ length: least }, () => quiet());
  }

  pair(first: string, second: string): [Field, Field] {
    if (isSeq(this.node) && this.node.items.length === 2) {
      const [a, b] = this.node.items;
      return [new Field(this.file, first, a), new Field(this.file, second, b)];
    }
    this.report(`${this.what} must be two numbers in brackets: [${first}, ${second}]`);
    return [quiet(), quiet()];
  }

  record<Required extends string, Optional extends string>(
    required: readonly Required[],
    optional: readonly Optional[],
  ): Record<Required, Field> & Partial<Record<Optional, Field>> {
    const keys: string[] = [...required, ...optional];
    const fields: Record<string, Field> = {};
    const listed = keys.map((key) => `\`${key}\``).join(", ");
    if (isMap(this.node)) {
      for (const pair of this.node.items) {
        const key = String(pair.key);
        if (keys.includes(key)) {
          fields[key] = new Field(this.file, `\`${key}\``, pair.value ?? { range: this.range });
        } else {
          const hint = didYouMean(key, keys) ?? `It takes ${listed}.`;
          new Field(this.file, key, pair.key).report(`${this.what} has no \`${key}\``, hint);
        }
      }
      for (const key of required) if (!fields[key]) this.report(`${this.what} needs \`${key}\``);
    } else {
      this.report(`${this.what} must be keys and values: ${listed}`);
    }
    for (const key of required) fields[key] ??= quiet();
    return fields as Record<Required, Field> & Partial<Record<Optional, Field>>;
  }

  private scalar(): unknown {
    return isScalar(this.node) ? this.node.value : undefined;
  }
}

function quiet(): Field {
  return new Field(undefined, "", null);
}
