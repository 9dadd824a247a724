import { existsSync, readdirSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { UserError } from "../../base/errors.js";
import { didYouMean } from "../../base/words.js";
import { loadSource } from "../../language/source.js";
import { parseRoom } from "../../world/room-file.js";
import type { Room } from "../../world/room.js";
import { disk } from "../disk.js";
import { packagePath } from "../package-path.js";

export function builtInRooms(): string[] {
  return readdirSync(packagePath("trees/rooms"))
    .map((file) => basename(file, ".yaml"))
    .sort();
}

/** Reads a built-in room, or a file. */
export function loadRoom(nameOrFile: string): Room {
  const names = builtInRooms();
  const isBuiltIn = names.includes(nameOrFile);
  if (!isBuiltIn && !extname(nameOrFile) && !existsSync(nameOrFile)) {
    const hint = didYouMean(nameOrFile, names) ?? "Give a YAML file, or a built-in room.";
    throw new UserError(
      `There is no room called \`${nameOrFile}\`. ${hint}\nBuilt in: ${names.join(", ")}.`,
    );
  }
  const file = isBuiltIn ? join(packagePath("trees/rooms"), `${nameOrFile}.yaml`) : nameOrFile;
  return parseRoom(file, loadSource(disk, file));
}
