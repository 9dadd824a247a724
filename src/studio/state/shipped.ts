/** The build gives it: the examples, rooms and templates, by their paths in the package. */
declare const SHIPPED_JSON: string;

const SHIPPED = Object.entries(JSON.parse(SHIPPED_JSON) as Record<string, string>);

/** The files under a folder of the package, by their paths from it. */
export function shippedIn(folder: string): Map<string, string> {
  const within = SHIPPED.filter(([path]) => path.startsWith(`${folder}/`));
  return new Map(within.map(([path, text]) => [path.slice(folder.length + 1), text]));
}

export const BUILT_IN_ROOMS = new Map(
  [...shippedIn("trees/rooms")].map(([file, text]) => [file.replace(".yaml", ""), text]),
);
