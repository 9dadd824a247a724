import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { UserError } from "../../base/errors.js";
import { isAtRest, type RobotState, type Scene } from "../../desk/scene.js";
import { Silence } from "../../link/console.js";
import type { LinkStatus, Outcome } from "../../link/monitor/link-status.js";
import { STOP_BY_HAND } from "../../views/alarm.js";
import type { RobotHandle } from "../../views/page/live/robot-bar.js";
import { Player } from "../../views/page/player.js";
import { inPageTerms } from "../parts/wording.js";
import { tell, type Notice } from "../state/notices.js";
import { configError } from "../state/robot.js";
import { panesInSight } from "../state/view.js";
import { fetchedLog } from "./black-box.js";
import { linkedProject, recallUploads } from "./linked-project.js";
import { shareStops } from "./other-tabs.js";
import { areAlike, choosePort, openSerialPort } from "./serial-port.js";
import { CutShort } from "./session/line.js";
import { Session, type Listener } from "./session/session.js";
import { clientOf, type Task } from "./tasks.js";

/** For a project whose config is wrong, as a stop must not depend on that. */
const USUAL_BAUD = 9600;
const REOPEN_MS = 500;
const STARTING: RobotState = { kind: "running", text: "starting" };
const LOST = "The board was unplugged, reset or lost power";
const TRY_AGAIN = "Check the cable and the battery, then connect again.";
const NOT_NOW: Outcome = { isDone: false, text: "The robot cannot be reached just now." };

export interface Busy {
  readonly doing: string;
  /** From 0 to 1, where it is known. */
  readonly share?: number;
}

/** The page's hold on a robot, from one cable to the next. It raises `change` for the robot's bar. */
export class Connection extends EventTarget implements RobotHandle {
  readonly session = signal<Session | undefined>(undefined);
  readonly busy = signal<Busy | undefined>(undefined);
  /** What came of the last thing that was asked. */
  readonly reports = signal<readonly Notice[]>([]);
  /** What was watched last. It outlasts the cable. */
  readonly run = signal<{ readonly scene: Scene; readonly player: Player } | undefined>(undefined);
  /** A robot that is out of reach, and may be driving. */
  readonly adrift = signal<{ state?: RobotState; owesStop: boolean } | undefined>(undefined);

  private readonly lastNews = signal("");
  private readonly isOrdering = signal(false);
  private readonly owesStop = computed(() => this.adrift.value?.owesStop);
  private serial?: SerialPort;
  private stopping = new AbortController();

  private readonly listener: Listener = {
    project: () => linkedProject.peek(),
    scene: (scene) => (this.run.value = { scene, player: new Player(true) }),
    frames: (frames) => this.run.peek()?.player.add(frames),
    stopped: (text) => (this.lastNews.value = text),
  };

  private readonly askOtherTabs = shareStops(this, (news) => (this.lastNews.value = news));

  constructor() {
    super();
    effect(() => {
      void [this.state, this.status, this.takesOrders, this.news];
      this.dispatchEvent(new Event("change"));
    });
    effect(() => (this.owesStop.value ? this.chaseRobot() : undefined));
    // The word of a stop must not stand beside a robot that its button has started since.
    const isMoving = computed(() => this.isConnected && this.mayBeDriving);
    effect(() => void (isMoving.value && (this.lastNews.value = "")));
  }

  get isConnected(): boolean {
    return this.session.value !== undefined;
  }

  get hasRobot(): boolean {
    return this.isConnected || this.adrift.value !== undefined;
  }

  get state(): RobotState | undefined {
    return this.session.value?.state.value ?? this.adrift.value?.state;
  }

  get mayBeDriving(): boolean {
    return this.state !== undefined && !isAtRest(this.state);
  }

  get status(): LinkStatus {
    const adrift = this.adrift.value;
    if (adrift) return { isStale: true, stop: adrift.owesStop ? "failed" : undefined };
    return this.session.value?.status.value ?? { isStale: false };
  }

  get news(): string {
    return this.lastNews.value;
  }

  /** Whether a task may begin. */
  get isFree(): boolean {
    return this.isConnected && !this.busy.value && !this.isOrdering.value && !this.status.stop;
  }

  get takesOrders(): boolean {
    const session = this.session.value;
    const hasTree = session?.survey.value?.firmware?.boots && session.image.value !== 0;
    return this.isFree && !this.status.isStale && !!hasTree;
  }

  /** It only looks, unless a stop is owed. */
  async connect(): Promise<void> {
    if (this.isConnected || this.busy.value) return;
    const { signal } = (this.stopping = new AbortController());
    this.busy.value = { doing: "Connecting" };
    void recallUploads();
    try {
      const serial = await choosePort();
      if (serial && !this.isConnected) await this.open(serial, signal);
    } catch (error) {
      if (!this.isConnected) this.reports.value = [{ tone: "bad", text: explain(error) }];
    } finally {
      this.busy.value = undefined;
    }
  }

  /** A board that is plugged in again comes as a new port. */
  notePluggedIn(serial: SerialPort): void {
    if (!this.isConnected && this.serial && areAlike(serial, this.serial)) this.serial = serial;
  }

  disconnect(): void {
    this.stopping.abort();
    this.session.value?.giveUpStop();
    void this.session.value?.close();
  }

  /** A robot that this tab has let go of may be another's by now. */
  stop(): void {
    this.stopOwnRobot();
    if (!this.isConnected) this.askOtherTabs();
  }

