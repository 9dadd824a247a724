import { formatDiagnostic, hasErrors, type Diagnostic } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { shortPath } from "../base/paths.js";
import { startOf } from "../base/span.js";
import { counted } from "../base/words.js";
import { checkFile } from "../compiler/check.js";
import { compiledOf } from "../compiler/compile.js";
import { console, keepOutputClear, printJson } from "../node/console.js";
import { disk } from "../node/disk.js";
import { loadProject, requireProject } from "../node/project.js";
import { sizeProblem } from "../robot/too-large.js";

interface Options {
  readonly stubs?: boolean;
  readonly json?: boolean;
  readonly tree?: string;
  readonly config?: string;
}

interface Report {
  readonly diagnostics: readonly Diagnostic[];
  readonly sources: ReadonlyMap<string, string>;
}

export async function run(given: string[], options: Options): Promise<number> {
  if (options.json) keepOutputClear();
  const files = given.length ? given : [await defaultTree(options)];
  const reports: Report[] = [];
  for (const file of files) reports.push(await check(file, options));
  const all = reports.flatMap(({ diagnostics }) => diagnostics);

  if (options.json) {
    const flat = all.map(({ span, fixes, ...rest }) => ({ ...span, ...rest }));
    printJson(flat);
  } else {
    for (const { diagnostics, sources } of reports) {
      for (const each of diagnostics) console.log(`${formatDiagnostic(each, sources)}\n`);
    }
    const errors = all.filter(({ severity }) => severity === "error").length;
    const counts = `${counted(errors, "error")}, ${counted(all.length - errors, "warning")}`;
    console.log(`Checked ${counted(files.length, "file")}: ${counts}.`);
  }
  return hasErrors(all) ? 1 : 0;
}

async function defaultTree({ config }: Options): Promise<string> {
  return shortPath((await requireProject({ config })).config.tree);
}

/** A file that cannot be read is one more error, so that the other files are still checked. */
async function check(file: string, { config, stubs, tree }: Options): Promise<Report> {
  const project = await loadProject({ from: file, config });
  try {
    const { diagnostics, document, entry } = checkFile(disk, file, project.shape, { stubs, tree });
    const { sources } = document;
    const tooLarge = entry && sizeProblem(project, compiledOf(entry, sources));
    return { diagnostics: diagnostics.concat(tooLarge ?? []), sources };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const diagnostic: Diagnostic = {
      severity: "error",
      code: "unreadable",
      message: error.message,
      span: startOf(file),
    };
    return { diagnostics: [diagnostic], sources: new Map() };
  }
}
