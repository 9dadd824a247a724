import { fork } from "node:child_process";
import { UserError } from "../language/diagnostics.js";
import { packagePath } from "../project/package-path.js";
import type { Progress } from "./client.js";
import type { Port } from "./port.js";

export interface FileToWrite {
  name: string;
  code: string;
  /** The board's version of Espruino. */
  version: string;
  /** A serial line needs pauses that USB does not. */
  throttle: boolean;
}

export type FileWriter = (port: Port, file: FileToWrite, onProgress?: Progress) => Promise<void>;

/** It reports nothing when it fails, so it is ended once it has sent nothing for this long. */
const DEADLINE_MS = 20_000;
const POLL_MS = 10;

/** Writes a file to Storage with the `espruino` package. It checks nothing: read the file back. */
export const writeWithEspruinoTools: FileWriter = async (port, file, onProgress) => {
  const child = fork(packagePath("src", "device", "espruino-child.cjs"), {
    stdio: "ignore",
    execArgv: [],
  });
  let state: "working" | "done" | "failed" = "working";
  let deadline = performance.now() + DEADLINE_MS;
  let sent = 0;
  const outbox: string[] = [];
  child.on("message", ({ data }: { data?: string }) => {
    if (data === undefined) state = "done";
    else outbox.push(data);
  });
  for (const event of ["error", "exit"])
    child.on(event, () => state === "done" || (state = "failed"));
  child.send(file);
  try {
    while (outbox.length > 0 || (state === "working" && performance.now() < deadline)) {
      for (const data of outbox.splice(0)) {
        port.write(data);
        deadline = performance.now() + DEADLINE_MS;
        onProgress?.(Math.min((sent += data.length), file.code.length), file.code.length);
      }
      const data = await port.read(POLL_MS);
      if (data && child.connected) child.send({ data });
    }
  } finally {
    child.kill();
  }
  if ((state as string) !== "done") {
    throw new UserError(
      "The `espruino` package did not finish writing the firmware. Run `espalier flash` again.",
    );
  }
};
