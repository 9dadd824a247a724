import { createInterface } from "node:readline";
import { examine, type Conversation } from "../link/doctor.js";
import { console } from "../node/console.js";
import { requireProject } from "../node/project.js";
import { withProjectBoard, type PortOptions } from "../node/serial/connect.js";
import { checkWiring } from "../robot/wiring/check.js";
import { warn } from "./robot-output.js";

export async function run(options: PortOptions & { wheelsLifted?: boolean }): Promise<number> {
  const project = await requireProject({ config: options.config });
  warn(checkWiring(project));
  const input = createInterface({ input: process.stdin });
  const answers = input[Symbol.asyncIterator]();
  // A question that nobody can see will get no answer.
  process.stdout.once("error", () => input.close());
  const talk: Conversation = {
    say: console.log,
    async ask(question) {
      process.stdout.write(question);
      const answer: IteratorResult<string> = await answers.next();
      if (answer.done || !process.stdin.isTTY) console.log();
      return answer.done ? undefined : answer.value.trim().toLowerCase();
    },
  };
  try {
    const { problems, unconfirmed } = await withProjectBoard(project, options.port, (client) =>
      examine(client, project, talk, options),
    );
    for (const problem of problems) console.error(`error: ${problem}`);
    if (unconfirmed) console.log(unconfirmed);
    else if (problems.length === 0) console.log("No problems found.");
    return problems.length > 0 ? 1 : 0;
  } finally {
    input.close();
  }
}
