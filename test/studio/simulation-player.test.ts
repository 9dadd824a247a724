import { expect, onTestFinished, test, vi } from "vitest";
import { Simulation } from "../../src/desk/simulation/simulation.js";
import { trialOf } from "../../src/desk/simulation/trial.js";
import { projectOf } from "../../src/robot/project.js";
import { SimulationPlayer } from "../../src/studio/simulate/simulation-player.js";
import { ROOT, workspaceOf } from "../../src/studio/state/workspace.js";
import { parseRoom } from "../../src/world/room-file.js";

const TREE = "param speed = 30\ntree main = Drive (left <- speed, right <- 50)";

function playerOfCircles(): SimulationPlayer {
  const files = workspaceOf(() => new Map([["main.btc", TREE]]));
  const room = parseRoom("room.yaml", "size: [9000, 9000]\nstart: { at: [4500, 4500] }");
  const trial = trialOf(projectOf(files, { kit: "car" }, ROOT, ""), "main.btc", room, {
    seconds: 60,
  });
  return new SimulationPlayer(() => new Simulation(trial, 1), {
    pausesAt: () => false,
    failed: (error) => expect.unreachable(error.message),
  });
}

function stepTo(player: SimulationPlayer, index: number): void {
  for (let next = player.index + 1; next <= index; next++) player.goTo(next);
}

test("a change far into a run that has gone further is caught up with in short spells, to the same run", () => {
  vi.stubGlobal("requestAnimationFrame", () => 0);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => now++);
  onTestFinished(() => void vi.restoreAllMocks().useRealTimers());

  const [straight, rewound] = [playerOfCircles(), playerOfCircles()];
  for (const player of [straight, rewound]) {
    stepTo(player, 50);
    player.set("speed", 10);
    stepTo(player, 200);
  }
  stepTo(rewound, 250);
  rewound.goTo(200);
  rewound.set("speed", 60);
  expect(rewound.simulation.ms).toBeLessThan(rewound.frames[20].ms);
  for (const player of [straight, rewound]) {
    player.set("speed", 70);
    vi.runAllTimers();
    stepTo(player, 300);
  }
  expect(rewound.frames).toHaveLength(301);
  expect(rewound.frames).toEqual(straight.frames);
});
