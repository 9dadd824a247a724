import type { ListedBoard } from "../../../boards/listed.js";
import { takesFiveVolts } from "../../chips/board.js";

function inline(fields: object): string {
  const pairs = Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return `{ ${pairs.join(", ")} }`;
}

/** The text of `espalier.config.ts` for a board's default robot. */
export function configSource(board: ListedBoard): string {
  const { motors, sonars = {}, button, statusLed } = board.wiring;
  const sonarLines = Object.entries(sonars).flatMap(([name, sonar]) => [
    !takesFiveVolts(board, sonar.echo) &&
      `    // ${sonar.echo} takes only 3.3 V. Once the echo has its divider, add \`echoVolts: 3.3\`.`,
    `    ${name}: ${inline(sonar)},`,
  ]);
  const lines = [
    'import { defineConfig } from "espalier";',
    "",
    "// `espalier wiring` says what to connect to what. After an edit here, run `espalier flash`.",
    "export default defineConfig({",
    `  board: "${board.id}",`,
    "  motors: {",
    "    // If a wheel turns the wrong way, add `invert: true`.",
    `    left: ${inline(motors.left)},`,
    `    right: ${inline(motors.right)},`,
    "  },",
    "  sonars: {",
    ...sonarLines,
    "  },",
    button && `  button: ${inline(button)},`,
    statusLed && `  statusLed: "${statusLed}",`,
    "});",
  ];
  return `${lines.filter((line) => typeof line === "string").join("\n")}\n`;
}
