import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, resolve, sep } from "node:path";
import ts from "typescript";
import type { LoweredCode } from "../../firmware/built-in.js";
import { packagePath } from "../package-path.js";
import { shortenProperties } from "./shorten.js";

/** Our own code for the board, and how that and a project's are lowered. */

const BOARD_CODE = /^(runtime.*|devices.*board)\.ts$/;

export const tslib = createRequire(import.meta.url).resolve("tslib/tslib.es6.js");

export const sourceFile = (path: string): string => packagePath("src", path);

export const isOwn = (file: string): boolean => resolve(file).startsWith(sourceFile("") + sep);

export function ownFiles(): string[] {
  return readdirSync(sourceFile(""), { recursive: true, encoding: "utf8" })
    .filter((file) => BOARD_CODE.test(file))
    .map(sourceFile);
}

/** Does ahead of time, for a page, all that a firmware without a project's code needs TypeScript for. */
export function lowerOwnCode(): LoweredCode {
  const { options } = ts.convertCompilerOptionsFromJson(
    { ...compilerOptions(), noCheck: true },
    "",
  );
  const program = ts.createProgram(ownFiles(), options);
  const lowered: Record<string, string> = {};
  function keep(file: string, code: string): void {
    lowered[relative(sourceFile(""), file).replaceAll(sep, "/").replace(/\.js$/, "")] = code;
  }
  const before = [shortenProperties(program.getTypeChecker(), isOwn)];
  program.emit(undefined, keep, undefined, false, { before });
  return lowered;
}

export function compilerOptions(): Record<string, unknown> {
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
