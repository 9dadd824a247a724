const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE = "\x1b[?7h\x1b[?25h\x1b[?1049l";
const HOME = "\x1b[H";
const CLEAR_LINE_END = "\x1b[K";
const CLEAR_BELOW = "\x1b[J";

/** A full-screen display that is redrawn in place, and leaves the terminal as it found it. */
export class Screen {
  constructor(private readonly terminal: NodeJS.WriteStream) {
    terminal.write(ENTER);
    process.once("exit", this.close);
  }

  get width(): number {
    return this.terminal.columns || 80;
  }

  get height(): number {
    return this.terminal.rows || 24;
  }

  draw(lines: readonly string[]): void {
    const shown = lines.slice(0, this.height).join(`${CLEAR_LINE_END}\r\n`);
    this.terminal.write(HOME + shown + CLEAR_BELOW);
  }

  readonly close = (): void => {
    process.off("exit", this.close);
    this.terminal.write(LEAVE);
  };
}
