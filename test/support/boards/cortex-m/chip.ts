import type { Chip, Ending, FlashOperation, PinState, Surroundings } from "../chip.js";
import { NO_INTERRUPT, Shared, Stop } from "./addon.js";
import { Bus, hex } from "./bus.js";
import { Clock } from "./clock.js";
import { Engine, RAM_ADDRESS, type MemoryMap, type Snapshot } from "./engine.js";
import { Nvic } from "./nvic.js";
import { Pads } from "./pads.js";
import { SYSTEM_CONTROL_ADDRESS, SystemControl } from "./system-control.js";
import { SysTick } from "./systick.js";

export interface Model {
  hz: number;
  pinCount: number;
  memory: MemoryMap;
  /** Where Espruino's vector table is. What a board runs before that is skipped. */
  vectorTable: number;
}

const SP = 13;
const ENTRY_CYCLES = 12;
const RETURN_CYCLES = 10;
/** RAM does not come up as zeros. */
const RAM_AT_POWER_UP = 0xa5;

/** What the Cortex-M4 chips share: the processor, its memory, its time and its pins. */
export abstract class CortexChip implements Chip {
  readonly clock: Clock;
  readonly nvic = new Nvic();
  readonly pads: Pads;
  readonly control: SystemControl;
  ended?: Ending;
  busyCycles = 0;

  protected readonly bus = new Bus();
  protected readonly sysTick: SysTick;
  private readonly engine: Engine;
  private readonly snapshot: Snapshot;
  private pc: number;
  private asleep = false;
  /** When the processor is next free to begin an instruction. */
  private freeAt = 0;
  private runEnd = 0;
  /** A fault is thrown again by every later run. */
  private failure?: Error;

  /** `previous` is the chip before a reset that kept the power on. */
  constructor(
    private readonly model: Model,
    flash: Uint8Array,
    readonly surroundings: Surroundings,
    previous?: CortexChip,
  ) {
    const { flashSize, ramSize } = model.memory;
    this.clock = new Clock(model.hz);
    this.pads = new Pads(model.pinCount, this.clock, surroundings);
    this.sysTick = new SysTick(this.clock, this.nvic);
    this.control = new SystemControl(this.nvic, this.sysTick, () => this.end("software"));
    this.control.vectorTable = model.vectorTable;
    this.bus.attach(SYSTEM_CONTROL_ADDRESS, this.control);
    this.snapshot = {
      flash: Buffer.alloc(flashSize, 0xff),
      ram: previous ? Buffer.from(previous.snapshot.ram) : Buffer.alloc(ramSize, RAM_AT_POWER_UP),
    };
    this.snapshot.flash.set(flash);
    this.engine = Engine.for(model.memory);
    this.setRegister(SP, this.vector(0));
    this.pc = this.vector(1);
  }

  abstract readonly consoleReady: boolean;
  abstract hostChanged(): void;

  get ms(): number {
    return (1000 * this.clock.now) / this.clock.hz;
  }

  /** The first address beyond RAM. */
  get ramEnd(): number {
    return RAM_ADDRESS + this.model.memory.ramSize;
  }

  run(ms: number): void {
    if (this.failure) throw this.failure;
    const { clock } = this;
    const end = (this.runEnd = clock.now + clock.cyclesIn(ms));
    while (!this.ended && (clock.now < end || clock.nextAlarm <= end)) {
      if (this.asleep && this.nvic.urgentPriority !== NO_INTERRUPT) this.setAsleep(false);
      if (this.asleep) clock.step(end);
      else if (this.freeAt > clock.now || clock.nextAlarm <= clock.now) {
        clock.step(Math.min(end, this.freeAt));
      } else this.execute();
    }
  }

  after(ms: number, callback: () => void): void {
    this.clock.after(ms, callback);
  }

  pin(pin: number): PinState {
    return this.pads.state(pin);
  }

  wireChanged(pin: number): void {
    this.pads.settle(pin);
  }

  saveFlash(): Uint8Array {
    return new Uint8Array(this.snapshot.flash);
  }

  /** The bytes of RAM or flash from an address onwards. Not to be kept. */
  memoryAt(address: number): Buffer {
    const { flash, ram } = this.snapshot;
    if (address >= RAM_ADDRESS && address < RAM_ADDRESS + ram.length) {
      return ram.subarray(address - RAM_ADDRESS);
    }
    const base = this.model.memory.flashAddresses.find(
      (base) => address >= base && address < base + flash.length,
    );
    if (base === undefined) throw new Error(`Emulator: there is no memory at ${hex(address)}`);
    return flash.subarray(address - base);
  }

