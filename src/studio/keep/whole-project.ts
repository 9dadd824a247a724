import type { Board } from "../../chips/board.js";
import { NEW_PACKAGE, toolFiles } from "../../editing/tool-files.js";
import { shippedIn } from "../state/shipped.js";
import type { Texts } from "../state/workspace.js";

/** It cannot list Espalier: the name on npm is not ours, and a page does not know where a copy is. */
const MANIFEST = { ...NEW_PACKAGE, scripts: { check: "espalier check" } };

/** What every shell takes as it stands. */
const PLAIN_WORD = /^\w[\w./-]*$/;

function readMe(room: string): string {
  return `# A robot from Espalier's studio

To go on in the studio, drop the zip on its page.

For the command line, you need Node 20.19 or later. Espalier is not on npm, and the package of that
name there is not ours. So first install it in this folder, from its git URL or from a tarball:

\`\`\`sh
npm install path/to/espalier.tgz
\`\`\`

Then:

\`\`\`sh
npx espalier check
npx espalier sim${PLAIN_WORD.test(room) ? ` --room ${room}` : ""}
npx espalier wiring
npx espalier flash
\`\`\`
`;
}

/** The project's files, and those that `init` would have put beside them. None takes the place of its own. */
export function wholeProject(texts: Texts, board: Board | undefined, room: string): Texts {
  const templates = shippedIn("templates");
  const added = {
    ...toolFiles(board, (name) => templates.get(name)!),
    "package.json": `${JSON.stringify(MANIFEST, null, 2)}\n`,
    ...(!texts.has("package.json") && { "README.md": readMe(room) }),
  };
  return new Map([...Object.entries(added), ...texts]);
}
