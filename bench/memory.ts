import { flashBoard, reachBoard } from "../src/link/flash/flash.js";
import { openPort } from "../src/node/serial/open-port.js";
import { buildTree } from "../src/robot/built-tree.js";
import { Slot } from "../src/runtime/abi.js";
import { LinuxEspruino } from "../test/support/linux/espruino.js";
import { variablesInUse } from "./cycles.js";
import { atMost, ensure, type Measure } from "./measure.js";
import { build, ensureHealthy, running, tickCounter } from "./robots.js";
import { MIXED_TREE } from "./speed.js";

const TICKS = 100_000;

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

/** Through the tick in machine code, which calls the three leaves. */
export async function* firmwareMemory(): AsyncGenerator<Measure> {
  const robot = await running(await build({ withLeaves: true, tickMs: 2 }), MIXED_TREE);
  const { board, sonars } = robot;
  const ticksDone = await tickCounter(robot);
  const before = variablesInUse(board);
  const last = ticksDone() + TICKS;
  for (let second = 0; ticksDone() < last; second++) {
    ensure(second < TICKS / 250, "the ticks to keep coming");
    sonars[0].mm = 300 + ((second * 713) % 2500);
    board.run(1000);
  }
  const after = variablesInUse(board);
  await ensureHealthy(robot);
  yield* compare("100,000 ticks on the firmware", before, after);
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
    yield* compare("100,000 ticks on the Linux interpreter", before, await spin(TICKS));
  } finally {
    await port.close();
    await served.close();
    await espruino.close();
  }
}