  end(cause: Ending): void {
    this.ended ??= cause;
  }

  /** The processor runs nothing for a while, not even a handler. The peripherals go on. */
  stall(ms: number): void {
    this.freeAt = Math.max(this.freeAt, this.clock.now) + this.clock.cyclesIn(ms);
  }

  eraseFlash(offset: number, length: number): void {
    const done = this.beginFlashOperation({ kind: "erase", offset, length });
    this.snapshot.flash.fill(0xff, offset, offset + done);
  }

  programFlash(offset: number, bytes: ArrayLike<number>): void {
    const done = this.beginFlashOperation({ kind: "program", offset, length: bytes.length });
    for (let i = 0; i < done; i++) this.snapshot.flash[offset + i] &= bytes[i];
  }

  getRegister(register: number): number {
    this.engine.load(this.snapshot);
    return this.engine.addon.getRegister(this.engine.cpu, register);
  }

  setRegister(register: number, value: number): void {
    this.engine.load(this.snapshot);
    this.engine.addon.setRegister(this.engine.cpu, register, value);
  }

  /** An interrupt that is due ends the sleep. */
  setAsleep(asleep: boolean): void {
    this.asleep = asleep;
  }

  protected readBus(address: number, size: number): number {
    return this.bus.read(address, size);
  }

  protected writeBus(address: number, size: number, value: number): void {
    this.bus.write(address, size, value);
  }

  protected supervisorCall(number: number): void {
    throw this.fault(`supervisor call ${number}`);
  }

  protected enterHandler(): void {
    this.engine.addon.enterHandler(this.engine.cpu, this.vector(this.nvic.enter()));
    this.pc = this.engine.shared[Shared.pc];
    this.freeAt += ENTRY_CYCLES;
  }

  private vector(index: number): number {
    return this.memoryAt(this.control.vectorTable + 4 * index).readUInt32LE();
  }

  private beginFlashOperation(operation: FlashOperation): number {
    const { bytes, powerLost } = this.surroundings.flashOperation(operation);
    this.engine.flashChanged(operation.offset, operation.length);
    if (powerLost) this.end("power");
    return bytes;
  }

  /** Runs instructions until something else needs doing. */
  private execute(): void {
    const { engine, clock } = this;
    const { shared } = engine;
    const start = clock.now;
    engine.load(this.snapshot);
    engine.forgetChangedCode();
    shared[Shared.now] = start;
    shared[Shared.pc] = this.pc;
    this.publish();
    let stop: Stop;
    engine.busy = true;
    try {
      stop = engine.addon.run(engine.cpu, this.onRead, this.onWrite);
    } catch (error) {
      throw (this.failure = error as Error);
    } finally {
      engine.busy = false;
    }
    this.pc = shared[Shared.pc];
    this.busyCycles += shared[Shared.now] - start;
    this.freeAt = Math.max(this.freeAt, shared[Shared.now]);
    if (stop === Stop.Deadline) return;
    this.catchUp();
    this.answer(stop);
  }

  private answer(stop: Stop): void {
    switch (stop) {
      case Stop.Interrupt:
        return this.enterHandler();
      case Stop.Return:
        this.freeAt += RETURN_CYCLES;
        return this.nvic.leave();
      case Stop.Sleep:
        return this.setAsleep(true);
      case Stop.SupervisorCall:
        return this.supervisorCall(this.memoryAt(this.pc - 2)[0]);
      case Stop.Fault:
        throw this.fault(this.engine.addon.fault(this.engine.cpu));
    }
  }

  private fault(cause: string): Error {
    return (this.failure = new Error(`Emulator: HardFault: ${cause} (PC near ${hex(this.pc)})`));
  }

  /** Tells the processor when to stop, which any access to a peripheral may change. */
  private publish(): void {
    const { clock } = this;
    const { shared } = this.engine;
    const halted = this.ended !== undefined || this.freeAt > clock.now;
    shared[Shared.deadline] = halted ? 0 : Math.min(this.runEnd, clock.nextAlarm);
    shared[Shared.pendingPriority] = this.nvic.urgentPriority;
  }

  /** Brings the clock up to the processor, but past no alarm. */
  private catchUp(): void {
    const { clock } = this;
    clock.now = Math.min(this.engine.shared[Shared.now], clock.nextAlarm, this.runEnd);
  }

  private readonly onRead = (address: number, size: number): number => {
    this.catchUp();
    const value = this.readBus(address, size);
    this.publish();
    return value;
  };

  private readonly onWrite = (address: number, size: number, value: number): void => {
    if (this.ended) return;
    this.catchUp();
    this.writeBus(address, size, value);
    this.publish();
  };
}
