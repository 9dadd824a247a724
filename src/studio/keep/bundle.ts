import { utf8 } from "../../base/bytes.js";
import { UserError } from "../../base/errors.js";
import { flag, named, object, oneOf, optional, problemsWith, text } from "../../base/schema.js";
import { listOf, printable } from "../../base/words.js";
import { asSource, dialectOf } from "../../language/source.js";
import { CONFIG_FILE } from "../../desk/project-code.js";
import { isDataFile } from "../../views/studio-folder.js";
import { readConfig, withKey } from "../state/config-text.js";
import { configFile, texts } from "../state/files.js";
import { attempt } from "../state/outcome.js";
import { choices, workName, type Choices } from "../state/work.js";

/** A project as data, as the browser keeps it and as a link carries it. */
export interface Bundle {
  readonly version: 1;
  readonly name: string;
  readonly files: Readonly<Record<string, string>>;
  readonly choices: Choices;
}

export const LONGEST_NAME = 60;
/** Of a project that comes from a link or a file. */
export const MOST_BYTES = 512 * 1024;
export const MOST_FILES = 100;

const anyText = text("text", /^/);

export const BUNDLE = {
  version: oneOf(1),
  name: anyText,
  files: named(anyText),
  choices: object({ room: optional(anyText), stubs: optional(flag) }),
};

/** The config's keys that nobody else may set. */
const NOT_FROM_OUTSIDE = [
  {
    keys: ["startAfterMs", "bluetoothConsole", "telnetConsole"],
    why: "nothing from a link or a file may start a robot",
  },
  // Given a download, the command line would run whatever file these name, even a tree or a room.
  { keys: ["leaves", "robot"], why: "a link or a file brings no code" },
];

export function tooLarge(): UserError {
  return new UserError(
    `It is too large: a project may have ${MOST_FILES} files, and ${MOST_BYTES / 1024} KB in all.`,
  );
}

/** The open project's config, trees and rooms. */
export function presentBundle(): Bundle {
  const data = [...texts.peek()].filter(([path]) => isDataFile(path));
  const files = {
    ...Object.fromEntries(data),
    [CONFIG_FILE]: texts.peek().get(configFile.peek()) ?? "",
  };
  return { version: 1, name: workName.peek(), files, choices: choices.peek() };
}

/** Each of YAML's aliases can stand for most of its file. */
function hasTooManyAliases(path: string, text: string): boolean {
  const aliases = dialectOf(path) === "yaml" ? (text.match(/\*\S/g)?.length ?? 0) : 0;
  return aliases * text.length > MOST_BYTES;
}

export interface Vetted {
  readonly bundle: Bundle;
  readonly caveats: readonly string[];
}

/** Everything from a link or a file comes through here. A `UserError` says why it is not a project of data alone. */
export function vetted(given: unknown): Vetted {
  if (Number((given as Partial<Bundle> | null)?.version) > 1)
    throw new UserError("A newer studio made it.");
  if (problemsWith(object(BUNDLE), given).length > 0) throw new UserError("It holds no project.");
  const { name, files, choices } = given as Bundle;
  const entries = Object.entries(files);
  const bytes = entries.reduce((sum, [, text]) => sum + utf8(text).length, 0);
  if (entries.length > MOST_FILES || bytes > MOST_BYTES) throw tooLarge();
  if (entries.some(([path, text]) => hasTooManyAliases(path, text))) throw tooLarge();
  const stray = entries.find(([path]) => path !== CONFIG_FILE && !isDataFile(path));
  if (stray)
    throw new UserError(
      `${printable(stray[0].slice(0, 80))} is not a tree or a room within the project.`,
    );
  if (!Object.hasOwn(files, CONFIG_FILE)) throw new UserError(`It has no ${CONFIG_FILE}.`);

  const clean = Object.fromEntries(entries.map(([path, text]) => [path, asSource(path, text)]));
  const { value: config, error } = attempt(() => readConfig(clean[CONFIG_FILE]));
  if (error) {
    throw new UserError(
      `Its ${CONFIG_FILE} cannot be used here: ${error.message}. For a project with code, run \`espalier studio\` in its folder.`,
    );
  }
  const caveats = NOT_FROM_OUTSIDE.flatMap(({ keys, why }) => {
    const found = keys.filter((key) => (config[key] ?? false) !== false);
    for (const key of found) clean[CONFIG_FILE] = withKey(clean[CONFIG_FILE], [key], undefined);
    const quoted = found.map((key) => `\`${key}\``);
    return found.length > 0
      ? `The studio took ${listOf(quoted, "and")} out of the config, as ${why}.`
      : [];
  });
  return {
    bundle: {
      version: 1,
      name: printable(name).trim().slice(0, LONGEST_NAME) || "Robot",
      files: clean,
      choices,
    },
    caveats,
  };
}
