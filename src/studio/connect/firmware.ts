import { UserError } from "../../base/errors.js";
import { unpackFirmware, type PackedFirmware } from "../../firmware/packed.js";
import { firmwareId, type Firmware } from "../../robot/firmware.js";
import type { Project } from "../../robot/project.js";
import { askFolder } from "../keep/folder.js";
import { saved } from "../keep/saving.js";
import { hasOwnCode } from "../state/own-code.js";
import { work } from "../state/work.js";
import type { FirmwareOrder, FirmwareReply } from "../workers/firmware.js";

/** Whether a flash would give a board that has this build another. */
export async function differsFrom(project: Project, build: number): Promise<boolean> {
  if (!hasOwnCode(project)) return firmwareId(project, []) !== build;
  await saved();
  return (await askFolder("stale", { method: "POST", headers: { Build: `${build}` } })).json();
}

/** The same firmware as `espalier flash` makes. Only a project's own code takes Node. */
export async function makeFirmware(project: Project, signal: AbortSignal): Promise<Firmware> {
  const packed = hasOwnCode(project)
    ? await fromServer(project, signal)
    : await fromWorker(project, signal);
  const firmware = unpackFirmware(project, packed);
  if (firmware) return firmware;
  throw new UserError(
    "The robot in the project's folder is not the one in this page, so nothing was flashed.\n" +
      "Wait until the page has saved its files, then flash again.",
  );
}

async function fromServer({ omitsLog }: Project, signal: AbortSignal): Promise<PackedFirmware> {
  if (!work.peek()?.isFolder) {
    throw new UserError(
      "This project has code of its own, which the page cannot build. Run `espalier studio` in its folder.",
    );
  }
  await saved();
  const headers = { "Omits-Log": String(omitsLog === true) };
  return (await askFolder("firmware", { method: "POST", signal, headers })).json();
}

function fromWorker(project: Project, signal: AbortSignal): Promise<PackedFirmware> {
  const { root, config, board, shape, omitsLog } = project;
  const worker = new Worker("firmware.js", { type: "module" });
  return new Promise<PackedFirmware>((resolve, reject) => {
    const fail = (problem: string): void =>
      reject(new UserError(`Cannot build the firmware: ${problem}`));
    signal.addEventListener("abort", reject);
    worker.onerror = () =>
      fail("the part of the studio that does so did not load. Are you online?");
    worker.onmessage = ({ data }: MessageEvent<FirmwareReply>) =>
      "firmware" in data ? resolve(data.firmware) : fail(data.problem);
    worker.postMessage({ root, config, board, shape, omitsLog } satisfies FirmwareOrder);
  }).finally(() => worker.terminate());
}
