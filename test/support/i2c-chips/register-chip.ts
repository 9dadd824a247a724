import type { I2cChip } from "../boards/i2c.js";

/** A chip whose first byte names a register, and which steps on from there. */
export abstract class RegisterChip implements I2cChip {
  protected registers = new Map<number, number>();
  private pointer = 0;
  private isPointing = false;

  constructor(protected readonly clock: { readonly ms: number }) {}

  /** Its registers are as after a loss of power. */
  abstract powerUp(): void;
  protected abstract get(register: number): number;
  protected abstract set(register: number, value: number): void;

  protected get stepsOn(): boolean {
    return true;
  }

  begin(isRead: boolean): boolean {
    this.isPointing = !isRead;
    return true;
  }

  write(byte: number): void {
    if (this.isPointing) this.pointer = byte;
    else this.set(this.advance(), byte);
    this.isPointing = false;
  }

  read(): number {
    return this.get(this.advance());
  }

  protected held(register: number): number {
    return this.registers.get(register) ?? 0;
  }

  private advance(): number {
    return this.stepsOn ? this.pointer++ : this.pointer;
  }
}
