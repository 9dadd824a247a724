import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import { rollup, type Plugin, type RollupError } from "rollup";
import type { Diagnostic } from "../../base/diagnostics.js";
import { TreeError, UserError } from "../../base/errors.js";
import { shortPath } from "../../base/paths.js";
import { OWN_CODE } from "../../devices/code.js";
import { STAGE } from "../../robot/linker.js";
import { UNREAD, type SourceFacts } from "../../robot/source-facts.js";
import { disk } from "../disk.js";
import { packagePath } from "../package-path.js";
import { checkBoardCode } from "./board-code-check.js";
import { inlineWrittenCalls } from "./inline.js";
import { unwrapLeaves, type Leaves } from "./leaves/unwrap.js";
import { mendProjectCode } from "./mend.js";
import { requirementsIn, type Requirement } from "./modules/requirements.js";
import { shortenProperties, shrink } from "./shrink.js";
import { namesIn } from "./syntax.js";
import typescript from "@rollup/plugin-typescript";
import type ts from "typescript";

/** Its `source` is minified ES5, in ASCII. */
type Bundle<Written> = Written & { source: string };

const TYPESCRIPT = /\.[cm]?ts$/;
const BOARD_CODE = /^(runtime.*|devices.*board)\.ts$/;
const ENTRY = "entry";
const DEVICE_IMPORTED =
  "code for the board imports a device's definition, or a config that has one. Move what they share to a module of its own.";
const tslib = createRequire(import.meta.url).resolve("tslib/tslib.es6.js");

const ESPRUINO_TYPES = packagePath("types", "espruino.d.ts");

const sourceFile = (path: string): string => packagePath("src", path);

/** What is known once the project's code has been read. */
export interface Reading {
  /** The project's own files that the program reaches. */
  readonly projectFiles: readonly string[];
  readonly facts: SourceFacts;
  readonly requirements: readonly Requirement[];
}

/** Writes the program's stages, with whatever else the caller wants back. */
type Writer<Written> = (reading: Reading) => Promise<Written>;

interface Staged {
  readonly stages: readonly string[];
}

