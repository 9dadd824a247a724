import { UserError } from "../../../base/errors.js";
import { BoardClient } from "../../../link/client.js";
import type { Identity } from "../../../link/console.js";
import type { Port } from "../../../link/port.js";
import { BOOT_FILE } from "../../../robot/firmware.js";

/** Who is on the line. There is no client without our firmware, and no identity if nobody answers. */
export interface Answerer {
  readonly identity?: Identity;
  readonly client?: BoardClient;
}

/** What is on a board. */
export interface Survey {
  readonly identity?: Identity;
  readonly firmware?: {
    readonly build: number;
    readonly parts: readonly string[];
    /** False after a flash that was cut short in its trial: it runs, but only until the power goes. */
    readonly boots: boolean;
  };
}

export async function whoAnswers(port: Port): Promise<Answerer> {
  let identity: Identity | undefined;
  try {
    const client = await BoardClient.connect(port, (found) => (identity = found));
    return { identity, client };
  } catch (error) {
    if (error instanceof UserError) return { identity };
    throw error;
  }
}

/** What has yet to be written of a file reads as 255. */
const BOOTS = `var b=require("Storage").read("${BOOT_FILE}");return!!b&&b.charCodeAt(b.length-1)<255`;

export async function surveyOf(client: BoardClient): Promise<Survey> {
  const { build, parts } = await client.info();
  return { identity: client.identity, firmware: { build, parts, boots: await client.run(BOOTS) } };
}
