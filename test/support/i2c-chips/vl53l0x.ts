import { RegisterChip } from "./register-chip.js";

/* What ST's driver does to a VL53L0X shows what the chip wants. Page 1's register 0x91 is 0x191. */

const [START, SEQUENCE, INTERRUPT_CONFIG, CLEAR, READY, STATUS] = [0, 1, 0x0a, 0x0b, 0x13, 0x14];
const [RANGE, CELLS, MODEL_ID, PAGE, STOP_VARIABLE] = [0x1e, 0xb0, 0xc0, 0xff, 0x191];
const [NVM_STROBE, NVM_DATA, NVM_ADDRESS] = [0x783, 0x792, 0x794];
const [CONTINUOUS, NEW_SAMPLE, THIS_PARTS_STOP] = [2, 4, 0x3c];
const MEASURING_MS = 33;
const NOTHING_SEEN_MM = 8190;

/** Five of the cells with apertures, which start at the twelfth. */
const CELLS_WANTED = 0x85;
const GOOD_CELLS = [0xff, 0xdf, 0xfe, 0xff, 0xff, 0x0f];
const RIGHT_CELLS = [0x00, 0xd0, 0x06, 0, 0, 0];
/** Some of the default tuning, from each page. */
const TUNING = { 0x32: 0x03, 0x52: 0x96, 0x66: 0xa0, 0x72: 0xfe, 0x120: 0x1a, 0x18e: 0x01 };

export class Vl53l0x extends RegisterChip {
  readonly address = 0x29;
  /** What is before it. */
  mm = 500;
  /** The chip's verdict on each measurement, if not the natural one. */
  verdict?: number;
  /** Why it last refused to range. */
  complaints: string[] = [];
  starts = 0;
  private page = 0;
  private done = new Set<string>();
  private due?: { ms: number; finish(): void };

  powerUp(): this {
    this.registers = new Map(GOOD_CELLS.map((bits, i) => [CELLS + i, bits]));
    this.registers.set(MODEL_ID, 0xee).set(STOP_VARIABLE, THIS_PARTS_STOP);
    [this.page, this.done, this.due] = [0, new Set(), undefined];
    return this;
  }

  override begin(isRead: boolean): boolean {
    const { due } = this;
    if (due && this.clock.ms >= due.ms) {
      this.due = undefined;
      due.finish();
    }
    return super.begin(isRead);
  }

  protected get(register: number): number {
    return this.held(256 * this.page + register);
  }

  protected set(low: number, value: number): void {
    if (low === PAGE) return void (this.page = value);
    const register = 256 * this.page + low;
    this.registers.set(register, value);
    if (register === CLEAR && value & 1) this.registers.set(READY, 0);
    if (register === STOP_VARIABLE && value === THIS_PARTS_STOP) this.done.add("stop variable");
    if (register === NVM_STROBE && value === 0 && this.held(NVM_ADDRESS) === 0x6b)
      this.after(2, () => this.registers.set(NVM_STROBE, 0x10).set(NVM_DATA, CELLS_WANTED));
    if (register === START) this.start(value);
  }

  private after(ms: number, finish: () => void): void {
    this.due = { ms: this.clock.ms + ms, finish };
  }

  private start(mode: number): void {
    this.due = undefined;
    const calibration = { 0x141: "VHV", 0x201: "phase" }[256 * this.held(SEQUENCE) + mode];
    if (calibration) {
      this.after(25, () => {
        this.done.add(calibration);
        this.signal();
      });
    }
    if (mode !== CONTINUOUS) return;
    this.starts++;
    this.complaints = [
      ...["stop variable", "VHV", "phase"].filter((step) => !this.done.has(step)),
      ...Object.entries(TUNING).flatMap(([at, value]) => (this.held(+at) === value ? [] : at)),
      ...(RIGHT_CELLS.every((bits, i) => this.held(CELLS + i) === bits) ? [] : ["cells"]),
      ...(this.held(SEQUENCE) === 0xe8 ? [] : ["sequence"]),
    ];
    if (this.complaints.length === 0) this.measure();
  }

  private signal(): void {
    if (this.held(INTERRUPT_CONFIG) === NEW_SAMPLE) this.registers.set(READY, NEW_SAMPLE);
  }

  /** A result stays until it has been cleared. */
  private measure(): void {
    this.after(MEASURING_MS, () => {
      const isSeen = this.mm <= 2000;
      const mm = isSeen ? this.mm : NOTHING_SEEN_MM;
      if (!this.held(READY)) {
        this.registers.set(STATUS, (this.verdict ?? (isSeen ? 11 : 4)) << 3);
        this.registers.set(RANGE, mm >> 8).set(RANGE + 1, mm & 255);
      }
      this.signal();
      this.measure();
    });
  }
}
