/** The browser's storage, which may be switched off or full. */

const PREFIX = "espalier.";

export function stored(
  key: string,
  area: "localStorage" | "sessionStorage" = "localStorage",
): unknown {
  try {
    return JSON.parse(window[area].getItem(PREFIX + key) ?? "");
  } catch {
    return undefined;
  }
}

/** Whether it was kept. `undefined` removes the key. */
export function store(
  key: string,
  value: unknown,
  area: "localStorage" | "sessionStorage" = "localStorage",
): boolean {
  try {
    if (value === undefined) window[area].removeItem(PREFIX + key);
    else window[area].setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** What follows `start` in each key that begins so. */
export function keysAfter(start: string): string[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
    return keys.map((key) => key.slice(PREFIX.length + start.length));
  } catch {
    return [];
  }
}
