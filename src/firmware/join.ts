import type { Plugin, rollup as Rollup, RollupOptions } from "rollup";
import { OWN_CODE } from "../devices/code.js";
import { STAGE } from "../robot/linker.js";
import { inlineWrittenCalls } from "./inline.js";
import { shrink } from "./shrink.js";

const ENTRY = "entry";

/** Where the modules that a program's stages import come from. */
export interface Sources extends Pick<RollupOptions, "onwarn"> {
  /** Asked for once the plugins have started. */
  stages(): Promise<readonly string[]>;
  /** The id of one of ours, given its path from `src/` without an ending. */
  ownModule(path: string): string;
  /** They give each module as ES5. */
  readonly plugins: readonly Plugin[];
}

export const isStage = (id: string | undefined): boolean => !!id?.startsWith(`\0${STAGE}`);

/** Joins the stages and what they reach into minified ES5, in ASCII, with Rollup for Node or for a page. */
export async function joinProgram(rollup: typeof Rollup, sources: Sources): Promise<string> {
  const staged: Plugin = {
    name: "stages",
    resolveId(name) {
      if (name.startsWith(OWN_CODE)) return sources.ownModule(name.slice(OWN_CODE.length));
      return name === ENTRY || name.startsWith(STAGE) ? `\0${name}` : undefined;
    },
    async load(id) {
      const stages = await sources.stages();
      if (id === `\0${ENTRY}`) return `import "${STAGE}${stages.length - 1}";`;
      return isStage(id) ? stages[Number(id.split(":")[1])] : undefined;
    },
  };
  const { plugins, onwarn } = sources;
  const build = await rollup({ input: ENTRY, plugins: [staged, ...plugins], onwarn });
  const { output } = await build.generate({ format: "es", generatedCode: "es5" });
  await build.close();
  return shrink(inlineWrittenCalls(output[0].code));
}
