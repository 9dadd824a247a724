import { existsSync } from "node:fs";
import { formatDiagnostic } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { shortPath } from "../base/paths.js";
import { convertFile } from "../compiler/convert/convert.js";
import { printPalette } from "../compiler/convert/palette.js";
import { dialectOf } from "../language/source.js";
import { console, keepOutputClear, printableLines } from "../node/console.js";
import { disk, writeText } from "../node/disk.js";
import { loadProject } from "../node/project.js";

interface Options {
  readonly output?: string;
  readonly palette?: boolean;
  readonly force?: boolean;
  readonly stubs?: boolean;
  readonly tree?: string;
  readonly config?: string;
}

export async function run(given: string | undefined, options: Options): Promise<void> {
  const { output, palette, force, stubs, tree, config } = options;
  const to = output === undefined ? undefined : dialectOf(output);
  if (palette && to && to !== "xml") throw new UserError("A palette is XML. Write an .xml file.");
  if (to === "yaml") throw new UserError("YAML is only read. Write a .btc or an .xml file.");
  if (output !== undefined && existsSync(output) && !force) {
    throw new UserError(`${output} exists already. Add --force to replace it.`);
  }
  if (output === undefined) keepOutputClear();
  const project = await loadProject({ from: given, config });
  const { text, notes, sources } = palette
    ? { text: printPalette(project.shape), notes: [], sources: new Map() }
    : convertFile(disk, given ?? shortPath(project.config.tree), project.shape, {
        to,
        stubs,
        tree,
      });
  for (const note of notes) console.error(`${formatDiagnostic(note, sources)}\n`);
  if (output === undefined)
    process.stdout.write(process.stdout.isTTY ? printableLines(text) : text);
  else writeText(output, text);
}
