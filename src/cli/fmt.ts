import { UserError } from "../base/errors.js";
import { printable } from "../base/words.js";
import { console } from "../node/console.js";
import { btcFilesIn, formatFile } from "../node/format-file.js";
import { reportFailure } from "./failure.js";

export async function run(paths: string[], { check }: { check?: boolean }): Promise<number> {
  const files = (paths.length ? paths : ["."]).flatMap(btcFilesIn);
  if (files.length === 0) throw new UserError("There are no .btc files here.");
  let failed = false;
  for (const file of files) {
    try {
      if (!formatFile(file, { write: !check })) continue;
      console.log(printable(check ? `${file} is not formatted.` : `Formatted ${file}.`));
      failed ||= check === true;
    } catch (error) {
      reportFailure(error);
      failed = true;
    }
  }
  return Number(failed);
}
