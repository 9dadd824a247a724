import { compileFile } from "../src/compiler/compile.js";
import { emit } from "../src/compiler/emit.js";
import { variablesInUse } from "./cycles.js";
import { guards, guardTree } from "./guards.js";
import { atMost, ensure, noted, type Measure } from "./measure.js";
import { build, running } from "./robots.js";
import { MIXED_TREE } from "./speed.js";

export async function* sizes(): AsyncGenerator<Measure> {
  const built = await build();
  yield atMost("Firmware for one sonar and two motors (bytes)", built.firmware.size, 8000);
  const { board } = await running(built, guardTree(guards(77)));
  yield atMost("Variables in use, firmware and 77 nodes", variablesInUse(board).usage, 900);

  const bytesOf = (text: string): number =>
    emit(compileFile("guards.btc", built.project.shape, { text }), "thumb").code.length;
  const frame = bytesOf("tree main = true");
  yield noted("Thumb code that every tree has (bytes)", frame);
  const perNode = (nodes: number): number => (bytesOf(guardTree(guards(nodes))) - frame) / nodes;
  for (const nodes of [17, 77, 770]) {
    yield atMost(`Thumb code per node beyond that, ${nodes} nodes (bytes)`, perNode(nodes), 20);
  }
  yield atMost(
    "Thumb code per node, 770 nodes against 77 (times)",
    perNode(770) / perNode(77),
    1.25,
  );
}

const WARM_UP_MS = 70_000;

export async function* firmwareMemory(): AsyncGenerator<Measure> {
  const built = await build({ withLeaves: true });
  const { rig, board, sonars } = await running(built, MIXED_TREE);
  // Espruino keeps a small number inside its name, so first let the clock outgrow that.
  board.run(WARM_UP_MS);
  const before = { ticks: (await rig.status()).ticks, ...variablesInUse(board) };
  for (let second = 0; second < (5000 * built.project.config.tickMs) / 1000; second++) {
    sonars[0].mm = 300 + ((second * 713) % 2500);
    board.run(1000);
  }
  const after = variablesInUse(board);
  ensure((await rig.status()).ticks - before.ticks >= 5000, "5,000 ticks");
  yield atMost(
    "After 5,000 ticks on the firmware, change in variables",
    Math.abs(after.usage - before.usage),
    0,
  );
  yield atMost("After 5,000 ticks on the firmware, garbage found", after.gc, 0);
}
