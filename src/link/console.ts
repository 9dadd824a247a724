import { checksum } from "../base/checksum.js";
import { MessageId } from "../runtime/protocol.js";
import { UserError } from "../base/errors.js";
import { printable } from "../base/words.js";
import type { Port } from "./port.js";
import { call, code } from "./scripts/call.js";
import { evaluate, identify } from "./scripts/minified.js";

/** Who answers on a port. */
export interface Identity {
  /** Espruino's `process.env.BOARD`. */
  board: string;
  /** Such as `2v29` or `2v28.12`. */
  version: string;
  /** The version of the protocol that its firmware speaks, or 0 if it has none of ours. */
  protocol: number;
}

/** One page of a text that the board has printed. */
export interface Message {
  id: MessageId;
  /** The whole text's length. */
  length: number;
  text: string;
}

/** Erases whatever is on the input line, and turns echo off. Unlike Ctrl-C it interrupts nothing. */
const FRESH_LINE = "\x1b[2H\x10";
const FIRST_WAIT_MS = 250;
const PATIENCE_MS = 5000;
/** Erasing the megabytes of a large board's Storage takes most of a minute. */
const COMPACTION_MS = 90_000;
const MOST_ATTEMPTS = 12;
const LONGEST_READ_MS = 50;
const LONGEST_LINE = 8192;
const BITS_PER_BYTE = 10;
const USUAL_REPLY_BYTES = 150;

/** The board keeps the evaluator, so that only the first line need carry it. */
const FIRST_EVALUATOR: typeof evaluate = code(`(global.$Q=${evaluate.text})`);
const KEPT_EVALUATOR: typeof evaluate = code("$Q");

/** The port is open, but the board does not answer. */
export class Silence extends UserError {}

/** Lines to an Espruino console, each sent again until its checksummed answer comes back. */
export class BoardConsole {
  /** Values that code on the board has sent of its own accord. */
  readonly events: unknown[] = [];
  /** The last of what the board printed that was no message, for error reports. */
  chatter = "";
  /** When the last whole message came, on the port's clock. */
  heardAt = -Infinity;
  /** Called before each line is sent, and often during a wait. It may throw, to end a request. */
  whileWaiting?: () => void;
  private unfinished = "";
  private hasEvaluator = false;
  // A random start keeps the board from taking a new session's request for a repeat.
  private lastId = 1_000_000 + Math.floor(8_000_000 * Math.random());

  constructor(readonly port: Port) {}

  nextId(): number {
    return ++this.lastId;
  }

  send(line: string): void {
    this.whileWaiting?.();
    this.port.write(`${FRESH_LINE}${line}\n`);
  }

  /** Works on any Espruino. */
  async identify(patienceMs = PATIENCE_MS): Promise<Identity | undefined> {
    const id = this.nextId();
    const answer = new RegExp(`@I (${id},([\\w.-]*),([\\w.-]*),(\\d*)) \\1`);
    return this.persist(call(identify, id), patienceMs, (line) => {
      const [found, , board, version, protocol] = answer.exec(line) ?? [];
      return found ? { board, version, protocol: Number(protocol) } : undefined;
    });
  }

  /** Evaluates an expression, with or without the firmware. It may run more than once. */
  async evaluate<Value>(expression: string): Promise<Value> {
    return this.valueOf(await this.ask(expression)) as Value;
  }

  /** Has an expression evaluated if it arrives whole, and returns the reply if one comes. */
  async ask(expression: string, attempts?: number): Promise<Message | undefined> {
    const id = this.nextId();
    const evaluator = this.hasEvaluator ? KEPT_EVALUATOR : FIRST_EVALUATOR;
    const line = call(evaluator, id, checksum(id + expression), expression);
    const reply = await this.exchange(id, line, attempts);
    if (reply) this.hasEvaluator = true;
    return reply;
  }

  /** The value in the reply to `ask`. Throws what the board threw. */
  valueOf(reply: Message | undefined): unknown {
    if (!reply) throw this.silence();
    const [error, value] = JSON.parse(reply.text) as [string | 0, unknown];
    if (error) throw new UserError(printable(`The board reported: ${error}`));
    return value;
  }

