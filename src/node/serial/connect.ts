import { UserError } from "../../base/errors.js";
import { BoardClient } from "../../link/client.js";
import { BoardConsole, type Identity } from "../../link/console.js";
import type { Port } from "../../link/port.js";
import { vetBoard } from "../../link/vet.js";
import type { Project } from "../../robot/project.js";
import { console } from "../console.js";
import { loadProject } from "../project.js";
import { findPort } from "./find-port.js";
import { openPort } from "./open-port.js";

export interface PortOptions {
  /** A serial device or `tcp://host:port`. By default, the only likely board. */
  port?: string;
  config?: string;
}

/** Opens the port, does the work, and closes the port whatever happens. */
export async function withPort<Result>(
  name: string | undefined,
  baud: number,
  work: (port: Port) => Promise<Result>,
): Promise<Result> {
  const port = await openPort(name ?? (await findPort()), baud);
  try {
    return await work(port);
  } finally {
    await port.close();
  }
}

/** For work that needs the very board that the project is for. */
export function withProjectBoard<Result>(
  project: Project,
  port: string | undefined,
  work: (client: BoardClient) => Promise<Result>,
): Promise<Result> {
  const vet = (identity: Identity): void => vetBoard(project.board, identity);
  return withPort(port, project.board.baud, async (open) =>
    work(await BoardClient.connect(open, vet)),
  );
}

/** The console speeds of Espruino's boards. */
const BAUD_RATES = [9600, 115_200];

/** For work on any robot. `espalier stop` must not depend on a config that loads. */
export async function withAnyBoard<Result>(
  options: PortOptions,
  work: (client: BoardClient, project?: Project) => Promise<Result>,
): Promise<Result> {
  const project = await loadProject({ config: options.config }).then(
    (loaded) => (loaded.configFile ? loaded : undefined),
    (error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      console.error(`warning: going on without the config. ${error.message}`);
      return undefined;
    },
  );
  const name = options.port ?? (await findPort());
  const baud = project?.board.baud ?? (await findBaud(name));
  return withPort(name, baud, async (port) => work(await BoardClient.connect(port), project));
}

const BAUD_TRIAL_MS = 1500;

async function findBaud(name: string): Promise<number> {
  const [usual, other] = BAUD_RATES;
  const answers = await withPort(name, usual, (port) =>
    new BoardConsole(port).identify(BAUD_TRIAL_MS),
  );
  return answers ? usual : other;
}
