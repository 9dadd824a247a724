import type { RP2040 } from "rp2040js";

type Slice = RP2040["pwm"]["channels"][number];

const EN = 0xa0;
const CSR_EN = 1 << 0;

/**
 * rp2040js moves a PWM output only at a wrap or a match. On the chip it is high exactly while the
 * counter is below the latched compare, and a disabled slice latches what is written at once.
 */
export function mendPwm({ pwm }: RP2040): void {
  const slices = pwm.channels;
  const read = pwm.readUint32.bind(pwm);
  const write = pwm.writeUint32.bind(pwm);

  // A running counter that is set or given a new rate may step over a wrap or a match.
  for (const slice of slices) {
    slice.timer.listeners.push(() => {
      if (slice.csr & CSR_EN) driveOutputs(slice);
    });
  }

  // rp2040js reads EN as 0, so an atomic write to one slice's bit would stop all the others.
  pwm.readUint32 = (offset) =>
    offset === EN
      ? slices.reduce((bits, slice) => bits | ((slice.csr & CSR_EN) << slice.index), 0)
      : read(offset);

  pwm.writeUint32 = (offset, value) => {
    const csrsBefore = slices.map((slice) => slice.csr);
    write(offset, value);
    for (const slice of slices) {
      const disabled = !(slice.csr & CSR_EN);
      if (disabled) {
        // A write to DIV starts rp2040js's counter, enabled or not.
        slice.updateEnable();
        slice["updateDoubleBuffered"]();
      }
      if (disabled || slice.csr !== csrsBefore[slice.index]) driveOutputs(slice);
    }
  };
}

function driveOutputs(slice: Slice): void {
  const { counter } = slice.timer;
  slice.setA(counter < slice.alarmA.target);
  slice.setB(counter < slice.alarmB.target);
}