  /** To be called once the board has restarted, and so forgotten how `ask` asks. */
  noteRestart(): void {
    this.hasEvaluator = false;
  }

  /** Gives back the memory that `ask` takes on the board. */
  dismiss(): void {
    this.send("delete global.$Q");
    this.noteRestart();
  }

  /** The reply with this id, or nothing if the attempts or the patience run out. */
  exchange(id: number, line: string, attempts = MOST_ATTEMPTS): Promise<Message | undefined> {
    const accept = (printed: string): Message | "again" | undefined => {
      const message = parseMessage(printed);
      if (message === "damaged" || message?.id === MessageId.Garbled) return "again";
      return message?.id === id ? message : undefined;
    };
    return this.persist(line, PATIENCE_MS, accept, attempts);
  }

  /** Takes the whole lines that have arrived, waiting up to `ms` for some text. */
  private async readLines(ms: number): Promise<string[]> {
    this.whileWaiting?.();
    const read = await this.port.read(this.whileWaiting ? Math.min(ms, LONGEST_READ_MS) : ms);
    // A serial console may put XON and XOFF in the middle of a message.
    const text = read.replaceAll("\x11", "").replaceAll("\x13", "");
    const lines = (this.unfinished + text).split("\n");
    this.unfinished = lines.pop()!.slice(-LONGEST_LINE);
    for (const line of lines) {
      const message = parseMessage(line);
      if (!message) this.chatter = `${this.chatter}${line}\n`.slice(-LONGEST_LINE);
      if (!message || message === "damaged") continue;
      this.heardAt = this.port.now();
      if (message.id === MessageId.Event && message.text.length === message.length) {
        this.events.push(JSON.parse(message.text));
      }
    }
    return lines;
  }

  /** Lets time pass on the port's clock, ending early once `until` holds. */
  async pause(ms: number, until = (): boolean => false): Promise<void> {
    const end = this.port.now() + ms;
    while (!until() && this.port.now() < end) await this.readLines(end - this.port.now());
  }

  silence(): Silence {
    return new Silence(
      `The board on ${this.port.name} has stopped answering, or the line is too noisy.\n` +
        "Check the cable and the battery, then run `espalier status`, which tells if code has hung.",
    );
  }

  private async persist<Answer>(
    line: string,
    patienceMs: number,
    accept: (printed: string) => Answer | "again" | undefined,
    attempts = MOST_ATTEMPTS,
  ): Promise<Answer | undefined> {
    const { port } = this;
    const byteMs = (BITS_PER_BYTE * 1000) / port.baud;
    let deadline = port.now() + patienceMs;
    let waitMs = FIRST_WAIT_MS;
    let compacting = false;
    for (let attempt = 0; attempt < attempts && port.now() < deadline; attempt++) {
      this.send(line);
      const arrivesAt = port.now() + line.length * byteMs;
      let resendAt = Math.min(deadline, arrivesAt + USUAL_REPLY_BYTES * byteMs + waitMs);
      let garbled = false;
      while (port.now() < resendAt) {
        const lines = await this.readLines(resendAt - port.now());
        for (const answer of lines.map(accept)) {
          if (answer === "again") garbled = true;
          else if (answer) return answer;
        }
        // Sent sooner, it would queue behind this line, and draw that one's complaints too.
        if (garbled) resendAt = Math.min(resendAt, arrivesAt);
        if (!compacting && this.unfinished.includes("Compacting")) {
          compacting = true;
          deadline = port.now() + COMPACTION_MS;
          resendAt = port.now() + PATIENCE_MS;
        }
      }
      if (!garbled) waitMs *= 2;
    }
    return undefined;
  }
}

/** Prompts and escape codes may come before a message on its line. */
function parseMessage(line: string): Message | "damaged" | undefined {
  if (!line.includes("@E ")) return undefined;
  const [, crc, body, id, length, text] = /@E (\d+) ((\d+) (\d+) (.*))\r?$/.exec(line) ?? [];
  if (!body || checksum(body) !== Number(crc)) return "damaged";
  return { id: Number(id), length: Number(length), text };
}
