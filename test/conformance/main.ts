import { resolve } from "node:path";
import { ENGINES } from "../support/thumb-engine.js";
import { readCases, runCase } from "./cases.js";

const [file, emitter] = process.argv.slice(2);
if (!file || !Object.hasOwn(ENGINES, emitter)) {
  console.error("Usage: npm run -s conformance -- FILE.jsonl js|thumb");
  process.exit(2);
}
for (const testCase of readCases(resolve(process.env.INIT_CWD ?? ".", file))) {
  console.log(JSON.stringify(runCase(testCase, emitter)));
}
