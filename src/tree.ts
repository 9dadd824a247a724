export { compile } from "./node/desk/library.js";
export type { Tree, TreeOptions, TreeSource } from "./node/desk/library.js";
export type { Instance, InstanceOptions, TickResult } from "./desk/mock/instance.js";
export { TreeError } from "./base/errors.js";
export type { Diagnostic } from "./base/diagnostics.js";
export { builder } from "./language/builder/builder.js";
export type { Builder } from "./language/builder/builder.js";
export type { Child, Node, Operand, Value, Variable } from "./language/builder/parts.js";
