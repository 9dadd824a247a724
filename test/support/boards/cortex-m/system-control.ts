import { bit, field, indexIn, Peripheral } from "./bus.js";
import { FIRST_IRQ, IRQ_COUNT, type Nvic } from "./nvic.js";
import type { SysTick } from "./systick.js";

export const SYSTEM_CONTROL_ADDRESS = 0xe000e000;
export const SYSTEM_CONTROL_SIZE = 0x1000;

const SYST_CSR = 0x010;
const SYST_RVR = 0x014;
const SYST_CVR = 0x018;
const ISER = 0x100;
const ICER = 0x180;
const ISPR = 0x200;
const ICPR = 0x280;
const IPR = 0x400;
const ICSR = 0xd04;
const VTOR = 0xd08;
const AIRCR = 0xd0c;
const SHPR = 0xd18;

const AIRCR_SYSRESETREQ = 1 << 2;
const FIRST_EXCEPTION_IN_SHPR = 4;
const BANKS = IRQ_COUNT / 32;
/** The part of an offset that says which of ISER, ICER, ISPR and ICPR it is in. */
const ROW = ~0x7f;

/** The registers of the NVIC, SysTick and system control block, as in ARM's core_cm4.h. */
export class SystemControl extends Peripheral {
  constructor(
    private readonly nvic: Nvic,
    private readonly sysTick: SysTick,
    private readonly requestReset: () => void,
  ) {
    super(SYSTEM_CONTROL_SIZE);
  }

  override read(offset: number): number {
    if (offset === SYST_CVR) return this.sysTick.value;
    if (offset === SYST_CSR) return this.sysTick.getControl();
    if (offset === ICSR) return this.nvic.current;
    const row = offset & ROW;
    const bank = indexIn(offset, row, BANKS);
    if (bank !== undefined && (row === ISER || row === ICER)) return this.nvic.enabled[bank];
    if (bank !== undefined && (row === ISPR || row === ICPR)) return this.pendingIn(bank);
    return super.read(offset);
  }

  override write(offset: number, value: number): void {
    const row = offset & ROW;
    const bank = indexIn(offset, row, BANKS);
    if (bank !== undefined && row >= ISER && row <= ICPR) return this.writeBank(row, bank, value);
    this.store(offset, value);
    if (offset === SYST_CSR) this.sysTick.setControl(value);
    else if (offset === SYST_RVR) this.sysTick.reload = field(value, 0, 24);
    else if (offset === SYST_CVR) this.sysTick.restart();
    else if (offset === AIRCR && value & AIRCR_SYSRESETREQ) this.requestReset();
    else if (indexIn(offset, IPR, IRQ_COUNT / 4) !== undefined) {
      this.setPriorities(FIRST_IRQ + offset - IPR, value);
    } else if (indexIn(offset, SHPR, 3) !== undefined) {
      this.setPriorities(FIRST_EXCEPTION_IN_SHPR + offset - SHPR, value);
    }
  }

  get vectorTable(): number {
    return this.stored(VTOR);
  }

  set vectorTable(address: number) {
    this.store(VTOR, address);
  }

  setPriority(irq: number, priority: number): void {
    const shift = 8 * (irq & 3);
    const offset = IPR + (irq & ~3);
    this.write(offset, (this.stored(offset) & ~(0xff << shift)) | (priority << shift));
  }

  private pendingIn(bank: number): number {
    let bits = 0;
    for (let i = 0; i < 32; i++) if (this.nvic.isPending(FIRST_IRQ + 32 * bank + i)) bits |= 1 << i;
    return bits;
  }

  private writeBank(row: number, bank: number, bits: number): void {
    const { nvic } = this;
    if (row === ISER) nvic.enabled[bank] |= bits;
    else if (row === ICER) nvic.enabled[bank] &= ~bits;
    else {
      for (let i = 0; i < 32; i++) {
        if (bit(bits, i)) nvic[row === ISPR ? "pend" : "unpend"](FIRST_IRQ + 32 * bank + i);
      }
    }
    nvic.choose();
  }

  private setPriorities(first: number, four: number): void {
    for (let i = 0; i < 4; i++) this.nvic.priorities[first + i] = field(four, 8 * i, 8);
    this.nvic.choose();
  }
}