  stopOwnRobot(): void {
    this.stopping.abort();
    const [session, adrift] = [this.session.value, this.adrift.value];
    if (session) session.stop();
    else if (adrift) this.adrift.value = { ...adrift, owesStop: true };
    this.lastNews.value =
      session || adrift ? "" : `Nothing was stopped, as no robot is connected. ${STOP_BY_HAND}`;
  }

  /** Escape has other uses too, so it says nothing to someone who has never connected a robot. */
  escape(): void {
    if (this.serial) return this.stop();
    this.stopping.abort();
    this.askOtherTabs();
  }

  /** The user has seen to the robot that is adrift, or that has not confirmed a stop. */
  letGo(): void {
    this.session.value?.giveUpStop();
    this.adrift.value = undefined;
  }

  async start(): Promise<void> {
    const { isDone, text } = await this.order(async (session) => {
      await session.perform(async (tools) => {
        const client = clientOf(tools);
        session.noteState(STARTING);
        this.reports.value = [];
        fetchedLog.value = undefined;
        await (tools.monitor?.obey("start") ?? client.start()).catch((error: unknown) => {
          // The start may still be on its way, and must not set the robot going when nobody expects it.
          session.stop();
          throw error;
        });
      });
      return { isDone: true, text: "" };
    });
    if (!isDone && text) this.reports.value = [{ tone: "bad", text: `No start. ${text}` }];
  }

  set(assignment: string): Promise<Outcome> {
    const monitor = this.session.value?.watch.value?.monitor;
    // The monitor would take a bare `start` for a command.
    const objection = assignment.includes("=")
      ? monitor?.objectionTo(assignment)
      : "Type a name and a value, such as `near=300`.";
    return objection ? Promise.resolve({ isDone: false, text: objection }) : this.obey(assignment);
  }

  store(): Promise<Outcome> {
    return this.obey("store");
  }

  async carryOut({ noun, run }: Task): Promise<void> {
    const session = this.session.value;
    if (!session || !this.isFree) return;
    const { signal } = (this.stopping = new AbortController());
    let standing = "";
    this.reports.value = [];
    this.lastNews.value = "";
    fetchedLog.value = undefined;
    try {
      const project = linkedProject.peek();
      if (!project) throw new UserError(configError.peek()?.message);
      this.reports.value = await run({
        session,
        project,
        signal,
        begin: (doing, ifCutShort) => {
          standing = ifCutShort;
          this.busy.value = { doing };
        },
        onProgress: (sent, total) =>
          (this.busy.value = {
            ...this.busy.value!,
            share: sent < total ? sent / total : undefined,
          }),
      });
    } catch (error) {
      const text = session.isLost
        ? `${LOST} during the ${noun}. ${standing}\n${TRY_AGAIN}`
        : signal.aborted || error instanceof CutShort
          ? `The ${noun} was cut short. ${standing}`
          : explain(error) + (error instanceof Silence ? `\n${standing}` : "");
      this.reports.value = [{ tone: "bad", text }];
      if (!panesInSight.peek().includes("connect")) tell("bad", text);
    } finally {
      this.busy.value = undefined;
    }
  }

  private async open(serial: SerialPort, stopping?: AbortSignal): Promise<void> {
    const port = await openSerialPort(serial, linkedProject.peek()?.board.baud ?? USUAL_BAUD);
    if (this.isConnected) return port.close();
    const owesStop = stopping?.aborted || this.owesStop.value;
    const session = new Session(port, this.listener, { owesStop });
    this.serial = serial;
    batch(() => {
      this.session.value = session;
      this.adrift.value = this.run.value = undefined;
      this.reports.value = [];
      this.lastNews.value = "";
    });
    void session.ended.then((how) => this.noteEnd(session, how === "lost"));
  }

  /** A stop does not wait for the user to connect again. Nothing else opens a port unasked. */
  private chaseRobot(): () => void {
    const reopen = () => void this.open(this.serial!).catch(() => "it is not back yet");
    const timer = setInterval(reopen, REOPEN_MS);
    untracked(reopen);
    return () => clearInterval(timer);
  }

  private obey(command: string): Promise<Outcome> {
    return this.order((session) =>
      session.perform(async ({ monitor }) =>
        monitor ? { isDone: true, text: await monitor.obey(command) } : NOT_NOW,
      ),
    );
  }

  private async order(give: (session: Session) => Promise<Outcome>): Promise<Outcome> {
    if (!this.takesOrders) return NOT_NOW;
    this.isOrdering.value = true;
    try {
      return await give(this.session.value!);
    } catch (error) {
      const text = error instanceof CutShort ? "It was cut short by a stop." : explain(error);
      return { isDone: false, text: inPageTerms(text) };
    } finally {
      this.isOrdering.value = false;
    }
  }

  private noteEnd(session: Session, isLost: boolean): void {
    const owesStop = session.status.value.stop !== undefined;
    const isAdrift = owesStop || this.mayBeDriving;
    this.stopping.abort();
    batch(() => {
      this.adrift.value = isAdrift ? { state: this.state, owesStop } : undefined;
      this.session.value = undefined;
      this.lastNews.value = "";
      // A task that the loss has cut short has more to say.
      if (this.reports.value[0]?.text.startsWith(LOST)) return;
      this.reports.value = isLost ? [{ tone: "bad", text: `${LOST}. ${TRY_AGAIN}` }] : [];
    });
  }
}

function explain(error: unknown): string {
  if (error instanceof UserError) return error.message;
  console.error(error);
  return `The studio has met a fault of its own: ${error}`;
}

export const connection = new Connection();
