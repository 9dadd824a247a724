/** As a key, `__proto__` sets an object's prototype on a board, even in JSON. No name holds a `$`. */

export function toBoardKey(name: string): string {
  return name === "__proto__" ? `$${name}` : name;
}

export function fromBoardKey(key: string): string {
  return key.replace(/^\$/, "");
}

export function rekeyed<T>(
  record: Readonly<Record<string, T>>,
  rename: (key: string) => string,
): Record<string, T> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [rename(key), value]));
}
