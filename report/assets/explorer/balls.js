// The explorer's other balls: Lp, as {p}, and the elastic net, as {ratio}.
// Each is eight mirror images of one curve, which runs from an axis to a diagonal.
const otherBalls = (() => {
  const { area, centre, clip, dot, lowest, minus, rays, square, times } = geometry;
  const NODES = 60, MIRRORS = [[1, 1], [-1, 1], [-1, -1], [1, -1]].flatMap(([s, t], quarter) => {
    const pair = [([x, y]) => [s * x + 0, t * y + 0], ([x, y]) => [s * y + 0, t * x + 0]];
    return quarter % 2 ? pair.reverse() : pair;
  });
  const shares = Array.from({ length: NODES + 1 }, (_, i) => i / NODES);

  // A point and its normal, for z from 0 at the axis to 1 at the diagonal.
  function curve({ p, ratio }, budget, z) {
    if (ratio !== undefined) {
      const slope = (x) => ratio + (1 - ratio) * x, level = (x) => (x * (ratio + slope(x))) / 2;
      const inverse = (y) => (2 * y) / (ratio + Math.sqrt(ratio ** 2 + 2 * (1 - ratio) * y));
      const minor = z * inverse(level(budget) / 2), major = z ? inverse(level(budget) - level(minor)) : budget;
      return [[major, minor], [slope(major), slope(minor)]];
    }
    if (p === Infinity) return [[budget, budget * z], [1, 0]];
    if (p < 1) {
      const s = z ** 3 / 2;
      return [[budget * (1 - s) ** (1 / p), budget * s ** (1 / p)], [(s / (1 - s)) ** (1 / p - 1), 1]];
    }
    const [r, t] = p < 2 ? [z ** (1 / (p - 1)), z] : [z, z ** (p - 1)], major = budget / (1 + r * t) ** (1 / p);
    return [[major, r * major], [1, t]];
  }

  function boundary(ball, budget, halfWidth) {
    if (ball.p === 0) return [[1, 0], [0, 1], [-1, 0], [0, -1]].flatMap((v) => [v.map((x) => x * halfWidth), [0, 0]]);
    const eighth = shares.map((z) => curve(ball, budget, z)[0]);
    return MIRRORS.flatMap((mirror, i) => (i % 2 ? [...eighth].reverse() : eighth).slice(0, -1).map(mirror));
  }

  function holds({ p, ratio }, budget, [w, h]) {
    const level = (x) => (ratio === undefined ? Math.abs(x) ** p : ratio * Math.abs(x) + ((1 - ratio) * x * x) / 2);
    if (p === 0) return w === 0 || h === 0;
    return p === Infinity ? Math.max(Math.abs(w), Math.abs(h)) <= budget : level(w) + level(h) <= level(budget);
  }

  // The lowest of the points at which the loss stops falling along the boundary.
  function optimum(loss, ball, budget) {
    if (holds(ball, budget, centre(loss))) return centre(loss);
    const pull = times(loss, centre(loss));
    if (ball.p === 0) return lowest(loss, [[pull[0] / (2 * loss.a), 0], [0, pull[1] / (2 * loss.b)]]);
    const fall = (mirror, z) => {
      const [point, [x, y]] = curve(ball, budget, z);
      return dot(times(loss, minus(centre(loss), mirror(point))), mirror([-y, x]));
    };
    return lowest(loss, MIRRORS.flatMap((mirror, i) => {
      const falls = shares.map((z) => fall(mirror, z) > 0), stops = [1];
      if (!falls[0] && fall(MIRRORS[(i + (i % 2 ? 1 : 7)) % 8], 0) <= 0) stops.push(0);
      for (let node = 0; node < NODES; node++) {
        if (!falls[node] || falls[node + 1]) continue;
        let low = shares[node], high = shares[node + 1];
        for (let step = 0; step < 80; step++) {
          const middle = (low + high) / 2;
          if (fall(mirror, middle) > 0) low = middle;
          else high = middle;
        }
        stops.push(high);
      }
      return stops.map((z) => mirror(curve(ball, budget, z)[0]));
    }));
  }

  // A tip takes the centres for which no step along the boundary is downhill. A star's tip must
  // also beat every point further off, of which a few hundred are tried.
  function zeroRegion(loss, ball, budget, halfWidth) {
    if (ball.p === 0) return { shapes: [square(halfWidth)], probability: 1 };
    if (ball.p > 1) return rays(loss, budget, halfWidth);
    const ring = boundary(ball, budget), [tip, [x, y]] = curve(ball, budget, 0);
    const shapes = [0, 2, 4, 6].map((i) => {
      const v = MIRRORS[i](tip), steps = [[-y, x], [-y, -x]].map((step) => times(loss, MIRRORS[i](step)));
      const rivals = (ball.p < 1 ? ring : []).map((u) => [times(loss, minus(u, v)), u]);
      return [
        ...steps.map((normal) => [normal, dot(normal, v)]),
        ...rivals.map(([normal, u]) => [normal, (dot(normal, u) + dot(normal, v)) / 2]),
      ].reduce(clip, square(halfWidth));
    });
    return { shapes, probability: shapes.reduce((sum, shape) => sum + area(shape), 0) / (4 * halfWidth ** 2 - area(ring)) };
  }

  return { boundary, holds, optimum, zeroRegion };
})();
