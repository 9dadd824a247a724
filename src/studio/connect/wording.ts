/** The link speaks of the command line. What it says is put in the page's terms. */
const TERMS: readonly [RegExp, string][] = [
  [/Run `espalier flash`/g, "Flash the board"],
  [/run `espalier flash`/g, "flash the board"],
  [/Run `espalier upload`(, or name the board's tree)?/g, "Upload this project's tree"],
  [/, then run `espalier status`[^.]*/g, ""],
  [/see `espalier wiring`/g, "see the Robot tab"],
  [/`monitor` and `log` read/g, "watching needs"],
  [/ `espalier status` works without one\./g, ""],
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
];

export function inPageTerms(message: string): string {
  return TERMS.reduce((text, [words, instead]) => text.replace(words, instead), message);
}
