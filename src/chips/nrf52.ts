import type { Chip } from "./chip.js";

export const nrf52: Chip = {
  pwmSupply: {
    has: "three sets of four PWM pins, and servos and a buzzer need sets of their own",
    // A pin keeps its channel even while it is held at 0 or 1.
    covers: (pwmPins, servos, buzzers) =>
      Math.ceil(pwmPins / 4) + Math.ceil(servos / 4) + buzzers <= 3,
  },
  mostWatches: 8,
  consoleNeedsAdapterAtBoot: true,

  callDepth: 10,
  // POWER.RESETREAS. The SoftDevice guards that peripheral against writes only.
  watchdogFlag: { register: 0x40000400, bit: 1 },
  // WDT.RUNSTATUS. Bluetooth's start-up clears the bit that has the watchdog kicked.
  watchdogLeftUnkicked: { runningAt: 0x40010400 },
  // GPIOTE. For a pin that is not in Espruino's table, its handler calls a wild address.
  watchInterrupt: 6,
  // UART0. A byte that comes while an echo's edge is being queued ruins the queue.
  tooUrgent: { interrupt: 2, priority: 6 << 5 },
  // TIMER1 likewise breaks in on its own queue, and loses tasks. GPIOTE must then stay below it.
  timerBeforePins: [
    { interrupt: 9, priority: 6 << 5 },
    { interrupt: 6, priority: 7 << 5 },
  ],
  timerStretchesPulses: true,
  sharesPwmUnits: true,
};