/** Bundles a program with the TypeScript that it imports. Its modules' paths are from `root`. */
export async function bundle<Written extends Staged>(
  root: string,
  modules: readonly string[],
  write: Writer<Written>,
  leaves?: Leaves,
): Promise<Bundle<Written>> {
  const projectRoots = modules.map((path) => resolve(root, path));
  const missing = modules.find((path) => !disk.has(resolve(root, path)));
  if (missing) {
    throw new UserError(
      `A device loads ${missing}, but there is no such file. Give the path of a .ts file from the config's folder.`,
    );
  }
  const scratch = mkdtempSync(join(tmpdir(), "espalier-build-"));
  try {
    const linked = await link(root, projectRoots, write, scratch, leaves);
    return { ...linked, source: await shrink(inlineWrittenCalls(linked.source)) };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function link<Written extends Staged>(
  root: string,
  projectRoots: readonly string[],
  write: Writer<Written>,
  scratch: string,
  leaves?: Leaves,
): Promise<Bundle<Written>> {
  const ownFiles = readdirSync(sourceFile(""), { recursive: true, encoding: "utf8" })
    .filter((file) => BOARD_CODE.test(file))
    .map(sourceFile);
  const tsconfig = join(scratch, "tsconfig.json");
  const noCheck = projectRoots.length === 0;
  // The rules and the mends go by types, so they must know what Espruino's functions give.
  const files = [...ownFiles, ...projectRoots, ...(noCheck ? [] : [ESPRUINO_TYPES])];
  writeFileSync(
    tsconfig,
    JSON.stringify({ compilerOptions: { ...compilerOptions(), noCheck }, files }),
  );

  let projectSources: ts.SourceFile[] = [];
  let problems: Diagnostic[] = [];
  let facts = UNREAD;
  let requirements: Requirement[] = [];
  function inspect(program: ts.Program): ts.CustomTransformers {
    const isOwn = (file: string): boolean => resolve(file).startsWith(sourceFile("") + sep);
    projectSources = program
      .getSourceFiles()
      .filter((file) => !file.isDeclarationFile && !isOwn(file.fileName));
    problems = checkBoardCode(program, projectSources);
    const { rewrite, ...ofLeaves } = unwrapLeaves(program, projectSources, leaves);
    facts = { names: namesIn(projectSources), ...ofLeaves };
    requirements = projectSources.flatMap((file) => requirementsIn(file, program.getTypeChecker()));
    return {
      before: [shortenProperties(program.getTypeChecker(), isOwn), rewrite],
      after: [mendProjectCode(program, projectSources)],
    };
  }

  let written: Promise<Written> | undefined;
  let refused: UserError | undefined;
  /** Rollup would reword the error. */
  function keepRefusal(error: unknown): never {
    if (!(error instanceof UserError)) throw error;
    refused = error;
    throw new Error("refused");
  }
  const generated: Plugin = {
    name: "generated",
    resolveId(name, importer) {
      if (name.startsWith(OWN_CODE)) return sourceFile(`${name.slice(OWN_CODE.length)}.ts`);
      if (name === ENTRY || name.startsWith(STAGE)) return `\0${name}`;
      return importer?.startsWith(`\0${STAGE}`) ? resolve(root, name) : undefined;
    },
    async load(id) {
      if (problems.length > 0) this.error("refused");
      const projectFiles = projectSources.map((file) => resolve(file.fileName));
      written ??= write({ projectFiles, facts, requirements }).catch(keepRefusal);
      const { stages } = await written;
      if (id === `\0${ENTRY}`) return `import "${STAGE}${stages.length - 1}";`;
      if (id.startsWith(`\0${STAGE}`)) return stages[Number(id.split(":")[1])];
      // Anything else would reach the board neither lowered nor checked.
      if (id !== tslib && !TYPESCRIPT.test(id)) {
        throw new Error(`${shortPath(id)} is not TypeScript, as all code for the board must be.`);
      }
      return undefined;
    },
  };
  try {
    const build = await rollup({
      input: ENTRY,
      plugins: [
        generated,
        typescript({
          tsconfig,
          include: TYPESCRIPT,
          filterRoot: false,
          transformers: inspect,
          tslib,
        }),
      ],
      onwarn({ code, id, message, exporter, binding }) {
        if (code === "UNRESOLVED_IMPORT") throw new Error(message);
        if (code === "MISSING_EXPORT" && id?.startsWith("\0")) {
          throw new Error(
            `a device calls \`${binding}\`, which ${shortPath(exporter!)} does not export.`,
          );
        }
      },
    });
    const { output } = await build.generate({ format: "es", generatedCode: "es5" });
    await build.close();
    return { ...(await written!), source: output[0].code };
  } catch (error) {
    if (problems.length > 0) throw refusal(problems, projectSources);
    if (refused) throw refused;
    const { message, binding } = error as RollupError;
    const reason = binding === "defineDevice" || binding === "field" ? DEVICE_IMPORTED : message;
    throw new UserError(`Cannot build the firmware: ${reason}`, { cause: error });
  }
}

function refusal(problems: readonly Diagnostic[], sources: readonly ts.SourceFile[]): TreeError {
  return new TreeError(
    problems.map((problem) => ({
      ...problem,
      span: { ...problem.span, file: shortPath(problem.span.file) },
    })),
    new Map(sources.map(({ fileName, text }) => [shortPath(fileName), text])),
  );
}

function compilerOptions(): Record<string, unknown> {
  return {
    target: "ES5",
    lib: ["ES5"],
    types: [],
    module: "ESNext",
    moduleResolution: "Bundler",
    strict: true,
    skipLibCheck: true,
    removeComments: true,
    sourceMap: false,
    paths: {
      espalier: [sourceFile("runtime/public.ts")],
      tslib: [join(dirname(tslib), "tslib.d.ts")],
    },
  };
}
