import { batch, signal } from "@preact/signals";
import { UserError } from "../../../base/errors.js";
import { isAtRest, type Frame, type RobotState, type Scene } from "../../../desk/scene.js";
import type { BoardClient, BoardStatus } from "../../../link/client.js";
import { BoardConsole, Silence } from "../../../link/console.js";
import { stillBoard } from "../../../link/flash/flash.js";
import { Commander } from "../../../link/monitor/commander.js";
import { LOST_MS, STOP_ROUND_MS, type LinkStatus } from "../../../link/monitor/link-status.js";
import { Monitor, type Polled } from "../../../link/monitor/monitor.js";
import type { Port } from "../../../link/port.js";
import { describeFault, describeState } from "../../../link/status.js";
import { stopForCertain } from "../../../link/stop.js";
import type { Project } from "../../../robot/project.js";
import { RunMode, State } from "../../../runtime/protocol.js";
import { CutShort, Line } from "./line.js";
import { surveyOf, whoAnswers, type Answerer, type Survey } from "./survey.js";

/** Without our firmware a stop is a reset, which at 9600 baud takes several long lines. */
const RESET_ROUND_MS = 6000;
/** A flash that was cut short may have sent `reset()`, and until that is done the firmware still answers. */
const RESET_MS = 60;
const REST_MS = 250;
const LONGEST_TICK_MS = 500;
const BREATH_MS = 20;

const CONFIRMED = "The board confirmed the stop.";
const STOPPED: RobotState = { kind: "stopped", text: "stopped" };

export interface Listener {
  /** The project as it now is, if it has no errors. */
  project(): Project | undefined;
  scene(scene: Scene): void;
  frames(frames: readonly Frame[]): void;
  /** What came of a stop. */
  stopped(text: string): void;
}

/** What a job has to itself while it runs. */
export interface Tools {
  readonly port: Port;
  readonly client?: BoardClient;
  readonly monitor?: Monitor;
}

/**
 * One open port, to a board with or without our firmware. A stop takes the line from anything, a job
 * takes it from watching, and with neither to do the session watches the robot.
 */
export class Session {
  /** Nothing, while it is being found out. */
  readonly survey = signal<Survey | undefined>(undefined);
  /** Nothing, without our firmware. */
  readonly state = signal<RobotState | undefined>(undefined);
  readonly status = signal<LinkStatus>({ isStale: false });
  /** The id of the tree on the board, or 0. */
  readonly image = signal(0);
  readonly watch = signal<{ monitor: Monitor; commander: Commander } | undefined>(undefined);
  readonly whyUnwatched = signal("");
  /** Once the port is closed. */
  readonly ended: Promise<"closed" | "lost">;

  private readonly line: Line;
  /** Nothing, unless the firmware is known to be there. */
  private client?: BoardClient;
  /** From when it last was. */
  private formerClient?: BoardClient;
  private job?: { run(): Promise<void>; drop(): void };
  private isWorking = false;
  private isClosing = false;
  private stopAskedAt = 0;
  private mustAskChip = false;
  /** Since when ticks may be from before a stop or a job, and so must not undo what that has confirmed. */
  private catchesUpSince?: number;
  /** The tree and the project with which watching last failed. */
  private tried?: { image: number; project?: Project };

  constructor(
    port: Port,
    private readonly listener: Listener,
    { owesStop = false } = {},
  ) {
    this.line = new Line(port);
    if (owesStop) this.stop();
    this.ended = this.serve();
  }

  get baud(): number {
    return this.line.baud;
  }

  get isLost(): boolean {
    return this.line.isLost;
  }

  /** Cuts short whatever is going on, and asks until the board has confirmed it. */
  stop(): void {
    if (this.status.value.stop) return;
    this.stopAskedAt = this.line.now();
    this.update({ stop: "asked" });
    this.dropJob();
    this.line.prompt();
  }

  /** The user has seen to the robot. Otherwise a port with nobody on it could be neither flashed nor left. */
  giveUpStop(): void {
    if (this.status.value.stop === "failed") this.update({ stop: undefined });
  }

