import { Code, OWN_CODE, type Linker } from "../devices/code.js";

/** A call to make at boot, if there is one. */
export type Step = Code | false | undefined;

export interface Program {
  /** ES5 modules. Each imports the one before it first, so no code runs before its stage. */
  readonly stages: readonly string[];
  /** The project's own modules that they import, by the paths that were given. */
  readonly projectModules: readonly string[];
}

/** What a stage's name, as a module, starts with. Its number follows. */
export const STAGE = "stage:";

/** Has a module run, even if nothing of it is used. */
export function imported(path: string): Code {
  return new Code((linker) => linker.module(path));
}

/** The last stage is the one that boots the runtime. */
export function linked(steps: readonly (readonly Step[])[]): Program {
  const variables = new Map<unknown, { stage: number; name: string }>();
  const modules = new Map<string, string>();
  const stages = steps.map((calls, stage) => {
    const imports = new Set<string>();
    const statements = new Set<string>();
    const linker: Linker = {
      module(path) {
        if (!modules.has(path)) modules.set(path, `module${modules.size}`);
        imports.add(`import * as ${modules.get(path)} from ${JSON.stringify(path)};`);
        return modules.get(path)!;
      },
      hasBooted: stage === steps.length - 1,
      variable(key, value) {
        if (!variables.has(key)) {
          const text = value();
          variables.set(key, { stage, name: `value${variables.size}` });
          statements.add(`export var ${variables.get(key)!.name} = ${text};`);
        }
        const { name, stage: home } = variables.get(key)!;
        if (home !== stage) imports.add(`import { ${name} } from "${STAGE}${home}";`);
        return name;
      },
    };
    if (stage > 0) imports.add(`import "${STAGE}${stage - 1}";`);
    for (const call of calls) if (call) statements.add(`${call.print(linker)};`);
    return [...imports, ...statements].join("\n");
  });
  return {
    stages,
    projectModules: [...modules.keys()].filter((path) => !path.startsWith(OWN_CODE)),
  };
}
