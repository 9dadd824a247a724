import { rollup } from "@rollup/browser";
import { buildBuiltInFirmware } from "../../firmware/built-in.js";
import { packFirmware, type PackedFirmware } from "../../firmware/packed.js";
import type { Project } from "../../robot/project.js";

/** Makes the firmware of a project with no code of its own, apart from the page, where Stop must not wait for it. */

declare const LOWERED_JSON: string;

/** Such a firmware reads no file. */
export type FirmwareOrder = Pick<Project, "root" | "config" | "board" | "shape" | "omitsLog">;

export type FirmwareReply = { readonly firmware: PackedFirmware } | { readonly problem: string };

async function replyTo(project: Project): Promise<FirmwareReply> {
  try {
    const firmware = await buildBuiltInFirmware(project, JSON.parse(LOWERED_JSON), rollup);
    return { firmware: packFirmware(project, firmware) };
  } catch (error) {
    return { problem: (error as Error).message };
  }
}

onmessage = async ({ data }: MessageEvent<FirmwareOrder>) =>
  postMessage(await replyTo(data as Project));
