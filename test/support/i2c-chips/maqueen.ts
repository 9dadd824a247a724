import type { I2cChip } from "../boards/i2c.js";

const VERSION_LENGTH = 50;

/** The Maqueen's motor chip. It takes only what DFRobot's pxt-maqueen sends, and keeps driving. */
export class MaqueenChip implements I2cChip {
  readonly address = 0x10;
  /** Left and right, from -255 to 255. */
  duties = [0, 0];
  /** Every pair of duties that it has had. */
  readonly history: number[][] = [];
  /** It is deaf to so many of the coming calls. */
  misses = 0;
  /** Messages that meant nothing to it. */
  readonly nonsense: number[][] = [];
  private message: number[] = [];
  private asked?: number;

  /** In percent. */
  get wheels(): number[] {
    return this.duties.map((duty) => Math.round(duty / 2.55) + 0);
  }

  begin(): boolean {
    this.message = [];
    if (this.misses === 0) return true;
    this.misses--;
    return false;
  }

  write(byte: number): void {
    this.message.push(byte);
  }

  read(): number {
    return this.asked === VERSION_LENGTH ? 9 : 255;
  }

  end(): void {
    const [register, way, duty] = this.message;
    const { length } = this.message;
    if (length === 3 && (register === 0 || register === 2) && way < 2) {
      this.duties = this.duties.with(register / 2, (way ? -duty : duty) + 0);
      this.history.push(this.duties);
    } else if (length === 1 && register === VERSION_LENGTH) this.asked = register;
    else if (length > 0) this.nonsense.push(this.message);
    this.message = [];
  }
}
