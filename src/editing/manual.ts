/** The pages of `docs/` that editors quote. Of two that describe one name, the first counts. */
export const MANUAL_PAGES = ["moves.md", "nodes.md", "language.md", "rules.md"] as const;

/** In `text`, only backquotes have a meaning: they mark code. */
export interface Note {
  readonly heading?: string;
  readonly text: string;
}

interface Row {
  readonly section: string;
  readonly headings: readonly string[];
  readonly cells: readonly string[];
  /** The pieces of code in its first cell. */
  readonly subjects: readonly string[];
}

const NODE_TABLES = ["Node", "Composite", "Decorator", "Leaf"];
const WORD_TABLES = ["Declaration", "Rule", "Form", "Function", "Parameter", "Name", "Reading"];

/** The columns that read better under another heading, or under none. */
const HEADINGS = new Map<string, string | undefined>([
  ["Child S", "The child succeeds"],
  ["Child F", "The child fails"],
  ["Child R", "The child runs"],
  ["Halt", "Halted"],
  ...["Tick", "Does", "Meaning", "Is", "Takes"].map((heading) => [heading, undefined] as const),
]);

const RESULTS: Readonly<Record<string, string>> = { S: "success", F: "failure", R: "running" };

/** Without links and emphasis, and with the results' letters written out. */
function plain(markdown: string): string {
  const prose = (text: string): string =>
    text.replace(/\*\*|\b_|_\b/g, "").replace(/\b[SFR]\b/g, (letter) => RESULTS[letter]);
  return markdown
    .replace(/\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replaceAll("\\|", "|")
    .replace(/\s+/g, " ")
    .replace(/(`[^`]*`)|[^`]+/g, (part, code?: string) => code ?? prose(part))
    .replace(/(?<=^|\. )[a-z]/g, (letter) => letter.toUpperCase())
    .replace(/[^.]$/, "$&.");
}

function cellsOf(line: string): string[] {
  return line
    .split(/(?<!\\)\|/)
    .slice(1, -1)
    .map((cell) => cell.trim());
}

function notesOf({ headings, cells }: Row): Note[] {
  const notes = cells
    .map((cell, column) => ({ column: headings[column], text: plain(cell) }))
    .slice(1)
    .filter(({ column, text }) => text && !/^(?:Ports|Default)/.test(column));
  return notes.map(({ column, text }) => {
    const heading = HEADINGS.has(column) ? HEADINGS.get(column) : column;
    return notes.length > 1 || column === "Gives" ? { heading, text } : { text };
  });
}

/** What the manual says of each node and word, read from its own pages so that it stands once. */
export class Manual {
  private readonly rows: Row[] = [];
  /** The first paragraph under each heading, and the first that begins with each name. */
  private readonly openings = new Map<string, string>();
  private readonly mentions = new Map<string, string>();

  constructor(pages: readonly string[]) {
    let section = "";
    for (const block of pages.flatMap((page) => page.trim().split(/(?:\r?\n){2,}/))) {
      if (/^#+ .*$/.test(block)) section = block.replace(/^#+ /, "");
      else if (block.startsWith("|")) this.addTable(block, section);
      else this.addParagraph(block, section);
    }
  }

  private addTable(table: string, section: string): void {
    const [headings, , ...rows] = table.split(/\r?\n/).map(cellsOf);
    for (const cells of rows) {
      const subjects = Array.from(cells[0].matchAll(/`([^`]+)`/g), ([, code]) => code);
      this.rows.push({ section, headings, cells, subjects });
    }
  }

  private addParagraph(paragraph: string, section: string): void {
    if (!this.openings.has(section)) this.openings.set(section, paragraph);
    const name = /^`(\w+)/.exec(paragraph)?.[1];
    if (name && !this.mentions.has(name)) this.mentions.set(name, paragraph);
  }

  private find(tables: readonly string[], fits: (subject: string) => boolean): Row | undefined {
    return this.rows.find(
      ({ headings, subjects }) => tables.includes(headings[0]) && subjects.some(fits),
    );
  }

  node(name: string): Note[] {
    const row = this.find(NODE_TABLES, (subject) => subject.split(" ")[0] === name);
    const paragraph = this.openings.get(name) ?? (row ? undefined : this.mentions.get(name));
    if (paragraph) return [{ text: plain(paragraph) }];
    return row ? notesOf(row) : [];
  }

  port(node: string, port: string): Note[] {
    const row = this.rows.find(
      ({ section, headings, subjects }) =>
        section === node && headings[0].startsWith("Port") && subjects.includes(port),
    );
    return row ? notesOf(row) : [];
  }

  /** A keyword, a function or a reading, with an example of its use. */
  word(word: string): { usage: string; notes: Note[] } | undefined {
    const wordsOf = (subject: string): string[] => subject.split(/[^\w.]+/);
    const starts = (subject: string): boolean => wordsOf(subject)[0] === word;
    const has = (subject: string): boolean => wordsOf(subject).includes(word);
    const row = this.find(WORD_TABLES, starts) ?? this.find(WORD_TABLES, has);
    return row && { usage: row.subjects.find(has)!, notes: notesOf(row) };
  }
}
