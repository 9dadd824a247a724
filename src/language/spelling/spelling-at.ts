import type { Span } from "../../base/span.js";
import type { Document } from "../model.js";
import { dialectOf } from "../source.js";
import { IN_BTC } from "./btc.js";
import { IN_BUILDER } from "./builder.js";
import type { Spelling } from "./spelling.js";
import { IN_XML } from "./xml.js";
import { IN_YAML } from "./yaml.js";

const SPELLINGS = { btc: IN_BTC, xml: IN_XML, yaml: IN_YAML };

/** How a place in a document is written. One in no file that was read is a call of the builder. */
export function spellingAt({ file }: Span, { sources }: Document): Spelling {
  return sources.has(file) ? SPELLINGS[dialectOf(file)] : IN_BUILDER;
}
