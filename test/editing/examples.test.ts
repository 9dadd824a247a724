import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { UserError } from "../../src/base/errors.js";
import { compileFile } from "../../src/compiler/compile.js";
import { tokensOf } from "../../src/editing/btc-syntax.js";
import { Editing } from "../../src/editing/editing.js";
import { applyEdits } from "../../src/editing/text.js";
import { disk } from "../../src/node/disk.js";
import { packagePath } from "../../src/node/package-path.js";
import { loadProject } from "../../src/node/project.js";
import { inMemory, manual } from "./support.js";

const examples = readdirSync(packagePath("trees")).filter((name) => name !== "rooms");

test.each(examples)(
  "in %s, a name is refused, or is renamed and the program stays the same",
  async (example) => {
    const main = packagePath("trees", example, "main.btc");
    const { shape } = await loadProject({ from: main });
    const { sources, program } = compileFile(disk, main, shape);
    const editing = new Editing({ files: disk, treeFiles: [...sources.keys()], shape, manual });
    const outcomes = new Set<string>();
    for (const [file, source] of sources) {
      for (const { offset } of tokensOf(source).filter(({ kind }) => kind === "name")) {
        try {
          const edits = editing.rename(file, offset, "fresh");
          const texts = [...sources].map(([name, text]) => [
            name,
            applyEdits(
              text,
              edits.filter((edit) => edit.file === name),
            ),
          ]);
          outcomes.add(JSON.stringify(Object.fromEntries(texts)));
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
        }
      }
    }
    expect(outcomes.size).toBeGreaterThan(0);
    for (const texts of outcomes) {
      const renamed = compileFile(inMemory(JSON.parse(texts)), main, shape);
      expect(JSON.stringify(renamed.program) === JSON.stringify(program), texts).toBe(true);
    }
  },
);
