import { UserError } from "../../../base/errors.js";
import { savedState } from "../../../link/black-box/files.js";
import { BoardClient } from "../../../link/client.js";
import type { Identity } from "../../../link/console.js";
import type { Port } from "../../../link/port.js";
import { call } from "../../../link/scripts/call.js";
import { isWrittenToItsEnd, runFacts } from "../../../link/scripts/minified.js";
import { lastFaultText } from "../../../link/status.js";
import { BOOT_FILE } from "../../../robot/firmware.js";
import type { Project } from "../../../robot/project.js";
import type { RunFacts } from "../../../runtime/black-box/layout.js";
import { RunMode } from "../../../runtime/protocol.js";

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
  /** Since the robot's last start, which may have been before a power-up. */
  readonly lastFault?: string;
  /** The robot has stopped, and its run is only in the memory that watching writes over. */
  readonly hasUnsavedRun?: boolean;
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

export async function surveyOf(client: BoardClient, project?: Project): Promise<Survey> {
  const { build, parts } = await client.info();
  const boots = await client.run<boolean>(`return ${call(isWrittenToItsEnd, BOOT_FILE)}`);
  const firmware = { build, parts, boots };
  const { identity } = client;
  const status = await client.status();
  if (status.mode !== RunMode.Stopped) return { identity, firmware };
  const facts = await client.run<RunFacts | null>(`return ${call(runFacts)}`);
  const hasUnsavedRun = !!facts?.[1] && (await savedState(client)) !== "latest";
  const lastFault = await lastFaultText(client, status, project);
  return { identity, firmware, lastFault, hasUnsavedRun };
}
