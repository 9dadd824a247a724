import { loadProject } from "../../src/node/project.js";
import type { Config } from "../../src/robot/config.js";
import type { BoardKind } from "./board-kinds.js";
import type { TestBoard } from "./board-port.js";
import { folderWith } from "./folders.js";
import { blankRig } from "./rig.js";

/** A blank board for a robot with the test robot's wheels and button, and whatever is added. */
export async function configuredRig<Board extends TestBoard>(
  kind: BoardKind<Board>,
  changes: Partial<Config> = {},
  files: Record<string, string> = {},
) {
  const { leftIn1, leftIn2, rightIn1, rightIn2, button } = kind.pins;
  const config: Config = {
    board: kind.id,
    emitter: kind.emitter,
    motors: {
      left: { driver: "two-input", in1: leftIn1, in2: leftIn2 },
      right: { driver: "two-input", in1: rightIn1, in2: rightIn2 },
    },
    button: { pin: button },
    ...changes,
  };
  const from = folderWith({
    "espalier.config.ts": `export default ${JSON.stringify(config)}`,
    ...files,
  });
  return blankRig(kind, await loadProject({ from }));
}
