import type { Ending } from "../chip.js";
import { bit, field, Peripheral } from "../cortex-m/bus.js";
import type { Rtc } from "./rtc.js";

const CR = 0x00;
const PLLCFGR = 0x04;
const CFGR = 0x08;
const APB2RSTR = 0x24;
const APB2ENR = 0x44;
const BDCR = 0x70;
const CSR = 0x74;

/** HSION, HSEON, PLLON and PLLI2SON. Each one's ready flag is the next bit up. */
const CR_OSCILLATORS = (1 << 0) | (1 << 16) | (1 << 24) | (1 << 26);
const CFGR_SW = 0b0011;
const CFGR_SWS = 0b1100;
const CFGR_PPRE = { 1: 10, 2: 13 };
const BDCR_LSERDY = 1 << 1;
const BDCR_RTCEN = 1 << 15;
const BDCR_BDRST = 1 << 16;
const CSR_LSION = 1 << 0;
const CSR_LSIRDY = 1 << 1;
const CSR_RMVF = 1 << 24;
const CSR_BORRSTF = 1 << 25;
const CSR_PADRSTF = 1 << 26;
const CSR_PORRSTF = 1 << 27;
const CSR_SFTRSTF = 1 << 28;
const CSR_WDGRSTF = 1 << 29;

const RESET_FLAGS: Record<Ending, number> = {
  power: CSR_BORRSTF | CSR_PADRSTF | CSR_PORRSTF,
  software: CSR_PADRSTF | CSR_SFTRSTF,
  watchdog: CSR_PADRSTF | CSR_WDGRSTF,
};

/** One of the two peripheral buses, APB1 and APB2. */
export type Apb = 1 | 2;

/** Reset and clock control. Oscillators are ready at once, save the missing 32 kHz crystal. */
export class Rcc extends Peripheral {
  /** Called when the clocks or resets of the peripherals on APB2 are written. */
  onApb2Change?: () => void;
  private resetFlags: number;

  constructor(
    private readonly rtc: Rtc,
    previous?: Rcc,
    cause: Ending = "power",
  ) {
    super();
    this.resetFlags = (previous?.resetFlags ?? 0) | RESET_FLAGS[cause];
    this.store(CR, 0x81);
    this.store(PLLCFGR, 0x24003010);
    this.store(BDCR, previous?.stored(BDCR) ?? 0);
  }

  /** The processor's cycles to one of the bus's. */
  divider(bus: Apb): number {
    const code = field(this.stored(CFGR), CFGR_PPRE[bus], 3);
    return code < 4 ? 1 : 2 << (code - 4);
  }

  /** Timers on a divided bus run at twice its rate. */
  timerDivider(bus: Apb): number {
    return Math.max(1, this.divider(bus) / 2);
  }

  clocks(apb2Bit: number): boolean {
    return bit(this.stored(APB2ENR), apb2Bit);
  }

  holdsInReset(apb2Bit: number): boolean {
    return bit(this.stored(APB2RSTR), apb2Bit);
  }

  override read(offset: number): number {
    const value = this.stored(offset);
    switch (offset) {
      case CR:
        return (value & ~(CR_OSCILLATORS << 1)) | ((value & CR_OSCILLATORS) << 1);
      case CFGR:
        return (value & ~CFGR_SWS) | ((value & CFGR_SW) << 2);
      case CSR:
        return this.resetFlags | (value & CSR_LSION ? CSR_LSION | CSR_LSIRDY : 0);
      default:
        return value;
    }
  }

  override write(offset: number, value: number): void {
    if (offset === CSR) {
      if (value & CSR_RMVF) this.resetFlags = 0;
      value &= CSR_LSION;
    } else if (offset === BDCR) {
      value = value & BDCR_BDRST ? BDCR_BDRST : value & ~BDCR_LSERDY;
      this.rtc.setClocked((value & BDCR_RTCEN) !== 0);
      if (value & BDCR_BDRST) this.rtc.reset();
    }
    this.store(offset, value);
    if (offset === APB2ENR || offset === APB2RSTR) this.onApb2Change?.();
  }
}

const PWR_CSR = 0x04;
const PWR_CSR_VOSRDY = 1 << 14;

/** The power controller, whose regulator is always ready. */
export class Power extends Peripheral {
  override read(offset: number): number {
    return this.stored(offset) | (offset === PWR_CSR ? PWR_CSR_VOSRDY : 0);
  }
}
