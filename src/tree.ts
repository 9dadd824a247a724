export { compile } from "./desk/library.js";
export type { Tree, TreeOptions, TreeSource } from "./desk/library.js";
export type { Instance, InstanceOptions, TickResult } from "./desk/instance.js";
export { TreeError } from "./language/diagnostics.js";
export type { Diagnostic } from "./language/diagnostics.js";
