/** The checker and the link speak of the command line. What they say is put in the page's terms. */
export const TERMS: readonly [RegExp, string][] = [
  [/Run `espalier flash`/g, "Flash the board"],
  [/run `espalier flash`/g, "flash the board"],
  [/Run `espalier upload`(, or name the board's tree)?/g, "Upload this project's tree"],
  [/, then run `espalier status`[^.]*/g, ""],
  [/see `espalier wiring`/g, "see What to connect, under Robot"],
  [/ for `log` to read/g, ""],
  [/ `espalier status` works without one\./g, ""],
  [/If `espalier status` counts many/g, "If the robot reacts too slowly"],
  [/ Start the monitor again\./g, ""],
  [/`--saved` fetches/g, "Saved run fetches"],
  [/`--output` keeps/g, "The other tabs have"],
  [/Name the tree that the robot ran, or use/g, "Open"],
  [/Choose another with --port/g, "Connect to another"],
  [
    /`espalier set [^`]*=` forgets the stored value\./g,
    "Set it below and press Store to change that.",
  ],
  [/ Store it again with `espalier set`\./g, " Set it below and press Store."],
  [
    /Export a leaf of that name from the project's leaves, or check with `--stubs`/g,
    "Write a tree or a leaf of that name, or let unknown nodes succeed, under Simulate",
  ],
  [/use `--stubs`, or `stubs` in `desk\(\)`/g, "let unknown nodes succeed, under Simulate"],
  [/ Or choose a tree with `--tree`[^.]*\./g, ""],
];

export function inPageTerms(message: string): string {
  return TERMS.reduce((text, [words, instead]) => text.replace(words, instead), message);
}
