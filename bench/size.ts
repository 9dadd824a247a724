import { compileFile } from "../src/compiler/compile.js";
import { emit } from "../src/compiler/emit.js";
import { disk } from "../src/node/disk.js";
import { variablesInUse } from "./cycles.js";
import { guards, guardTree } from "./guards.js";
import { atMost, noted, type Measure } from "./measure.js";
import { build, running } from "./robots.js";

export async function* sizes(): AsyncGenerator<Measure> {
  const built = await build();
  yield atMost("Firmware for one sonar and two motors (bytes)", built.firmware.size, 10_000);
  const { board } = await running(built, guardTree(guards(77)));
  yield atMost("Variables in use, firmware and 77 nodes", variablesInUse(board).usage, 1000);

  const bytesOf = (text: string): number =>
    emit(compileFile(disk, "guards.btc", built.project.shape, { text }), "thumb").code.length;
  const frame = bytesOf("tree main = true");
  yield noted("Thumb code that every tree has (bytes)", frame);
  const perNode = (nodes: number): number => (bytesOf(guardTree(guards(nodes))) - frame) / nodes;
  for (const nodes of [17, 77, 770]) {
    yield atMost(`Thumb code per node beyond that, ${nodes} nodes (bytes)`, perNode(nodes), 20);
  }
  for (const nodes of [17, 77, 770]) {
    yield noted(
      `Thumb code per node in all, ${nodes} nodes (bytes)`,
      perNode(nodes) + frame / nodes,
    );
  }
  yield atMost(
    "Thumb code per node, 770 nodes against 77 (times)",
    perNode(770) / perNode(77),
    1.25,
  );
}
