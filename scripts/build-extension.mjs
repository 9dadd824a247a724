import { writeFileSync } from "node:fs";
import { build } from "rolldown";
import { licencesOf } from "./licences.mjs";

const FOLDER = "editors/vscode";

/** The extension is installed as a bare folder, so it carries its client library with it. */
export async function buildExtension() {
  const { output } = await build({
    input: `${FOLDER}/extension.mjs`,
    platform: "node",
    external: ["vscode"],
    output: { file: `${FOLDER}/dist/extension.cjs`, format: "cjs", minify: true },
  });
  writeFileSync(`${FOLDER}/dist/licences.txt`, licencesOf(output[0].moduleIds));
}
