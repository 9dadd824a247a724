import type { CompiledTree } from "../../compiler/compile.js";
import { emitJavaScript } from "../../backends/emit-js.js";
import type { Program } from "../../ir/types.js";
import { binderSource } from "../../compiler/leaf-glue.js";
import { layoutOf } from "../../compiler/shape.js";
import type { Manifest } from "../../runtime/abi.js";
import type { Leaf } from "../../runtime/leaf.js";
import type { Binder, Calls, Step } from "../../runtime/machine.js";

export type Tracer = (node: number, result: number | boolean) => number | boolean;

/** A way to run a tree's generated code. */
export interface Engine {
  readonly manifest: Manifest;
  connect(pool: Int32Array, calls: Calls, trace: Tracer): { step: Step; resume?: Step };
}

type Factory = (pool: Int32Array, calls: Calls, trace: Tracer) => Step;

export function javaScriptEngine(manifest: Manifest, program: Program): Engine {
  const factory = new Function("m", "c", "t", emitJavaScript(program).source) as Factory;
  return { manifest, connect: (pool, calls, trace) => ({ step: factory(pool, calls, trace) }) };
}

const tracedEngines = new WeakMap<CompiledTree, Engine>();

/** A tree is turned into a function once, however many runs of it there are. */
export function tracedEngine(compiled: CompiledTree): Engine {
  const engine =
    tracedEngines.get(compiled) ?? javaScriptEngine(compiled.manifest, compiled.traced());
  tracedEngines.set(compiled, engine);
  return engine;
}

/**
 * The glue that the firmware has for each leaf. The generated code was made for the tree's own
 * leaves, so a replacement is called in just the phases that its original has.
 */
export function bindersOf(
  { shape }: CompiledTree,
  replacements?: ReadonlyMap<string, Leaf>,
): Binder[] {
  const layout = layoutOf(shape);
  const nothing = (): undefined => undefined;
  return [...shape.leaves].map(([name, original]) => {
    const { inputs, outputs, drives, start, end } = original;
    const given = replacements?.get(name);
    const leaf: Leaf = given
      ? { start: start && nothing, end: end && nothing, ...given, inputs, outputs, drives }
      : original;
    const source = binderSource(leaf, layout, { frozen: true });
    return new Function("leaf", `return (${source}).bind(0, leaf)`)(leaf) as Binder;
  });
}
