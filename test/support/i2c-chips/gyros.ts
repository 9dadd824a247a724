import { Random } from "../../../src/world/random.js";
import { RegisterChip } from "./register-chip.js";

/* From the MPU-6000 register map, revision 4.2, and the LSM6DSO's data sheet. */

const NOISE = 0.05;
const STEP_MS = 1;

/** Rates are in degrees a second about the chip's Z axis, anticlockwise from above. */
export abstract class Gyro extends RegisterChip {
  abstract readonly address: number;
  abstract bias: number;
  /** How it is being turned. */
  rateAt: (ms: number) => number = () => 0;
  protected wokenMs = Infinity;
  private readonly random = new Random(1);
  private filtered = 0;
  private filteredToMs = 0;

  /** From now, it turns so far. It gains and loses its speed as a wheel does, with a lag. */
  turn(degrees: number, rate: number, lagMs = 50): number {
    const [startMs, ms] = [this.clock.ms, 1000 * Math.abs(degrees / rate)];
    const risen = (since: number) => (since > 0 ? 1 - Math.exp(-since / lagMs) : 0);
    const top = Math.sign(degrees) * rate;
    this.rateAt = (now) => top * (risen(now - startMs) - risen(now - startMs - ms));
    return ms + 8 * lagMs;
  }

  protected counts(perDegree: number, filterHz: number, startUpMs: number): number {
    const { ms } = this.clock;
    if (this.wokenMs === Infinity) return 0;
    const share = 1 - Math.exp((-2 * Math.PI * filterHz * STEP_MS) / 1000);
    for (let at = Math.max(this.filteredToMs, ms - 200); at < ms; at += STEP_MS) {
      this.filtered += share * (this.rateAt(at) - this.filtered);
      this.filteredToMs = at + STEP_MS;
    }
    const error = this.bias + this.random.normal(ms - this.wokenMs < startUpMs ? 300 : NOISE);
    return Math.max(-32768, Math.min(32767, Math.round((this.filtered + error) * perDegree)));
  }
}

const MPU = { CONFIG: 0x1a, GYRO_CONFIG: 0x1b, ZOUT_H: 0x47, PWR_MGMT_1: 0x6b, WHO_AM_I: 0x75 };
const SLEEP = 0x40;

export class Mpu6050 extends Gyro {
  address = 0x68;
  bias = -7.3;
  /** It takes a copy of its readings as each read begins. */
  private shadow = 0;

  powerUp(): this {
    this.registers = new Map([
      [MPU.PWR_MGMT_1, SLEEP],
      [MPU.WHO_AM_I, 0x68],
    ]);
    this.wokenMs = Infinity;
    return this;
  }

  override begin(isRead: boolean): boolean {
    const perDegree = [131, 65.5, 32.8, 16.4][(this.held(MPU.GYRO_CONFIG) >> 3) & 3];
    const filterHz = [256, 188, 98, 42, 20, 10, 5, 256][this.held(MPU.CONFIG) & 7];
    if (isRead) this.shadow = this.counts(perDegree, filterHz, 30);
    return super.begin(isRead);
  }

  protected get(register: number): number {
    if (register === MPU.ZOUT_H) return (this.shadow >> 8) & 255;
    return register === MPU.ZOUT_H + 1 ? this.shadow & 255 : this.held(register);
  }

  protected set(register: number, value: number): void {
    if (register === MPU.PWR_MGMT_1) {
      this.wokenMs = value & SLEEP ? Infinity : Math.min(this.wokenMs, this.clock.ms);
    } else if (this.wokenMs === Infinity) return;
    this.registers.set(register, value);
  }
}

const LSM = { WHO_AM_I: 0x0f, CTRL2_G: 0x11, CTRL3_C: 0x12, CTRL4_C: 0x13, CTRL6_C: 0x15 };
const OUTZ_L_G = 0x26;
const [BDU, IF_INC, LPF1_SEL_G, FS_125] = [0x40, 0x04, 0x02, 0x02];

export class Lsm6dso extends Gyro {
  address = 0x6b;
  bias = 0.9;
  private latched?: number;

  powerUp(): this {
    this.registers = new Map([
      [LSM.CTRL3_C, IF_INC],
      [LSM.WHO_AM_I, 0x6c],
    ]);
    this.wokenMs = Infinity;
    this.latched = undefined;
    return this;
  }

  protected override get stepsOn(): boolean {
    return (this.held(LSM.CTRL3_C) & IF_INC) !== 0;
  }

  /** Unless updates are blocked, the two bytes are from different samples. */
  protected get(register: number): number {
    if (register !== OUTZ_L_G && register !== OUTZ_L_G + 1) return this.held(register);
    const mode = this.held(LSM.CTRL2_G);
    const millidegrees = mode & FS_125 ? 4.375 : 8.75 * 2 ** ((mode >> 2) & 3);
    const filtersHz = [136, 130, 120, 137, 86, 48, 25, 12];
    const filter = this.held(LSM.CTRL4_C) & LPF1_SEL_G ? this.held(LSM.CTRL6_C) & 7 : 0;
    const counts = this.latched ?? this.counts(1000 / millidegrees, filtersHz[filter], 70);
    const isLow = register === OUTZ_L_G;
    this.latched = isLow && this.held(LSM.CTRL3_C) & BDU ? counts : undefined;
    return (isLow ? counts : counts >> 8) & 255;
  }

  protected set(register: number, value: number): void {
    this.registers.set(register, value);
    if (register === LSM.CTRL2_G)
      this.wokenMs = value >> 4 ? Math.min(this.wokenMs, this.clock.ms) : Infinity;
  }
}
