import { console } from "../node/console.js";
import { describeBoards } from "../robot/wiring/describe.js";

export async function run(): Promise<void> {
  console.log(describeBoards());
}
