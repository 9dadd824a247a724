export const ONLY_ON_THE_BOARD = "is only on the board";

/** What stands on the host for one of Espruino's modules, if that is what a file means by this name. */
export function boardModule(name: string, source: string): unknown {
  return isImported(name, source) || isTried(name, source) ? undefined : standIn(name);
}

/** An `import` has become a `require` by now, but can only mean a package. */
function isImported(name: string, source: string): boolean {
  const imports = source.matchAll(/\b(?:from|import)\s*\(?\s*["']([^"'\n]+)["']/g);
  return [...imports].some(([, imported]) => imported === name);
}

/** Code that catches the failure tells the host from the board by it. */
function isTried(name: string, source: string): boolean {
  const blocks = source.match(/\btry\s*\{.*?\}\s*(?:catch|finally)\b/gs) ?? [];
  return blocks
    .filter((block) => block.endsWith("catch"))
    .flatMap((block) => [...block.matchAll(/\brequire\(\s*["'`](.+?)["'`]/g)])
    .some(([, required]) => required === name);
}

/** It can be kept and taken apart, so that a file may require it at the top. */
function standIn(name: string): unknown {
  const module: unknown = new Proxy(
    function () {
      throw new ReferenceError(`The module ${name} ${ONLY_ON_THE_BOARD}`);
    },
    { get: () => module },
  );
  return module;
}
