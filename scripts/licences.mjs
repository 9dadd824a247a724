import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";

const read = (file) => readFileSync(file, "utf8");

/** Our own licence, and those of the packages that a bundle's modules are of. */
export function licencesOf(modules) {
  const folders = modules.flatMap(
    (id) => /^[^\0].*node_modules\/(@[^/]+\/)?[^/]+/.exec(id.replaceAll(sep, "/"))?.[0] ?? [],
  );
  const licences = [...new Set([".", ...folders])].map((folder) => {
    const { name, license } = JSON.parse(read(join(folder, "package.json")));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name}\n\n${file ? read(join(folder, file)) : license}\n`;
  });
  return licences.join("\n\n");
}
