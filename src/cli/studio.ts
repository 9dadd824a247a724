import { resolve } from "node:path";
import { UserError } from "../base/errors.js";
import { readText } from "../base/files.js";
import { console } from "../node/console.js";
import { disk } from "../node/disk.js";
import { findConfig } from "../node/project.js";
import { serveStudio } from "../node/studio/server.js";
import { writeSite } from "../node/studio/site.js";

/** A browser keeps work by address, so the address should be the same each time. */
const USUAL_PORT = 4747;

interface Options {
  readonly listen?: number;
  readonly out?: string;
  readonly config?: string;
}

export async function run({ listen, out, config }: Options): Promise<void> {
  if (out !== undefined) {
    writeSite(out);
    return console.log(`Wrote the studio to ${out}. Any web server can host it, over HTTPS.`);
  }
  if (config !== undefined) readText(disk, config);
  const configFile = config === undefined ? findConfig(resolve()) : resolve(config);
  const { url } = await serveStudio({ configFile, port: listen ?? USUAL_PORT }).catch((error) => {
    if (listen !== undefined || !(error instanceof UserError)) throw error;
    return serveStudio({ configFile });
  });
  console.log(`The studio is at ${url}`);
  console.log(
    configFile
      ? "It saves to this project's files. Ctrl-C ends it."
      : "There is no project here, so it keeps your work in the browser. Ctrl-C ends it.",
  );
}
