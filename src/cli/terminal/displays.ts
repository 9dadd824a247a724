import { createInterface, emitKeypressEvents, type Key } from "node:readline";
import { dashboard, stateOf, summaryLine, type View } from "../../views/dashboard.js";
import { oneLine } from "../../views/terminal.js";
import { wantsColour } from "./colour.js";
import { Screen } from "./screen.js";

export interface Terminal {
  readonly input: NodeJS.ReadStream;
  readonly output: NodeJS.WriteStream;
}

/** Where the monitor shows the robot, and takes commands from. */
export interface Display {
  show(view: View): void;
  say(text: string): void;
  close(): void;
}

/** Takes `stop`, `start`, `quit`, or an assignment. */
type Commands = (command: string) => void;

export function openDisplay(terminal: Terminal, commands: Commands): Display {
  const isInteractive = terminal.input.isTTY && terminal.output.isTTY;
  return new (isInteractive ? FullScreen : PlainLines)(terminal, commands);
}

const KEYS = "Space stops the robot.   Enter types a command.   Q leaves it as it is, and quits.";
const PROMPT = "name=value, or start > ";
const MESSAGES_SHOWN = 2;

class FullScreen implements Display {
  private readonly screen: Screen;
  private readonly messages: string[] = Array(MESSAGES_SHOWN).fill("");
  private view?: View;
  private typed?: string;

  constructor(
    private readonly terminal: Terminal,
    private readonly commands: Commands,
  ) {
    this.screen = new Screen(terminal.output);
    emitKeypressEvents(terminal.input);
    terminal.input.setRawMode(true).on("keypress", this.press).resume();
    this.draw();
  }

  show(view: View): void {
    this.view = view;
    this.draw();
  }

  say(text: string): void {
    this.messages.push(text);
    this.messages.shift();
    this.draw();
  }

  close(): void {
    this.terminal.input.off("keypress", this.press).setRawMode(false).pause();
    this.screen.close();
  }

  private readonly press = (text: string | undefined, { name, ctrl }: Key): void => {
    // Space stops the robot even in the middle of a command: there may be no time to leave it.
    if (name === "space") this.commands("stop");
    else if (ctrl && name === "c") this.commands("quit");
    else if (name === "return" || name === "enter") this.enter();
    else if (name === "escape") this.typed = undefined;
    else if (this.typed === undefined) {
      if (name === "q") this.commands("quit");
    } else if (name === "backspace") this.typed = this.typed.slice(0, -1);
    else if (text && !ctrl) this.typed += text;
    this.draw();
  };

  private enter(): void {
    if (this.typed) this.commands(this.typed);
    this.typed = this.typed === undefined ? "" : undefined;
  }

  private draw(): void {
    const { screen, view } = this;
    const footer = [...this.messages, this.typed === undefined ? KEYS : `${PROMPT}${this.typed}_`];
    const area = {
      width: screen.width,
      height: screen.height,
      colour: wantsColour(this.terminal.output),
    };
    screen.draw(view ? dashboard(view, footer, area) : footer.map((line) => oneLine(line)));
  }
}

const LINE_EVERY_MS = 1000;

/** A line each second and whenever the robot's state changes. Commands come one to a line. */
class PlainLines implements Display {
  private readonly lines;
  private last = { ms: -Infinity, state: "" };

  constructor(
    private readonly terminal: Terminal,
    commands: Commands,
  ) {
    this.lines = createInterface({ input: terminal.input });
    this.lines.on("line", (line) => line.trim() && commands(line.trim()));
  }

  show(view: View): void {
    const now = { ms: view.frame.ms, state: stateOf(view.vitals) };
    if (now.ms - this.last.ms < LINE_EVERY_MS && now.state === this.last.state) return;
    this.last = now;
    this.say(summaryLine(view));
  }

  say(text: string): void {
    this.terminal.output.write(`${oneLine(text)}\n`);
  }

  close(): void {
    this.lines.close();
    this.terminal.input.unref?.();
  }
}
