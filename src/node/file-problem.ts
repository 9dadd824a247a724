import { getSystemErrorMap } from "node:util";

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file",
  ENOTDIR: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
};

/** Why the file system refused, in words. */
export function fileProblem(error: unknown): string {
  const { code, errno, message } = error as NodeJS.ErrnoException;
  return REASONS[code ?? ""] ?? getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

/** The same for a file that is to be made, and so need not be there. */
export function writingProblem(error: unknown): string {
  const { code } = error as NodeJS.ErrnoException;
  if (code === "ENOTDIR") return "part of the path is a file, and not a directory";
  return code === "ENOENT" ? "its folder does not exist" : fileProblem(error);
}
