import type { BoardConsole } from "../console.js";
import { checksum } from "../../base/checksum.js";
import { UserError } from "../../base/errors.js";
import type { WritePart } from "../../runtime/scripts/storage.js";
import { sendInParts, type Progress } from "../parts.js";
import { call, code } from "../scripts/call.js";
import { closeFile, eraseFiles, openFile } from "../scripts/minified.js";

const writePart = code<WritePart>("$W");

/**
 * Writes a file on a board that need have nothing but Espruino. Each part is checked before it is
 * written, and the next waits for the reply, as a UART drops what comes during a write to flash.
 */
export async function writeBoardFile(
  console: BoardConsole,
  name: string,
  content: string,
  onProgress?: Progress,
): Promise<void> {
  await console.evaluate(call(openFile, name, content.length));
  await sendInParts(content, 0, {
    send: (offset, part, attempts) => console.ask(call(writePart, offset, btoa(part)), attempts),
    confirm: async (reply) => console.valueOf(reply),
    onProgress,
  });
  if ((await console.evaluate(call(closeFile, name))) !== checksum(content)) {
    await console.evaluate(call(eraseFiles, [name]));
    throw new UserError(
      `The board's flash did not keep ${name} as it was sent, so it will not run.\n` +
        "Check the board's power, then run `espalier flash` again.",
    );
  }
}
