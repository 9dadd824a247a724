import { readFileSync } from "node:fs";
import Module from "node:module";
import { Command, Option } from "commander";
import { printableLines } from "../node/console.js";
import { packagePath } from "../node/package-path.js";
import { outlastClosedPipes, reportFailure } from "./failure.js";
import { htmlFile, numberUpTo, wholeNumber } from "./option-parsers.js";

// `never` admits a `run` with any parameters: each takes its own arguments, then its options.
type Loader = () => Promise<{ run(...parameters: never[]): Promise<number | void> }>;

// From Node 22, what one run compiles is kept for the next.
(Module as { enableCompileCache?(): void }).enableCompileCache?.();

const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));

const program = new Command("espalier")
  .description("Behaviour trees for small robots on Espruino boards.")
  .version(version, "-v, --version", "print the version")
  .helpOption("-h, --help", "show this help")
  .helpCommand("help [command]", "show a command's options and examples")
  .showHelpAfterError("Add --help to see how it is used.")
  .addHelpText("after", "\nTo begin:\n  espalier init my-robot --board pico")
  .configureOutput({ outputError: (text, write) => write(printableLines(text)) })
  .exitOverride();

/** Declares a command. Its module is loaded only if it runs, so that each starts quickly. */
function command(usage: string, summary: string, load: Loader, ...examples: string[]): Command {
  const lines = examples.map((example) => `  espalier ${example}`);
  return program
    .command(usage)
    .description(summary)
    .addHelpText("after", `\nExample${lines.length > 1 ? "s" : ""}:\n${lines.join("\n")}`)
    .action(async (...parameters) => {
      const { run } = await load();
      process.exitCode = (await run(...(parameters.slice(0, -1) as never[]))) ?? 0;
    });
}

const CONFIG = ["--config <file>", "the config, if not the nearest espalier.config.ts"] as const;
const STUBS = ["--stubs", "accept unknown nodes, as in a tree written for another robot"] as const;
const TREE = ["--tree <name>", "which of the file's trees, if not its main one"] as const;

program.commandsGroup("Setting up:");

command(
  "init [folder]",
  "make a project: a config, a tree, a leaf and a test",
  () => import("./init.js"),
  "init my-robot --board pico",
  "init my-robot --kit maqueen",
)
  .option("--board <id>", "a board from `espalier boards` (default: rp2040)")
  .addOption(new Option("--kit <id>", "a whole robot: xrp, maqueen or car").conflicts("board"));

command(
  "boards",
  "list the boards, and how far each is tested",
  () => import("./boards.js"),
  "boards",
);

command(
  "wiring",
  "check the wiring, and say what to connect to what",
  () => import("./wiring.js"),
  "wiring",
  "wiring --board esp32",
)
  .option("--board <id>", "show this board's default wiring, not the project's")
  .option(...CONFIG);

command(
  "types",
  "write the types for Espruino's globals and the board's pins",
  () => import("./types.js"),
  "types",
).option(...CONFIG);

program.commandsGroup("At the desk:");

command(
  "studio",
  "edit, simulate, prove and flash in a browser",
  () => import("./studio.js"),
  "studio",
  "studio --out site",
)
  .addOption(
    new Option("--listen <port>", "serve on this port (default: 4747, or any that is free)")
      .argParser(wholeNumber(1, 65_535))
      .conflicts("out"),
  )
  .option("--out <folder>", "write a copy that any web server can host, and serve nothing")
  .option(...CONFIG);

command(
  "check [files...]",
  "find the mistakes in trees, without running them",
  () => import("./check.js"),
  "check trees/main.btc",
  "check --stubs --json other-robot.xml",
)
  .option(...TREE)
  .option(...STUBS)
  .option("--json", "print the findings as a JSON array")
  .option(...CONFIG);

command(
  "fmt [paths...]",
  "lay out .btc files: those given, or all under this folder",
  () => import("./fmt.js"),
  "fmt trees/main.btc",
  "fmt --check",
).option("--check", "change nothing, and fail if a file is not formatted");

command(
  "lsp",
  "serve trees to an editor, by the Language Server Protocol",
  () => import("./lsp.js"),
  "lsp --stdio",
)
  .option("--stdio", "talk through standard input and output, which is the only way")
  // The library reads the first of these itself. With the second, the server starts its own helper.
  .addOption(new Option("--clientProcessId <id>").hideHelp())
  .addOption(new Option("--robot-of <config>").hideHelp());

command(
  "convert [tree]",
  "turn XML or YAML into .btc, and .btc into XML",
  () => import("./convert.js"),
  "convert patrol.xml --output trees/patrol.btc",
  "convert trees/main.btc --output main.xml",
  "convert --palette --output palette.xml",
)
  .option("-o, --output <file>", "the .btc or .xml file to write, in place of printing")
  .option("--force", "replace that file if it exists")
  .option("--palette", "describe the project's leaves and the built-in nodes for Groot2")
  .option(...TREE)
  .option(...STUBS)
  .option(...CONFIG);