  /** Does the work now or never, so that nothing happens when it is no longer expected. It may throw `CutShort`. */
  perform<Result>(work: (tools: Tools) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const drop = (): void => reject(new CutShort());
      const isTaken = this.job || this.isWorking || this.status.value.stop;
      if (isTaken || this.isClosing || this.isLost) return drop();
      const run = async (): Promise<Result> =>
        work({ port: this.line, client: this.client, monitor: this.watch.value?.monitor });
      this.job = { drop, run: () => run().then(resolve, reject) };
      this.line.prompt();
    });
  }

  noteState(state: RobotState): void {
    const { text, why } = this.state.value ?? {};
    if (state.text === text && state.why === why) return;
    this.state.value = state;
    if (!isAtRest(state)) this.amendSurvey({ lastFault: undefined, hasUnsavedRun: false });
  }

  /** Lets the robot be watched, though that writes over its last run. */
  giveUpRun(): void {
    this.amendSurvey({ hasUnsavedRun: false });
  }

  /** For a job that is about to replace the tree. */
  forgetTree(): void {
    this.giveUpRun();
    this.watch.value = this.tried = undefined;
    this.whyUnwatched.value = "";
  }

  /** For a job that is about to replace the firmware. */
  forgetBoard(): void {
    this.forgetTree();
    this.doubtBoard();
    this.survey.value = this.state.value = undefined;
    this.image.value = 0;
  }

  /** Leaves the robot as it is. A stop that is on its way goes first, unless it has failed. */
  close(): Promise<unknown> {
    this.isClosing = true;
    this.dropJob();
    this.line.prompt();
    return this.ended;
  }

  private async serve(): Promise<"closed" | "lost"> {
    while (!this.isLost && !(this.isClosing && this.status.value.stop !== "asked")) {
      if (this.status.value.stop) await this.tryToStop();
      else if (this.job) await this.work();
      else await this.lookOn();
    }
    this.dropJob();
    await this.line.close();
    return this.isLost ? "lost" : "closed";
  }

  private amendSurvey(change: Survey): void {
    this.survey.value &&= { ...this.survey.value, ...change };
  }

  private yieldWhen(isDue: () => boolean): void {
    this.line.mustYield = () => {
      this.review();
      return isDue();
    };
  }

  private async work(): Promise<void> {
    const { run } = this.job!;
    this.job = undefined;
    this.mustAskChip = false;
    this.isWorking = true;
    this.yieldWhen(() => this.isClosing || this.status.value.stop !== undefined);
    await run();
    this.isWorking = false;
    this.catchesUpSince = this.line.now();
  }

  private dropJob(): void {
    this.job?.drop();
    this.job = undefined;
  }

  /** A `Commander` stops only a robot that it is watching. This is for any board, in any state. */
  private async tryToStop(): Promise<void> {
    const began = this.line.now();
    const isPast = (ms: number, since = began): boolean => this.line.now() - since > ms;
    if (!this.client) await this.stopUnheard();
    const isOver = (): boolean =>
      this.client
        ? isPast(STOP_ROUND_MS)
        : isPast(RESET_ROUND_MS) || isPast(STOP_ROUND_MS, Math.max(began, this.line.heardAt));
    this.yieldWhen(() => !this.status.value.stop || isOver());
    let text: string;
    try {
      text = await this.stopAnyBoard();
    } catch {
      // It may have restarted without the firmware.
      if (this.line.heardAt > began) this.doubtBoard();
      return this.rest();
    }
    this.mustAskChip = this.client !== undefined;
    this.catchesUpSince = this.line.now();
    if (this.state.value && !isAtRest(this.state.value)) this.state.value = STOPPED;
    this.update({ stop: undefined });
    this.listener.stopped(text);
  }

  /** Finding out who is there takes time, and a board that we cannot hear may yet hear us. */
  private async stopUnheard(): Promise<void> {
    let turns = 0;
    this.line.mustYield = () => ++turns > 1;
    await this.formerClient?.stop().catch(() => "it was cut short once it had been sent");
  }

  private async stopAnyBoard(): Promise<string> {
    const console = new BoardConsole(this.line);
    if (!this.client) await console.pause(RESET_MS);
    const { client, identity }: Answerer = this.client
      ? { client: this.client }
      : await whoAnswers(this.line);
    if (client) {
      await client.stop();
      this.client = client;
      return CONFIRMED;
    }
    if (!identity) throw console.silence();
    const project = this.listener.project();
    const arePinsKnown = project?.board.espruinoIds.includes(identity.board);
    this.forgetBoard();
    await stillBoard(console, arePinsKnown ? project : undefined);
    console.dismiss();
    return arePinsKnown
      ? CONFIRMED
      : "The board has ended its program, but its motors' pins are not known. If the wheels are turning, switch it off.";
  }

  /** Whatever goes wrong here, the session must go on, for it carries the stop. */
  private async lookOn(): Promise<void> {
    this.yieldWhen(() => this.isClosing || !!this.job || !!this.status.value.stop);
    try {
      await this.look();
    } catch (error) {
      if (error instanceof CutShort || this.isLost) return;
      if (error instanceof Silence) return this.doubtBoard();
      this.watch.value = undefined;
      this.tried = { image: this.image.value, project: this.listener.project() };
      this.whyUnwatched.value = (error as Error).message;
      await this.rest();
    }
  }

  private async look(): Promise<void> {
    const { client } = this;
    if (!client) return this.findBoard();
    if (this.mustAskChip) return this.askChip(client);
    const project = this.listener.project();
    const known = this.survey.value;
    const survey = known?.firmware ? known : await surveyOf(client, project);
    const polled = await this.watch.value?.commander.step();
    if (this.watch.value) return polled && this.show(polled, this.watch.value.monitor);

    const status = await client.status();
    const { image } = status;
    batch(() => {
      this.survey.value = survey;
      this.image.value = image;
      this.noteState(stateOf(status, survey.firmware!.parts, project));
    });
    this.review();
    const isTried = image === this.tried?.image && project === this.tried.project;
    const mustWait = isTried || this.survey.value!.hasUnsavedRun;
    if (!project || image === 0 || mustWait) return client.console.pause(REST_MS);
    await this.attach(client, project);
  }

  private async findBoard(): Promise<void> {
    const { identity, client } = await whoAnswers(this.line);
    if (identity) this.forgetTree();
    this.client = client;
    if (client) return void (this.survey.value = undefined);
    // A robot that has fallen silent is still as it was last seen.
    if (identity) this.forgetBoard();
    if (!this.state.value) this.survey.value = { identity };
    await new BoardConsole(this.line).pause(2 * REST_MS);
  }

  /** It may come back with other firmware, or none. */
  private doubtBoard(): void {
    this.formerClient = this.client ?? this.formerClient;
    this.client = undefined;
  }

  private async askChip(client: BoardClient): Promise<void> {
    await stopForCertain(client).catch((error: unknown) => {
      if (!(error instanceof UserError) || error instanceof Silence || this.isLost) throw error;
      this.listener.stopped(error.message);
    });
    this.mustAskChip = false;
  }

  private async attach(client: BoardClient, project: Project): Promise<void> {
    const monitor = await Monitor.attach(client, project);
    const commander = new Commander(monitor, { status: () => this.review(), say() {} });
    this.listener.scene(monitor.scene);
    this.whyUnwatched.value = "";
    this.watch.value = { monitor, commander };
  }

  private show({ frames, ticks }: Polled, monitor: Monitor): void {
    const state = frames.at(-1)?.state;
    if (!state) return;
    this.listener.frames(frames);
    const isRecent = !monitor.isBehind || ticks.some(({ key }) => key?.dropped);
    if (isRecent && this.line.now() - (this.catchesUpSince ?? 0) > LONGEST_TICK_MS)
      this.catchesUpSince = undefined;
    const agrees = this.state.value && isAtRest(this.state.value) === isAtRest(state);
    if (agrees || this.catchesUpSince === undefined) this.noteState(state);
  }

  /** So that what fails at once cannot keep the page busy. */
  private async rest(): Promise<void> {
    this.yieldWhen(() => false);
    await new BoardConsole(this.line).pause(BREATH_MS).catch(() => "the loop sees why");
  }

  /** Notices what the passing of time has brought. */
  private review(): void {
    const now = this.line.now();
    const isSilent = now - this.line.heardAt > LOST_MS;
    const isBehind = this.watch.value?.commander.status.isStale ?? false;
    this.update({ isStale: this.state.value !== undefined && (isSilent || isBehind) });
    const owedMs = this.status.value.stop ? now - this.stopAskedAt : 0;
    const isUnderWay = !this.client && !isSilent && owedMs < RESET_ROUND_MS;
    if (owedMs > LOST_MS && !isUnderWay) this.update({ stop: "failed" });
  }

  private update(change: Partial<LinkStatus>): void {
    const { isStale, stop } = { ...this.status.value, ...change };
    const old = this.status.value;
    if (isStale !== old.isStale || stop !== old.stop) this.status.value = { isStale, stop };
  }
}

function stateOf(status: BoardStatus, parts: readonly string[], project?: Project): RobotState {
  const { fault, mode, state, held } = status;
  const text = describeState(status, parts);
  if (fault) return { kind: "fault", text, why: describeFault(status, project) };
  if (state === State.Countdown || state === State.Testing) return { kind: "held", text };
  if (mode === RunMode.Stopped) return STOPPED;
  return { kind: held || mode === RunMode.WheelsStill ? "held" : "running", text };
}
