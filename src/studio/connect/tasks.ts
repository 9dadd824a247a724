import { UserError } from "../../base/errors.js";
import type { BoardClient } from "../../link/client.js";
import { flashBoard, reachBoard } from "../../link/flash/flash.js";
import type { Progress } from "../../link/parts.js";
import { describeOverrides } from "../../link/settings.js";
import { describeFault } from "../../link/status.js";
import { uploadTree } from "../../link/upload.js";
import { vetBoard } from "../../link/vet.js";
import { buildTree, type BuiltTree } from "../../robot/built-tree.js";
import { cpuShare, cpuWarnings } from "../../robot/cpu-share.js";
import { fallbackWarnings, fittedFirmware } from "../../robot/black-box/fit.js";
import type { Project } from "../../robot/project.js";
import { refuseSlowTick, slowTickWarnings } from "../../robot/slow-tick.js";
import { checkWiring } from "../../robot/wiring/check.js";
import type { Notice } from "../state/notices.js";
import { treeFile } from "../state/tree.js";
import { makeFirmware } from "./firmware.js";
import { noteUpload } from "./linked-project.js";
import type { Session, Tools } from "./session/session.js";

/** What the buttons do that takes time. Each gives what to tell the user. */

export interface Errand {
  readonly session: Session;
  readonly project: Project;
  /** Aborted by a stop. */
  readonly signal: AbortSignal;
  /** Says what is going on, and where the board would stand if it ended there. */
  begin(doing: string, ifCutShort: string): void;
  readonly onProgress: Progress;
}

export interface Task {
  /** As in "the flash". */
  readonly noun: string;
  run(errand: Errand): Promise<Notice[]>;
}

const UNCHANGED = "The board is as it was.";

const caveats = (texts: readonly (string | undefined)[]): Notice[] =>
  texts.flatMap((text) => (text ? { tone: "caveat", text } : []));

function treeToSend(project: Project): { tree: BuiltTree; slow: string[] } {
  const tree = buildTree(project, treeFile.peek());
  refuseSlowTick(project, tree);
  void noteUpload(tree);
  return { tree, slow: slowTickWarnings(project, tree).map(({ message }) => message) };
}

/** The config may have come by a link, and been read by nobody. */
function selfStart({ config: { startAfterMs } }: Project): string | undefined {
  if (startAfterMs === undefined) return undefined;
  return `The config has \`startAfterMs\`, so the robot will start by itself ${startAfterMs} ms after each power-up. Plugging it in is one.`;
}

async function overrides(client: BoardClient): Promise<string[]> {
  const { settings, tunable } = await client.readSettings();
  return describeOverrides(settings, tunable);
}

export function clientOf({ client }: Tools): BoardClient {
  if (client) return client;
  throw new UserError("Espalier's firmware does not answer on this board.");
}

export const FLASH: Task = {
  noun: "flash",
  async run({ session, project, signal, begin, onProgress }) {
    begin("Building the firmware", UNCHANGED);
    const wiring = checkWiring(project);
    const { tree, slow } = treeToSend(project);
    const firmware = await fittedFirmware(project, tree, (each) => makeFirmware(each, signal));
    signal.throwIfAborted();
    const pace = slow.length > 0 ? slow : cpuWarnings(project, cpuShare(project, firmware, tree));

    return session.perform(async (tools) => {
      const board = await reachBoard(tools.port, project);
      // From here on the page has no state to show, and so could not warn of a robot that drives.
      if (board.identity.protocol) await tools.client?.stop();
      begin("Flashing", "The board may have no program until it is flashed again.");
      session.forgetBoard();
      const client = await flashBoard(board, project, firmware, tree, { onProgress });
      const fallback = fallbackWarnings(project, firmware, tree, (await client.status()).drivers);
      const text = `Flashed and verified ${firmware.size} bytes of firmware, and ${tree.file}. The robot is stopped.`;
      return [
        { tone: "good", text },
        ...caveats([selfStart(project), ...wiring, ...firmware.moduleWarnings, ...pace]),
        ...caveats([...fallback, ...(await overrides(client))]),
      ];
    });
  },
};

export const UPLOAD: Task = {
  noun: "upload",
  async run({ session, project, begin, onProgress }) {
    begin(
      "Uploading",
      "The board has its old tree or the new one, whole. Upload again to be sure.",
    );
    const { tree, slow } = treeToSend(project);
    return session.perform(async (tools) => {
      const client = clientOf(tools);
      vetBoard(project.board, client.identity);
      session.forgetTree();
      await uploadTree(client, project, tree, { onProgress });
      session.image.value = tree.image.id;
      const status = await client.status();
      const fault = describeFault(status, project);
      const text = `Uploaded and saved ${tree.file} (${tree.image.bytes.length} bytes).`;
      return [
        { tone: "good", text },
        ...(fault ? [{ tone: "bad", text: fault } as const] : []),
        ...caveats([...slow, ...(await overrides(client))]),
      ];
    });
  },
};
