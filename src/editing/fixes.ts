import type { Fix } from "../base/advice.js";
import { UserError } from "../base/errors.js";
import { isName } from "../language/btc/operators.js";
import { dialectOf } from "../language/source.js";
import type { Program } from "./program.js";
import { editTree, type TreeEdit } from "./structure/edits.js";
import { itemAt, pathAt, type Item, type Outline, type Path } from "./structure/outline.js";
import { sampleFor } from "./templates.js";
import {
  at,
  difference,
  findWord,
  holds,
  startOfLine,
  type FileEdit,
  type Place,
  type TextEdit,
} from "./text.js";

export interface QuickFix {
  readonly title: string;
  readonly edits: readonly FileEdit[];
}

/** A file as a fix needs it. Its outline is empty while it has a syntax error. */
class Site {
  readonly source: string;
  private readonly outline?: Outline;
  readonly path?: Path;
  readonly item?: Item;

  constructor(
    private readonly program: Program,
    readonly place: Place,
  ) {
    this.source = program.sourceOf(place.file);
    this.outline = program.grammarOf(place.file)?.read(this.source);
    this.path = this.outline && pathAt(this.outline, place.from);
    this.item = this.path && itemAt(this.outline!, this.path);
  }

  fix(title: string, ...edits: TextEdit[]): QuickFix {
    return {
      title,
      edits: edits.map(({ from, to, insert }) => ({ file: this.place.file, from, to, insert })),
    };
  }

  restructure(title: string, edit: TreeEdit): QuickFix | undefined {
    try {
      const { source } = editTree(this.program.grammarOf(this.place.file)!, this.source, edit);
      return this.fix(title, difference(this.source, source));
    } catch (error) {
      if (error instanceof UserError) return undefined;
      throw error;
    }
  }

  /** Above the first tree, and above the comments that stand by that. */
  get roomForDeclaration(): number | undefined {
    const first = this.outline?.trees[0];
    if (!first) return undefined;
    const above = /(?:^[ \t]*#.*\n)*$(?![^])/m.exec(
      this.source.slice(0, startOfLine(this.source, first.from)),
    );
    return above?.index ?? 0;
  }
}

function respell(
  site: Site,
  written: string,
  meant: string,
  isExact: boolean,
): QuickFix | undefined {
  const { source, place, item } = site;
  const title = `Change \`${written}\` to \`${meant}\``;
  // An XML element has its name in its closing tag too, or in its `ID`.
  const isNamed = item?.title === written && item.names.length > 0;
  if (isNamed && !item.ports.some((port) => holds(port, place))) {
    return site.fix(title, ...item.names.map((range) => ({ ...range, insert: meant })));
  }
  const reach =
    isExact || isName(written) ? place.to : source.indexOf("\n", place.to) + 1 || source.length;
  const found = findWord(source, written, { from: place.from, to: reach });
  return found && site.fix(title, { ...found, insert: meant });
}

/** The edits that carry a fix out at a place, if it can be done in that dialect and on that text. */
export function quickFix(program: Program, place: Place, fix: Fix): QuickFix | undefined {
  const site = new Site(
    program,
    fix.kind === "respell" && fix.at ? program.placeOf(fix.at) : place,
  );
  const { source, path, item } = site;
  const dialect = dialectOf(place.file);
  switch (fix.kind) {
    case "respell":
      return respell(site, fix.written, fix.meant, fix.at !== undefined);
    case "replace":
      return site.fix(fix.text.trim() ? `Write \`${fix.text}\`` : "Remove it", {
        ...place,
        insert: fix.text,
      });
    case "requote": {
      const inner = source.slice(place.from + 1, place.to).replace(/[“”»"'‘’`]$/, "");
      return site.fix("Use straight double quotes", {
        ...place,
        insert: `"${inner.replaceAll('"', '\\"')}"`,
      });
    }
    case "add-port": {
      const port =
        item &&
        program
          .nodesIn(dialect)
          .get(item.title)
          ?.ports.find(({ name }) => name === fix.port);
      if (!port || !path) return undefined;
      const setting = {
        name: port.name,
        direction: port.direction,
        value: sampleFor(port, dialect),
      };
      return site.restructure(`Add the port \`${port.name}\``, {
        kind: "set-port",
        path,
        port: setting,
      });
    }
    case "group": {
      // The children of `Timeout {...} until c` are that node's, but those of an `if` are not one list.
      if (!path || item?.children[0]?.role !== "node") return undefined;
      const template = program.grammarOf(place.file)!.sequence;
      const edit = {
        kind: "wrap",
        path: [...path, 0],
        template,
        count: item.children.length,
      } as const;
      return site.restructure("Group its children in a `Sequence`", edit);
    }
    case "declare": {
      const offset =
        dialect === "btc" && isName(fix.variable) ? site.roomForDeclaration : undefined;
      if (offset === undefined) return undefined;
      const gap = source[offset - 2] === "\n" || offset === 0 ? "\n\n" : "\n";
      return site.fix(`Declare \`${fix.variable}\``, {
        ...at(offset),
        insert: `var ${fix.variable}${gap}`,
      });
    }
  }
}
