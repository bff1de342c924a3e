// The balls, and the true optimum on each. Lp is {p, budget}, and the elastic net is {ratio, budget}.
// Each boundary is eight mirror images of one curve, which runs from a tip on an axis to a diagonal.
const balls = (() => {
  const { area, beats, centre, clip, dot, lowest, minus, square, times } = geometry;
  // Anticlockwise from the w axis. Adding 0 turns −0 into 0.
  const MIRRORS = [[1, 1], [-1, 1], [-1, -1], [1, -1]].flatMap(([s, t], quarter) => {
    const pair = [([x, y]) => [s * x + 0, t * y + 0], ([x, y]) => [s * y + 0, t * x + 0]];
    return quarter % 2 ? pair.reverse() : pair;
  });
  const TIPS = [0, 2, 4, 6].map((i) => [MIRRORS[i], MIRRORS[(i + 7) % 8]]); // the two mirrors that share each
  const NODES = Array.from({ length: 61 }, (_, i) => i / 60);
  const ROUNDING = 1e-14;

  // A point, and a step along the boundary, for z from 0 at the tip to 1 at the diagonal.
  function curve({ p, ratio, budget }, z) {
    if (p === 1) return [[budget * (1 - z / 2), (budget * z) / 2], [-1, 1]];
    if (p === Infinity) return [[budget, budget * z], [0, 1]];
    if (ratio !== undefined) {
      const slope = (x) => ratio + (1 - ratio) * x, level = (x) => (x * (ratio + slope(x))) / 2;
      const inverse = (y) => (2 * y) / (ratio + Math.sqrt(ratio ** 2 + 2 * (1 - ratio) * y));
      const minor = z * inverse(level(budget) / 2), major = z ? inverse(level(budget) - level(minor)) : budget;
      return [[major, minor], [-slope(minor), slope(major)]];
    }
    if (p < 1) {
      const s = z ** 3 / 2;
      return [[budget * (1 - s) ** (1 / p), budget * s ** (1 / p)], [-1, (s / (1 - s)) ** (1 / p - 1)]];
    }
    const [r, t] = p < 2 ? [z ** (1 / (p - 1)), z] : [z, z ** (p - 1)], major = budget / (1 + r * t) ** (1 / p);
    return [[major, r * major], [-t, 1]];
  }

  function outline(ball, halfWidth) {
    if (ball.p === 0) return TIPS.flatMap(([mirror]) => [mirror([halfWidth, 0]), [0, 0]]);
    const eighth = NODES.map((z) => curve(ball, z)[0]);
    return MIRRORS.flatMap((mirror, i) => (i % 2 ? [...eighth].reverse() : eighth).slice(0, -1).map(mirror));
  }

  function holds({ p, ratio, budget }, point) {
    const [minor, major] = point.map(Math.abs).sort((x, y) => x - y);
    if (p === 0) return minor === 0;
    if (p === Infinity || minor === 0) return major <= budget;
    const level = (x) => (ratio === undefined ? x ** p : ratio * x + ((1 - ratio) * x * x) / 2);
    return major < budget && level(major) + level(minor) <= level(budget) * (1 + ROUNDING);
  }

  // Whether the loss falls from the tip along one mirror image of the curve.
  function leavesTip(loss, ball, mirror) {
    const [tip, step] = curve(ball, 0).map(mirror), fall = exact.fall(loss, tip, step);
    // A step s in from a star's tip goes s^(1/p) sideways. If the loss is level along the axis,
    // a sideways pull then outweighs the rise of s², provided that p is over a half.
    if (fall === 0 && ball.p > 0.5 && ball.p < 1) return exact.fall(loss, tip, mirror([0, 1])) > 0;
    return fall > 0;
  }

  // The points past the tip at which the loss stops falling along one mirror image of the curve.
  function stops(loss, ball, mirror) {
    const fallsAt = (z) => {
      if (z === 0) return leavesTip(loss, ball, mirror);
      const [point, step] = curve(ball, z).map(mirror);
      return dot(times(loss, minus(centre(loss), point)), step) > 0;
    };
    const falls = NODES.map(fallsAt), found = [1];
    for (let node = 1; node < NODES.length; node++) {
      if (!falls[node - 1] || falls[node]) continue;
      let low = NODES[node - 1], high = NODES[node];
      for (let halving = 0; halving < 60; halving++) {
        const middle = (low + high) / 2;
        if (fallsAt(middle)) low = middle;
        else high = middle;
      }
      found.push(high);
    }
    return found.map((z) => mirror(curve(ball, z)[0]));
  }

  // Only a tip has a zero, and it is a candidate only if the loss falls on neither side of it.
  function optimum(loss, ball) {
    if (holds(ball, centre(loss))) return centre(loss);
    if (ball.p === 0) {
      const pull = times(loss, centre(loss));
      return lowest(loss, [[pull[0] / (2 * loss.a), 0], [0, pull[1] / (2 * loss.b)]]);
    }
    const resting = TIPS.filter((sides) => !sides.some((mirror) => leavesTip(loss, ball, mirror)));
    const tips = resting.map(([mirror]) => mirror([ball.budget, 0]));
    return lowest(loss, [...tips, ...MIRRORS.flatMap((mirror) => stops(loss, ball, mirror))]);
  }

  // On a ball that is smooth at the axes, the centres that give a zero lie on four rays.
  function rays(loss, ball, halfWidth) {
    const inverse = { a: loss.b, b: loss.a, c: -loss.c }; // H⁻¹, up to a factor
    return TIPS.map(([mirror]) => {
      const tip = mirror([ball.budget, 0]), ray = times(inverse, tip), stretch = (3 * halfWidth) / Math.hypot(...ray);
      return [tip, tip.map((x, i) => x + stretch * ray[i])];
    });
  }

  // The centres in the square that give a zero, and their probability. A tip takes those for which
  // no step along the boundary is downhill. A star's tip must also beat every point further off,
  // of which a few hundred are tried.
  function zeroRegion(loss, ball, halfWidth) {
    const frame = square(halfWidth);
    if (ball.p === 0) return { shapes: [frame], probability: 1 };
    if (ball.p > 1) return { shapes: rays(loss, ball, halfWidth), probability: 0 };
    const ring = outline(ball), rivals = ball.p < 1 ? ring : [];
    const shapes = TIPS.map((sides) => {
      const tip = sides[0]([ball.budget, 0]);
      const normals = sides.map((mirror) => times(loss, mirror(curve(ball, 0)[1])));
      const uphill = normals.map((normal) => [normal, dot(normal, tip)]);
      return [...uphill, ...rivals.map((rival) => beats(loss, tip, rival))].reduce(clip, frame);
    });
    return { shapes, probability: shapes.reduce((sum, shape) => sum + area(shape), 0) / (area(frame) - area(ring)) };
  }

  return { holds, optimum, outline, zeroRegion };
})();
