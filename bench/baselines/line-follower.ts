/**
 * The line follower's whole job, as cheaply as we could write it in JavaScript. Built-ins are
 * bound once, nothing is scaled or rounded, and the reverse pins are written only at boot.
 */
export function followerByHand(tickMs: number, pingGapMs: number): string {
  return `
    var tape, steer, isClear = false, timer = 0;
    var left = analogRead.bind(0, D26), middle = analogRead.bind(0, D27);
    var right = analogRead.bind(0, D28), kick = E.kickWatchdog;
    var leftWheel = analogWrite.bind(0, D2), rightWheel = analogWrite.bind(0, D4);
    function stop() { leftWheel(0); rightWheel(0); }
    function tick() {
      var l = left(), r = right(), tape = l + middle() + r;
      if (isClear && tape >= 0.3) {
        leftWheel(l = 0.5 + 0.4 * (r - l) / tape);
        rightWheel(1 - l);
      } else stop();
      kick();
    }
    analogWrite(D3, 0);
    analogWrite(D5, 0);
    stop();
    setInterval(digitalPulse, ${pingGapMs}, D10, 1, 0.012);
    setWatch(function (echo) {
      isClear = echo.time - echo.lastTime >= ${200 / 171_500};
    }, D11, { repeat: true, edge: "falling" });
    pinMode(D6, "input_pullup");
    setWatch(function () {
      timer = timer ? clearInterval(timer) : setInterval(tick, ${tickMs});
      stop();
      D25.write(timer);
      E.enableWatchdog(2, !timer);
    }, D6, { repeat: true, edge: "falling", debounce: 20 });`;
}
