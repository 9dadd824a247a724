import { signal } from "@preact/signals";
import { UserError } from "../../base/errors.js";
import { fetchLog, type FetchedLog } from "../../link/black-box/fetch.js";
import { Silence } from "../../link/console.js";
import { clientOf, type Task } from "./tasks.js";

/** The run on show, in place of the live robot. */
export const fetchedLog = signal<FetchedLog | undefined>(undefined);

/** With `saved`, the run that is in flash, even if memory has a later one. */
export function logFetching(saved: boolean): Task {
  return {
    noun: "fetch",
    async run({ session, project, begin, onProgress }) {
      begin("Fetching the black box", "");
      fetchedLog.value = await session.perform(async (tools) => {
        const fetch = (saved: boolean) => fetchLog(clientOf(tools), project, { saved, onProgress });
        const log = await fetch(saved).catch((error: unknown) => {
          if (saved || !(error instanceof UserError) || error instanceof Silence) throw error;
          // Watching may have written over the run in memory.
          return fetch(true).catch(() => Promise.reject(error));
        });
        session.giveUpRun();
        return log;
      });
      return [];
    },
  };
}
