import { createInterface, emitKeypressEvents, type Key } from "node:readline";
import type { LinkStatus } from "../../link/monitor/link-status.js";
import { alarmOf } from "../../views/alarm.js";
import { dashboard, summaryLine, type View } from "../../views/dashboard.js";
import { oneLine, paint } from "../../views/terminal.js";
import { wantsColour } from "./colour.js";
import { Screen } from "./screen.js";

export interface Terminal {
  readonly input: NodeJS.ReadStream;
  readonly output: NodeJS.WriteStream;
}

/** Where the monitor shows the robot, and takes commands from. */
export interface Display {
  show(view: View): void;
  showStatus(status: LinkStatus): void;
  say(text: string): void;
  close(): void;
}

/** Takes `stop`, `start`, `store`, `quit`, or an assignment. */
type Commands = (command: string) => void;

export function openDisplay(terminal: Terminal, commands: Commands): Display {
  const isInteractive = terminal.input.isTTY && terminal.output.isTTY;
  return new (isInteractive ? FullScreen : PlainLines)(terminal, commands);
}

const KEYS = "Space stops the robot.   Enter types a command.   Q leaves it as it is, and quits.";
const PROMPT = "name=value, start or store > ";
const MESSAGES_SHOWN = 2;
const BELL = "\x07";

class FullScreen implements Display {
  private readonly screen: Screen;
  private readonly messages: string[] = Array(MESSAGES_SHOWN).fill("");
  private view?: View;
  private status: LinkStatus = { isStale: false };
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

  showStatus(status: LinkStatus): void {
    if (status.stop === "failed") this.terminal.output.write(BELL);
    this.status = status;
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
    const { screen, view, status } = this;
    const footer = [...this.messages, this.typed === undefined ? KEYS : `${PROMPT}${this.typed}_`];
    const { width } = screen;
    const colour = wantsColour(this.terminal.output);
    const alarm = alarmOf(status).map((line) =>
      paint(line.padEnd(width - 1), ["red", "inverse", "bold"], colour),
    );
    const area = { width, height: screen.height - alarm.length, colour: colour && !status.isStale };
    const lines = view
      ? dashboard(view, footer, area, status.isStale)
      : footer.map((line) => oneLine(line));
    screen.draw([...alarm, ...lines]);
  }
}

const LINE_EVERY_MS = 1000;

/** A line each second and whenever the robot's state changes. Commands come one to a line. */
class PlainLines implements Display {
  private readonly lines;
  private last = { ms: -Infinity, state: "" };
  private status: LinkStatus = { isStale: false };

  constructor(
    private readonly terminal: Terminal,
    commands: Commands,
  ) {
    this.lines = createInterface({ input: terminal.input });
    this.lines.on("line", (line) => line.trim() && commands(line.trim()));
  }

  show(view: View): void {
    const now = { ms: view.frame.ms, state: view.frame.state.text };
    if (now.ms - this.last.ms < LINE_EVERY_MS && now.state === this.last.state) return;
    this.last = now;
    this.say(summaryLine(view));
  }

  showStatus(status: LinkStatus): void {
    const alarm = alarmOf(status).join(" ");
    // A stop that is confirmed at last has its own line, and the ticks come just after it.
    const isMending = this.status.stop === "failed" && !status.stop && status.isStale;
    if (!isMending && alarm !== alarmOf(this.status).join(" ")) {
      this.say(alarm || "The robot answers again.");
    }
    this.status = status;
  }

  say(text: string): void {
    this.terminal.output.write(`${oneLine(text)}\n`);
  }

  close(): void {
    this.lines.close();
    this.terminal.input.unref?.();
  }
}
