import { utf8 } from "../../src/base/bytes.js";
import { UserError } from "../../src/base/errors.js";
import type { Files, Workspace } from "../../src/base/files.js";
import { compileFile, compileTree } from "../../src/compiler/compile.js";
import { makeImage } from "../../src/compiler/image.js";
import { runTrial, trialOf } from "../../src/desk/simulation/trial.js";
import { builder } from "../../src/language/builder/builder.js";
import { projectOf } from "../../src/robot/project.js";
import { parseRoom } from "../../src/world/room-file.js";

export { convertFile } from "../../src/compiler/convert/convert.js";
export { BoardClient } from "../../src/link/client.js";
export { flashBoard } from "../../src/link/flash/flash.js";
export { Monitor } from "../../src/link/monitor/monitor.js";
export { reportStatus } from "../../src/link/status.js";
export { uploadTree } from "../../src/link/upload.js";

export function filesWith(texts: Record<string, string>): Workspace {
  function read(file: string) {
    if (!(file in texts)) throw new UserError(`Cannot read ${file}: there is no such file.`);
    return utf8(texts[file]);
  }
  return {
    read,
    sizeOf: (file) => read(file).length,
    identityOf: (file) => file,
    has: (file) => file in texts,
    write() {},
  };
}

const imagesOf = (tree) => [makeImage(tree, "thumb").bytes, makeImage(tree, "js").bytes];

export function fileImages(files: Files, file: string, shape) {
  return imagesOf(compileFile(files, file, shape));
}

export function builderImages(shape) {
  const { nodes, main } = builder();
  return imagesOf(compileTree(main(nodes.Drive({ left: 40, right: 50 })), shape));
}

export function simulated(files: Workspace, config: object, roomText: string, options: object) {
  const project = projectOf(files, config, "avoider", "The config");
  const room = parseRoom("living-room.yaml", roomText);
  return runTrial({ ...trialOf(project, "avoider/main.btc", room, options), keepsPath: true });
}
