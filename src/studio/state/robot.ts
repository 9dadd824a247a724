import { computed, effect, signal } from "@preact/signals";
import { UserError } from "../../base/errors.js";
import { BARE_ROBOT, type RobotShape } from "../../compiler/shape.js";
import { projectIn, simulatedExtension, type Loader } from "../../desk/project-code.js";
import type { Host } from "../../desk/simulation/simulation.js";
import { checkRobot } from "./check-robot.js";
import { readConfig, withKey, type ConfigData, type Path } from "./config-text.js";
import { configFile, files, setText, texts } from "./files.js";
import { ROOT } from "./workspace.js";
import { attempt } from "./outcome.js";
import { loaderOf } from "./own-code.js";
import { modules } from "./work.js";

export const configSource = computed(() => texts.value.get(configFile.value) ?? "");

/** It makes a loader that starts afresh. A config is run only if it is the folder's, and is not data. */
const newLoader = computed((): (() => Loader) => {
  const [file, code] = [configFile.value, modules.value];
  const { value: data, error } = attempt(() => readConfig(configSource.value));
  return () => {
    if (error && !code) throw new UserError(`${file} cannot be used here: ${error.message}.`);
    const load = loaderOf(code);
    return (wanted) => (data && wanted === ROOT + file ? { default: data } : load(wanted));
  };
});

/** The config as its file gives it. */
export const config = computed(() =>
  attempt(() => newLoader.value()(ROOT + configFile.value).default as ConfigData | undefined),
);

/** Loads the project for a run, as its files were when this was read. */
export const powerUp = computed((): Host["powerUp"] => {
  const [makeLoader, file] = [newLoader.value, ROOT + configFile.value];
  return () => {
    const load = makeLoader();
    const project = projectIn(files, file, load);
    return { project, makeExtension: simulatedExtension(project, load) };
  };
});

const robot = computed(() => attempt(() => powerUp.value().project));

/** It is missing while the config is wrong, and `configError` then says why. */
export const project = computed(() => robot.value.value);

export const configError = computed(() => robot.value.error);

/** Its value is the warnings. Mistakes in the wiring keep nothing from being simulated. */
export const wiring = computed(() =>
  attempt(() => (project.value ? checkRobot(project.value) : [])),
);

/** From the last config that was right. */
export const shape = signal<RobotShape>(BARE_ROBOT);

effect(() => {
  if (project.value) shape.value = project.value.shape;
});

/** Throws a `UserError` if code stands where the key is. */
export function setConfigKey(path: Path, value: unknown): void {
  const file = configFile.peek();
  const { value: text, error } = attempt(() => withKey(configSource.peek(), path, value));
  if (error)
    throw new UserError(
      `The studio cannot change that, as ${error.message}. Edit ${file} as text.`,
    );
  setText(file, text);
}
