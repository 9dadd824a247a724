import type { Project } from "../project/project.js";
import { partsOf } from "../compiler/image.js";
import type { BoardClient } from "./client.js";
import { isStale } from "./records.js";
import { describeFault, readSensors } from "./status.js";
import { mismatch } from "./upload.js";

export interface Conversation {
  say(text: string): void;
  /** The answer in lower case, or nothing if there is nobody to ask. */
  ask(question: string): Promise<string | undefined>;
}

const SAMPLES = 6;
const SAMPLE_GAP_MS = 300;
const TEST_SPEED = 60;
const TEST_MS = 800;
const SIDES = ["left", "right"] as const;

/** Checks a built robot, and returns what is wrong with it. */
export async function examine(
  client: BoardClient,
  project: Project,
  talk: Conversation,
  { wheelsLifted = false } = {},
): Promise<string[]> {
  talk.say(`Board: ${project.board.name}, with Espruino ${client.identity.version}.`);
  const { parts, build } = await client.info();
  const needs = partsOf(project.shape, project.config.emitter);
  if (parts.join() !== needs.join()) return [mismatch(needs, parts).message];
  if (isStale(project, build)) {
    return [
      "The config or the leaves have changed since the board was flashed. Run `espalier flash`.",
    ];
  }
  talk.say("Firmware: built for this robot.");
  const fault = describeFault(await client.status(), project);
  if (fault) talk.say(`Last fault: ${fault}`);
  await client.stop();

  const problems = await checkSensors(client, project, parts, talk);
  const lifted =
    wheelsLifted ||
    (await talk.ask("Are the wheels lifted clear of the ground? [y/N] "))?.startsWith("y");
  if (lifted) return [...problems, ...(await checkMotors(client, talk))];
  talk.say("Motors: not tried. Lift the wheels, then answer yes or give --wheels-lifted.");
  return problems;
}

async function checkSensors(
  client: BoardClient,
  { config }: Project,
  parts: readonly string[],
  talk: Conversation,
): Promise<string[]> {
  if (Object.keys({ ...config.sonars, ...config.inputs }).length === 0) return [];
  talk.say("Sensors: move a hand in front of each.");
  const silences = new Map<string, number>();
  for (let sample = 0; sample < SAMPLES; sample++) {
    await client.events(SAMPLE_GAP_MS);
    const sensors = readSensors(parts, await client.status());
    talk.say(`  ${sensors.map(({ name, text }) => `${name}: ${text}`).join("   ")}`);
    for (const { name, silent } of sensors)
      if (silent) silences.set(name, (silences.get(name) ?? 0) + 1);
  }
  return [...silences].map(([name, count]) => {
    const { trigger, echo } = config.sonars[name];
    const symptom = count === SAMPLES ? "does not answer" : "answers only some of the time";
    return `Sonar ${name} ${symptom}. Check its 5 V and ground, its trigger on ${trigger} and its echo on ${echo}.`;
  });
}

async function checkMotors(client: BoardClient, talk: Conversation): Promise<string[]> {
  const problems = new Set<string>();
  for (const side of SIDES) {
    for (const [way, speed] of [
      ["forward", TEST_SPEED],
      ["backward", -TEST_SPEED],
    ] as const) {
      talk.say(`Turning the ${side} wheel ${way}.`);
      const speeds = SIDES.map((each) => (each === side ? speed : 0));
      // The board ends the test itself, in case the cable comes out.
      await client.run(
        `machine.stop();setTimeout(function(){robot.stop()},${TEST_MS});robot.drive(${speeds.join()})`,
      );
      await client.events(TEST_MS);
      await client.stop();
      const problem = await askWhatTurned(talk, side, way);
      if (problem) problems.add(problem);
    }
  }
  return [...problems];
}

async function askWhatTurned(
  talk: Conversation,
  side: string,
  way: string,
): Promise<string | undefined> {
  const advice = new Map([
    ["y", undefined],
    ["w", `The ${side} wheel turns the wrong way. Change \`motors.${side}.invert\`, then flash.`],
    ["o", "The wheels are swapped. Exchange `motors.left` and `motors.right`, then flash."],
    [
      "n",
      `The ${side} wheel does not turn ${way}. Check the motors' battery, the shared ground and the wires.`,
    ],
  ]);
  for (;;) {
    const answer = await talk.ask(
      "  Did it? [y]es, the [w]rong way, the [o]ther wheel, or [n]othing: ",
    );
    if (answer === undefined || advice.has(answer[0])) return answer && advice.get(answer[0]);
  }
}
