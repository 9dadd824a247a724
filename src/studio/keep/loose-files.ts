import { UserError } from "../../base/errors.js";
import { CONFIG_FILE } from "../../desk/project-code.js";
import { defaultConfig } from "../../robot/project.js";
import { isDataFile } from "../../views/studio-folder.js";
import { configText, readConfig, withKey } from "../state/config-text.js";
import { isRoom } from "../state/files.js";
import { attempt } from "../state/outcome.js";
import { work } from "../state/work.js";
import { textOf } from "./archive.js";
import { MOST_BYTES, MOST_FILES, presentBundle, tooLarge, vetted, type Vetted } from "./bundle.js";

/** Trees make a new project for the open one's robot. A room alone joins a copy of the open one. */
export async function fromLooseFiles(given: readonly File[]): Promise<Vetted> {
  if (!given.every(({ name }) => isDataFile(name))) {
    throw new UserError(
      "The studio opens a project's .zip, or trees and rooms: .btc, .xml, .btproj and .yaml.",
    );
  }
  if (given.length > MOST_FILES || given.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES)
    throw tooLarge();
  const added: Record<string, string> = {};
  for (const file of given) {
    const text = textOf(new Uint8Array(await file.arrayBuffer()));
    if (text.includes("\0")) throw new UserError("It is not text.");
    added[`${isRoom(file.name, text) ? "rooms" : "trees"}/${file.name}`] = text;
  }
  const paths = Object.keys(added);
  const trees = paths.filter((path) => path.startsWith("trees/"));
  const tree = trees.find((path) => /\/main\.\w+$|\.btproj$/i.test(path)) ?? trees[0];
  const room = paths.find((path) => path.startsWith("rooms/"));
  const present = presentBundle();
  if (!tree) {
    if (!work.peek()) throw new UserError("It is a room. Start a project first, and then open it.");
    return vetted({
      ...present,
      files: { ...present.files, ...added },
      choices: { ...present.choices, room },
    });
  }
  const own = present.files[CONFIG_FILE];
  const config = attempt(() => readConfig(own)).error ? configText({ ...defaultConfig() }) : own;
  const files = { ...added, [CONFIG_FILE]: withKey(config, ["tree"], tree) };
  return vetted({
    version: 1,
    name: tree.replace(/^trees\/|\.\w+$/g, ""),
    files,
    choices: { room },
  });
}
