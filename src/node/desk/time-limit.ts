import { url as debuggerUrl } from "node:inspector";
import { createContext, Script } from "node:vm";

const script = new Script("work()");
const context = createContext();

/** Runs `work`, and cuts it short even in an endless loop. A debugger may take its time. */
export function finishesWithin(ms: number, work: () => void): boolean {
  context.work = work;
  try {
    script.runInContext(context, { timeout: debuggerUrl() ? undefined : ms, displayErrors: false });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return false;
    throw error;
  }
}
