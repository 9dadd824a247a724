import { utf8 } from "../../src/base/bytes.js";
import { UserError } from "../../src/base/errors.js";
import type { Files } from "../../src/base/files.js";
import { compileFile, compileTree } from "../../src/compiler/compile.js";
import { makeImage } from "../../src/compiler/image.js";
import { builder } from "../../src/language/builder/builder.js";

export { convertFile } from "../../src/compiler/convert/convert.js";

export function filesWith(texts: Record<string, string>): Files {
  function read(file: string) {
    if (!(file in texts)) throw new UserError(`Cannot read ${file}: there is no such file.`);
    return utf8(texts[file]);
  }
  return { read, sizeOf: (file) => read(file).length, identityOf: (file) => file };
}

const imagesOf = (tree) => [makeImage(tree, "thumb").bytes, makeImage(tree, "js").bytes];

export function fileImages(files: Files, file: string, shape) {
  return imagesOf(compileFile(files, file, shape));
}

export function builderImages(shape) {
  const { nodes, main } = builder();
  return imagesOf(compileTree(main(nodes.Drive({ left: 40, right: 50 })), shape));
}
