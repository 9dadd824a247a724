import { list, object, optional, text } from "../base/schema.js";

const MODULES = {
  /** The folders on the web to fetch from, in order. By default, those of Espruino's tools. */
  from: optional(list(text("an address that starts with https://", /^https?:\/\/[^\s|]+$/), 0)),
  /** Modules that this board has, in its own build of Espruino or in Storage. */
  onBoard: optional(list(text("a module's name", /^[ -~]+$/), 0)),
};

export const moduleSettings = optional(object(MODULES), {});
