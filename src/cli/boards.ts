import { describeBoards } from "../project/describe.js";

export async function run(): Promise<void> {
  console.log(describeBoards());
}
