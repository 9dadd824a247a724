/** The starts, and all that `next` leads to from them. */
export function reachable<Item>(
  starts: Iterable<Item>,
  next: (item: Item) => Iterable<Item>,
): Set<Item> {
  const found = new Set(starts);
  for (const item of found) for (const other of next(item)) found.add(other);
  return found;
}
