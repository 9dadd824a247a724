import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { rollup, type Plugin, type RollupError } from "rollup";
import type { Diagnostic } from "../../base/diagnostics.js";
import { TreeError, UserError } from "../../base/errors.js";
import { shortPath } from "../../base/paths.js";
import { isStage, joinProgram } from "../../firmware/join.js";
import { UNREAD, type SourceFacts } from "../../robot/source-facts.js";
import { disk } from "../disk.js";
import { packagePath } from "../package-path.js";
import { checkBoardCode } from "./board-code-check.js";
import { unwrapLeaves, type Leaves } from "./leaves/unwrap.js";
import { mendProjectCode } from "./mend.js";
import { requirementsIn, type Requirement } from "./modules/requirements.js";
import { compilerOptions, isOwn, ownFiles, sourceFile, tslib } from "./own-code.js";
import { shortenProperties } from "./shorten.js";
import { namesIn } from "./syntax.js";
import typescript from "@rollup/plugin-typescript";
import type ts from "typescript";

/** Its `source` is minified ES5, in ASCII. */
type Bundle<Written> = Written & { source: string };

const TYPESCRIPT = /\.[cm]?ts$/;
const DEVICE_IMPORTED =
  "code for the board imports a device's definition, or a config that has one. Move what they share to a module of its own.";

const ESPRUINO_TYPES = packagePath("types", "espruino.d.ts");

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
    return await link(root, projectRoots, write, scratch, leaves);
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
  const tsconfig = join(scratch, "tsconfig.json");
  const noCheck = projectRoots.length === 0;
  // The rules and the mends go by types, so they must know what Espruino's functions give.
  const files = [...ownFiles(), ...projectRoots, ...(noCheck ? [] : [ESPRUINO_TYPES])];
  writeFileSync(
    tsconfig,
    JSON.stringify({ compilerOptions: { ...compilerOptions(), noCheck }, files }),
  );

  let projectSources: ts.SourceFile[] = [];
  let problems: Diagnostic[] = [];
  let facts = UNREAD;
  let requirements: Requirement[] = [];
  function inspect(program: ts.Program): ts.CustomTransformers {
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
  async function stages(): Promise<readonly string[]> {
    if (problems.length > 0) throw new Error("refused");
    const projectFiles = projectSources.map((file) => resolve(file.fileName));
    written ??= write({ projectFiles, facts, requirements }).catch(keepRefusal);
    return (await written).stages;
  }
  const projectCode: Plugin = {
    name: "project",
    resolveId: (name, importer) => (isStage(importer) ? resolve(root, name) : undefined),
    load(id) {
      // Anything else would reach the board neither lowered nor checked.
      if (id !== tslib && !TYPESCRIPT.test(id)) {
        throw new Error(`${shortPath(id)} is not TypeScript, as all code for the board must be.`);
      }
      return undefined;
    },
  };
  try {
    const source = await joinProgram(rollup, {
      stages,
      ownModule: (path) => sourceFile(`${path}.ts`),
      plugins: [
        projectCode,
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
    return { ...(await written!), source };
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
