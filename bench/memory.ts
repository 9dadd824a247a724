import { flashBoard, reachBoard } from "../src/link/flash/flash.js";
import { openPort } from "../src/node/serial/open-port.js";
import { buildTree } from "../src/robot/built-tree.js";
import { Slot } from "../src/runtime/abi.js";
import { LinuxEspruino } from "../test/support/linux-espruino.js";
import { variablesInUse } from "./cycles.js";
import { atMost, ensure, type Measure } from "./measure.js";
import { build, running } from "./robots.js";
import { MIXED_TREE } from "./speed.js";

/** Espruino keeps a small number inside its name, so the clock must first outgrow that. */
const WARM_UP_TICKS = 3500;

const SPIN_DEADLINE_MS = 600_000;

interface Memory {
  readonly usage: number;
  readonly gc: number;
}

function* compare(where: string, before: Memory, after: Memory): Generator<Measure> {
  yield atMost(`After ${where}, change in variables`, Math.abs(after.usage - before.usage), 0);
  yield atMost(`After ${where}, garbage found`, after.gc, 0);
}

export async function* firmwareMemory(): AsyncGenerator<Measure> {
  const built = await build({ withLeaves: true });
  const { tickMs } = built.project.config;
  const { rig, board, sonars } = await running(built, MIXED_TREE);
  board.run(WARM_UP_TICKS * tickMs);
  const { ticks } = await rig.status();
  const before = variablesInUse(board);
  for (let second = 0; second < (5000 * tickMs) / 1000; second++) {
    sonars[0].mm = 300 + ((second * 713) % 2500);
    board.run(1000);
  }
  const after = variablesInUse(board);
  ensure((await rig.status()).ticks - ticks >= 5000, "5,000 ticks");
  yield* compare("5,000 ticks on the firmware", before, after);
}

/** On real time this would take half an hour, so the firmware's tick is called on a made-up clock. */
export async function* linuxMemory(): AsyncGenerator<Measure> {
  const board = { like: "rp2040", name: "Linux build", espruinoIds: ["LINUX"] };
  const { project, firmware } = await build({ withLeaves: true, emitter: "js", board });
  const espruino = new LinuxEspruino();
  const served = await espruino.serve();
  const port = await openPort(served.url, project.board.baud);
  try {
    const tree = buildTree(project, "mixed.btc", { text: MIXED_TREE });
    const reached = await reachBoard(port, project);
    const client = await flashBoard(reached, project, firmware, tree);
    await client.start();
    await client.run(`var t=pool[${Slot.Clock}],step=machine.swapStep(function(){
        pool[${Slot.FirstReading}]=300+t%2500;pool[${Slot.FirstReading + 1}]=0;
        return step(t+=${project.config.tickMs})
      });
      global.spin=function(count){
        process.memory();
        var first=pool[${Slot.Ticks}];
        for(var i=0;i<count;i++)machine.tick();
        return [process.memory(),pool[${Slot.Ticks}]-first==count]
      }`);
    await client.close();
    await served.idle();
    const spin = async (count: number): Promise<Memory> => {
      const [memory, isWhole] = await espruino.evaluate<[Memory, boolean]>(
        `spin(${String(count).padStart(6)})`,
        SPIN_DEADLINE_MS,
      );
      ensure(isWhole, `${count} ticks`);
      return memory;
    };
    const before = await spin(WARM_UP_TICKS);
    yield* compare("100,000 ticks on the Linux interpreter", before, await spin(100_000));
  } finally {
    await port.close();
    await served.close();
    await espruino.close();
  }
}
