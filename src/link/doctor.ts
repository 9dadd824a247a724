import { partsOf } from "../compiler/parts.js";
import { SIDES } from "../devices/device.js";
import { adviceOn, channelsOf, devicesOf, titleOf } from "../devices/devices.js";
import type { Project } from "../robot/project.js";
import { Event, State } from "../runtime/protocol.js";
import type { BoardClient } from "./client.js";
import { isStale } from "./records.js";
import { call, code } from "./scripts/call.js";
import { showOutput, turnWheels } from "./scripts/minified.js";
import { describeFault, lastFaultText, readSensors } from "./status.js";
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
const WAYS = [
  ["forward", TEST_SPEED],
  ["backward", -TEST_SPEED],
] as const;

export interface Findings {
  readonly problems: string[];
  /** What was not tried, or what nobody said had worked. */
  readonly unconfirmed?: string;
}

const REFLASH = "Run `espalier flash`.";

/** Checks a built robot. */
export async function examine(
  client: BoardClient,
  project: Project,
  talk: Conversation,
  { wheelsLifted = false } = {},
): Promise<Findings> {
  talk.say(`Board: ${project.board.name}, with Espruino ${client.identity.version}.`);
  const { parts, build } = await client.info();
  const needs = partsOf(project.shape, project.config.emitter);
  if (parts.join() !== needs.join()) return { problems: [mismatch(needs, parts).message] };
  const status = await client.status();
  if (status.state === undefined) {
    return { problems: [`The board's firmware is from an earlier release. ${REFLASH}`] };
  }
  if (isStale(project, build)) {
    const changed = "The config or the leaves have changed since the board was flashed.";
    return { problems: [`${changed} ${REFLASH}`] };
  }
  talk.say("Firmware: built for this robot.");
  const fault = await lastFaultText(client, status, project);
  if (fault) talk.say(`Last fault: ${fault}`);
  await client.stop();

  const problems = await checkSensors(client, project, parts, talk);
  problems.push(...(await examineDevices(client, project, talk)));
  const lifted =
    wheelsLifted ||
    (await talk.ask("Are the wheels lifted clear of the ground? [y/N] "))?.startsWith("y");
  const motors = lifted
    ? await checkMotors(client, talk)
    : unconfirmed("they were not tried. Lift the wheels, then answer yes or give --wheels-lifted");
  return { ...motors, problems: [...problems, ...motors.problems] };
}

function unconfirmed(reason: string, problems: Iterable<string> = []): Findings {
  return { problems: [...problems], unconfirmed: `The motors are unconfirmed: ${reason}.` };
}

async function checkSensors(
  client: BoardClient,
  project: Project,
  parts: readonly string[],
  talk: Conversation,
): Promise<string[]> {
  if (project.shape.sensors.length === 0) return [];
  talk.say("Sensors: move a hand in front of each.");
  const silences = new Map<string, number>();
  for (let sample = 0; sample < SAMPLES; sample++) {
    await client.events(SAMPLE_GAP_MS);
    const sensors = readSensors(parts, await client.status());
    talk.say(`  ${sensors.map(({ name, text }) => `${name}: ${text}`).join("   ")}`);
    for (const { name, silent } of sensors)
      if (silent) silences.set(name, (silences.get(name) ?? 0) + 1);
  }
  return devicesOf(project).flatMap((device) => {
    const name = channelsOf(device).find((channel) => silences.has(channel.name))?.name;
    if (name === undefined) return [];
    const { ifSilent = "Check its power, its ground and its wires." } = adviceOn(device);
    const title = titleOf(device, name).replace(/^./, (first) => first.toUpperCase());
    const symptom =
      silences.get(name) === SAMPLES ? "does not answer" : "answers only some of the time";
    return `${title} ${symptom}. ${ifSilent}`;
  });
}

async function examineDevices(
  client: BoardClient,
  project: Project,
  talk: Conversation,
): Promise<string[]> {
  const { sensors, outputs, tickMs } = project.shape;
  async function readings(): Promise<Map<string, number>> {
    await client.events(tickMs);
    const { words } = await client.status();
    return new Map(sensors.map(({ name, slot }) => [name, words[slot]]));
  }
  async function tryOut(what: string, channel: string, value: number): Promise<boolean> {
    const index = outputs.findIndex(({ name }) => name === channel);
    talk.say(what);
    await client.run(`handle(${Event.Test})`);
    await client.run(call(showOutput, code("handle"), code("robot"), index, value, TEST_MS));
    await client.console.pause(TEST_MS);
    await client.stop();
    return !(await talk.ask("  Did it? [Y/n] "))?.startsWith("n");
  }
  const problems: string[] = [];
  for (const device of devicesOf(project))
    problems.push(...((await device.kind.examine?.(device, { ...talk, readings, tryOut })) ?? []));
  return problems;
}

/** The board is `Testing` throughout, so that its button is a stop, and no wheel turns after one. */
async function checkMotors(client: BoardClient, talk: Conversation): Promise<Findings> {
  const problems = new Set<string>();
  let unanswered = false;
  await client.run(`handle(${Event.Test})`);
  for (const side of SIDES) {
    for (const [way, speed] of WAYS) {
      talk.say(`Turning the ${side} wheel ${way}.`);
      const [left, right] = SIDES.map((each) => (each === side ? speed : 0));
      await client.run(call(turnWheels, code("handle"), code("robot"), left, right, TEST_MS));
      await client.console.pause(TEST_MS);
      const { state, fault } = await client.status();
      if (state !== State.Testing) {
        await client.stop();
        if (fault) problems.add(`A fault ended the test: ${describeFault({ fault, image: 0 })}`);
        return unconfirmed("the test was stopped on the robot", problems);
      }
      const advice = verdictsOn(side, way);
      const answer = await askWhatTurned(talk, advice);
      if (answer === undefined) unanswered = true;
      else if (advice.get(answer)) problems.add(advice.get(answer)!);
    }
  }
  await client.stop();
  return unanswered
    ? unconfirmed("nobody said which way the wheels turned", problems)
    : { problems: [...problems] };
}

/** By the first letter of the answer. */
function verdictsOn(side: string, way: string): Map<string, string | undefined> {
  return new Map([
    ["y", undefined],
    ["w", `The ${side} wheel turns the wrong way. Change \`motors.${side}.invert\`, then flash.`],
    ["o", "The wheels are swapped. Exchange `motors.left` and `motors.right`, then flash."],
    [
      "n",
      `The ${side} wheel does not turn ${way}. Check the motors' battery, the shared ground and the wires.`,
    ],
  ]);
}

async function askWhatTurned(
  talk: Conversation,
  answers: ReadonlyMap<string, unknown>,
): Promise<string | undefined> {
  for (;;) {
    const answer = await talk.ask(
      "  Did it? [y]es, the [w]rong way, the [o]ther wheel, or [n]othing: ",
    );
    if (answer === undefined || answers.has(answer[0])) return answer?.[0];
  }
}
