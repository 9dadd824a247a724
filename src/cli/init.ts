import { console } from "../node/console.js";
import { DEFAULT_BOARD, findBoard } from "../robot/boards.js";
import { kitId, KITS } from "../robot/kits.js";
import { unreleasedNotes } from "../robot/wiring/describe.js";
import { initProject } from "../node/init/init.js";

export async function run(folder = ".", options: { board?: string; kit?: string }): Promise<void> {
  const id = options.kit === undefined ? undefined : kitId(options.kit, "init", "--kit");
  const kit = id && KITS[id];
  const board = findBoard(kit?.config.board ?? options.board ?? DEFAULT_BOARD.id);
  const { written, kept } = initProject(folder, board, id);
  console.log(`Made a project for the ${(kit ?? board).name} in ${folder}:`);
  for (const name of written) console.log(`  ${name}`);
  for (const name of kept) console.log(`  ${name} was there already, and is as it was`);
  console.log(`
Next, in that folder:
  npm install            fetch the test runner, if Espalier came as a package
  npm test               test the tree at the desk
  npx espalier sim       watch it drive round a room
  npx espalier wiring    see what to connect to what
  npx espalier flash     put it on the robot`);
  if (kit) return console.log(`\n${kit.firmware}`);
  for (const note of unreleasedNotes(board)) {
    console.log(
      `\n${note}\nFor a board with a release, such as the Espruino Pico, use \`init --board pico\`.`,
    );
  }
}
