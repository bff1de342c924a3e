// Whether the loss falls on a step from a ball's tip, decided in whole numbers. That settles whether
// a coefficient is zero, and the controls' round values often put it at exactly 0, where floats err.
const exact = (() => {
  const UNIT = 10000; // No control, and no tip or step made from them, has more than four decimals.
  const whole = (x) => BigInt(Math.round(x * UNIT));
  const signedSquare = (n) => (n < 0n ? -n * n : n * n);

  // The sign of stepᵀH(centre − tip), which is that of plain + mixed·√(ab).
  function fall(loss, tip, step) {
    const [a, b, correlation] = [loss.a, loss.b, loss.correlation].map(whole);
    const [w, h] = geometry.minus(geometry.centre(loss), tip).map(whole);
    const [stepW, stepH] = step.map(whole);
    const plain = (a * stepW * w + b * stepH * h) * whole(1);
    const mixed = correlation * (stepW * h + stepH * w);
    return Math.sign(Number(signedSquare(plain) + signedSquare(mixed) * a * b));
  }

  return { fall };
})();
