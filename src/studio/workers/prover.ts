import type { Z3Core } from "z3-solver";
import { init } from "z3-solver/build/low-level/wrapper.__GENERATED__.js";
import { compileFile } from "../../compiler/compile.js";
import type { RobotShape } from "../../compiler/shape.js";
import { proveRules, type RecordedProof } from "../../desk/proof/prove.js";
import type { Leaf } from "../../runtime/leaf.js";
import { workspaceOf, type Texts } from "../state/workspace.js";

/** A leaf with `true` for each of its functions. A proof calls none of them. */
export type LeafOutline = Readonly<Record<string, unknown>>;

export interface ProofOrder {
  readonly texts: Texts;
  readonly tree: string;
  readonly shape: Omit<RobotShape, "leaves">;
  readonly leaves: ReadonlyMap<string, LeafOutline>;
}

export type ProofNews =
  { readonly isLoaded: true } | { readonly proof: RecordedProof } | { readonly problem: string };

const Z3_SCRIPT = new URL("z3/z3-built.js", location.href).href;

/** Z3's script defines `initZ3` as a global. */
const worker = self as unknown as {
  readonly initZ3: unknown;
  importScripts(url: string): void;
  postMessage(news: ProofNews): void;
};

async function loadZ3(): Promise<Z3Core> {
  try {
    worker.importScripts(Z3_SCRIPT);
    const { Z3 } = await init(worker.initZ3, {
      mainScriptUrlOrBlob: Z3_SCRIPT,
      locateFile: (name: string) => new URL(name, Z3_SCRIPT).href,
    });
    return Z3;
  } catch (error) {
    throw new Error(
      `Z3 did not load. The first proof needs a network, and every proof needs free memory. (${(error as Error).message})`,
    );
  }
}

async function prove({ texts, tree, shape, leaves }: ProofOrder): Promise<void> {
  const robot = { ...shape, leaves: leaves as unknown as Map<string, Leaf> };
  const compiled = compileFile(
    workspaceOf(() => texts),
    tree,
    robot,
  );
  const z3 = await loadZ3();
  worker.postMessage({ isLoaded: true });
  for await (const proof of proveRules(compiled, tree, z3)) worker.postMessage({ proof });
}

onmessage = ({ data }: MessageEvent<ProofOrder>) =>
  prove(data).catch((error: Error) =>
    worker.postMessage({ problem: error.message ?? String(error) }),
  );