command(
  "sim [tree]",
  "drive a tree round a simulated room",
  () => import("./sim.js"),
  "sim",
  "sim --room living-room --html run.html",
  "sim --room my-room.yaml --runs 100 --json",
  "sim --room race --param speed=40..80:10",
)
  .option(
    "--room <room>",
    "a YAML file, or empty (the default), living-room, corridors, pillars, busy, track, race or ring",
  )
  .option(
    "--seconds <n>",
    "how long a run lasts (default: 60, or more if the goals allow it)",
    numberUpTo(86_400),
  )
  .option(
    "--seed <n>",
    "the same seed gives the same run (default: 1)",
    wholeNumber(0, 2 ** 31 - 1),
  )
  .option("--runs <n>", "make this many runs, each from a random start", wholeNumber(1, 100_000))
  .option(
    "--param <name=values>",
    "set a param, or try each of several values: speed=60, kp=0.02,0.05 or speed=40..80:10",
    (text, earlier: string[] = []) => [...earlier, text],
  )
  .option("--speed <n>", "how many times real time the terminal plays at", numberUpTo(1000), 4)
  .option("--json", "print the results as JSON")
  .option("--html <file>", "save the run, or the first that went wrong, as a web page", htmlFile)
  .option(...TREE)
  .option("--stubs", "let leaves that are not written yet succeed")
  .option(...CONFIG);

command(
  "prove [tree]",
  "prove a tree's rules for every run, or find a run that breaks one",
  () => import("./prove.js"),
  "prove",
  "prove trees/main.btc --output runs --json",
)
  .option("--seconds <n>", "how long each rule may take (default: 120)", numberUpTo(86_400))
  .option(
    "--output <folder>",
    "where to save the runs that break rules (default: .espalier/broken)",
  )
  .option("--json", "print the results as a JSON array")
  .option(...TREE)
  .option(...CONFIG);

command(
  "graph [tree]",
  "draw a tree",
  () => import("./graph.js"),
  "graph",
  "graph trees/main.btc --format svg > main.svg",
  "graph other-robot.btproj --tree Dock --stubs",
)
  .addOption(
    new Option("--format <format>", "what to print")
      .choices(["text", "dot", "mermaid", "svg"])
      .default("text"),
  )
  .option(...TREE)
  .option(...STUBS)
  .option(...CONFIG);

command(
  "replay <recording> [tree]",
  "run a recording through a tree, and show where they part",
  () => import("./replay.js"),
  "replay run.jsonl",
  "replay run.jsonl trees/edited.btc --html run.html",
)
  .option("--html <file>", "write the run as a page for a browser", htmlFile)
  .option("--real-leaves", "run the project's leaves, where they need no hardware")
  .option(...TREE)
  .option(...CONFIG);

program.commandsGroup("With a robot:");

/** Declares a command that talks to a board. */
function robotCommand(...declaration: Parameters<typeof command>): Command {
  return command(...declaration)
    .option("--port <port>", "a serial device or tcp://host:port (default: the only likely board)")
    .option(...CONFIG);
}

command(
  "build [tree]",
  "build the firmware and a tree, and say what they cost",
  () => import("./build.js"),
  "build",
)
  .option(...TREE)
  .option(...CONFIG);

robotCommand(
  "flash [tree]",
  "put the firmware and a tree on the board, and leave it stopped",
  () => import("./flash.js"),
  "flash",
  "flash --port COM3",
).option(...TREE);

robotCommand(
  "upload [tree]",
  "swap in a tree, with no reflash",
  () => import("./upload.js"),
  "upload trees/main.btc --port /dev/ttyACM0",
  "upload --watch",
)
  .option("--watch", "send it on every save, to RAM only")
  .option(...TREE);

robotCommand(
  "start",
  "start the tree",
  () => import("./start.js"),
  "start",
  "start --no-motors",
).option("--no-motors", "tick with the wheels still");

robotCommand("stop", "stop the robot", () => import("./stop.js"), "stop");

robotCommand(
  "status",
  "show the robot's state, sensors and last fault",
  () => import("./status.js"),
  "status",
);

robotCommand(
  "monitor [tree]",
  "watch the running tree, set its variables, and record it",
  () => import("./monitor.js"),
  "monitor",
  "monitor --record run.jsonl --seconds 30",
  "monitor --web",
)
  .option("--record <file>", "save the run for `espalier replay`")
  .option("--seconds <seconds>", "quit after this long", wholeNumber(1, 1_000_000))
  .option("--web [port]", "also show it in a browser on this computer", wholeNumber(1, 65_535))
  .option(...TREE);

robotCommand(
  "log [tree]",
  "tell what happened in the last seconds of the last run, from the black box",
  () => import("./log.js"),
  "log",
  "log --output run.jsonl",
)
  .option("-o, --output <file>", "save the run for `espalier replay`, in place of telling it")
  .option("--saved", "take the run that is in flash, even if memory has a later one")
  .option(...TREE);

robotCommand(
  "rollback",
  "go back to the other stored tree",
  () => import("./rollback.js"),
  "rollback",
);

robotCommand(
  "set [param=value...]",
  "store a name, trims, params and stored variables on the board, or list them",
  () => import("./set.js"),
  "set --name Rover --trim-left -5",
  "set near=300",
  "set near=",
)
  .option("--name <name>", "what `espalier status` calls this robot")
  .option(
    "--trim-left <percent>",
    "replaces the config's trim for the left wheel",
    wholeNumber(-50, 50),
  )
  .option("--trim-right <percent>", "the same for the right wheel", wholeNumber(-50, 50))
  .option("--clear", "forget all that is stored");

robotCommand(
  "doctor",
  "check a built robot: board, firmware, sensors and motors",
  () => import("./doctor.js"),
  "doctor",
).option("--wheels-lifted", "try the motors without asking whether the wheels are lifted");

outlastClosedPipes();
program.parseAsync().catch((error) => (process.exitCode = reportFailure(error)));
