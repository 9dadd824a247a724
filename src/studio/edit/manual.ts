/* eslint-disable espalier/layers -- The manual's pages are text, and in no layer. */

import language from "../../../docs/language.md";
import moves from "../../../docs/moves.md";
import nodes from "../../../docs/nodes.md";
import rules from "../../../docs/rules.md";
import { Manual, MANUAL_PAGES } from "../../editing/manual.js";

const PAGES: Record<(typeof MANUAL_PAGES)[number], string> = {
  "language.md": language,
  "moves.md": moves,
  "nodes.md": nodes,
  "rules.md": rules,
};

export const manual = new Manual(MANUAL_PAGES.map((page) => PAGES[page]));
