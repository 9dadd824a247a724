import { computed, effect, signal } from "@preact/signals";
import { BARE_ROBOT, type RobotShape } from "../../compiler/shape.js";
import { projectOf, type Project } from "../../robot/project.js";
import { readConfig } from "./config-text.js";
import { configFile, files, ROOT, texts } from "./files.js";
import { attempt } from "./outcome.js";

const configSource = computed(() => texts.value.get(configFile.value) ?? "");

/** The config as its file gives it. */
export const config = computed(() => attempt(() => readConfig(configSource.value)));

const robot = computed(() => {
  const { value, error } = config.value;
  if (error) return { error };
  return attempt((): Project => ({
    ...projectOf(files, value, ROOT, configFile.value),
    configFile: ROOT + configFile.value,
  }));
});

/** It is missing while the config is wrong, and `configError` then says why. */
export const project = computed(() => robot.value.value);

export const configError = computed(() => robot.value.error);

/** From the last config that was right. */
export const shape = signal<RobotShape>(BARE_ROBOT);

effect(() => {
  if (project.value) shape.value = project.value.shape;
});
