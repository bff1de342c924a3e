"use strict";
// The explorer's maths. A loss is {a, b, c, w0, h0}, and a point is [w, h].
const geometry = (() => {
  const dot = (p, q) => p[0] * q[0] + p[1] * q[1];
  const minus = (p, q) => [p[0] - q[0], p[1] - q[1]];
  const times = ({ a, b, c }, [w, h]) => [2 * a * w + c * h, c * w + 2 * b * h]; // by the Hessian
  const centre = (loss) => [loss.w0, loss.h0];
  const value = (loss, p) => dot(minus(p, centre(loss)), times(loss, minus(p, centre(loss)))) / 2;
  const lowest = (loss, points) => points.reduce((p, q) => (value(loss, q) < value(loss, p) ? q : p));
  const norm = (penalty, [w, h]) => (penalty === "l1" ? Math.abs(w) + Math.abs(h) : Math.hypot(w, h));
  const hasZero = (p) => p[0] === 0 || p[1] === 0;
  const pairs = (ring) => ring.map((p, i) => [p, ring[(i + 1) % ring.length]]);

  // Once round the ball, anticlockwise, with `points` on each quarter, both axis points included.
  function boundary(penalty, budget, points) {
    let quarter = Array.from({ length: points - 1 }, (_, i) => {
      const share = i / (points - 1), angle = (share * Math.PI) / 2;
      const unit = penalty === "l1" ? [1 - share, share] : [Math.cos(angle), Math.sin(angle)];
      return unit.map((x) => budget * x);
    });
    return [0, 1, 2, 3].flatMap(() => (quarter = quarter.map(([w, h]) => [0 - h, w])));
  }

  // The best point of each edge. Clamping to an end gives the vertex itself, with its exact zero.
  function onDiamond(loss, budget) {
    return lowest(loss, pairs(boundary("l1", budget, 2)).map(([from, to]) => {
      const edge = minus(to, from), bent = times(loss, edge);
      const share = dot(bent, minus(centre(loss), from)) / dot(bent, edge);
      return share <= 0 ? from : share >= 1 ? to : from.map((x, i) => x + share * edge[i]);
    }));
  }

  // Bisection on α, as the norm of (H + αI)⁻¹Hw* falls while α grows.
  function onCircle(loss, budget) {
    const [p, q] = times(loss, centre(loss));
    const ridge = (alpha) => {
      const a = 2 * loss.a + alpha, b = 2 * loss.b + alpha, determinant = a * b - loss.c ** 2;
      return [(b * p - loss.c * q) / determinant, (a * q - loss.c * p) / determinant];
    };
    let low = 0, high = Math.hypot(p, q) / budget;
    for (let step = 0; step < 80; step++) {
      const middle = (low + high) / 2;
      if (norm("l2", ridge(middle)) > budget) low = middle;
      else high = middle;
    }
    return ridge(high);
  }

  // Exact, or on the published grid if `points` is given.
  function optimum(loss, penalty, budget, points) {
    if (norm(penalty, centre(loss)) <= budget) return centre(loss);
    if (points) return lowest(loss, boundary(penalty, budget, points));
    return (penalty === "l1" ? onDiamond : onCircle)(loss, budget);
  }

  // The part of a convex polygon where normal · p ≤ limit.
  function clip(polygon, [normal, limit]) {
    return pairs(polygon).flatMap(([p, q]) => {
      const here = dot(normal, p) - limit, there = dot(normal, q) - limit;
      const crossing = here * there < 0 ? [p.map((x, i) => x + ((q[i] - x) * here) / (here - there))] : [];
      return here <= 0 ? [p, ...crossing] : crossing;
    });
  }
  const area = (polygon) => pairs(polygon).reduce((sum, [p, q]) => sum + (p[0] * q[1] - p[1] * q[0]) / 2, 0);

  const square = (halfWidth) => [[1, 1], [-1, 1], [-1, -1], [1, -1]].map((p) => p.map((x) => x * halfWidth));

  // On a ball that is smooth at the axes, the centres that give a zero have no area.
  function rays(loss, budget, halfWidth) {
    const inverse = { a: loss.b, b: loss.a, c: -loss.c }; // H⁻¹, up to a factor
    const shapes = boundary("l2", budget, 2).map((v) => {
      const ray = times(inverse, v), stretch = (3 * halfWidth) / Math.hypot(...ray);
      return [v, v.map((x, i) => x + stretch * ray[i])];
    });
    return { shapes, probability: 0 };
  }

  // The centres in the square that land on each axis point v, and their probability.
  // v beats a rival u for the centres on one side of a line. The rivals are the other grid points;
  // for the exact diamond they are the first step from v towards each other vertex.
  function zeroRegion(loss, penalty, budget, points, halfWidth) {
    if (penalty === "l2" && !points) return rays(loss, budget, halfWidth);
    const vertices = boundary(penalty, budget, 2), frame = square(halfWidth);
    const shapes = vertices.map((v) => boundary(penalty, budget, points || 2).map((u) => {
      const normal = times(loss, minus(u, v));
      return [normal, points ? (dot(normal, u) + dot(normal, v)) / 2 : dot(normal, v)];
    }).reduce(clip, frame));
    const ball = boundary(penalty, budget, penalty === "l1" ? 2 : 181);
    const sides = pairs(ball).map(([p, q]) => [[q[1] - p[1], p[0] - q[0]], p[0] * q[1] - p[1] * q[0]]);
    const outside = (polygon) => area(polygon) - area(sides.reduce(clip, polygon));
    return { shapes, probability: shapes.reduce((sum, shape) => sum + outside(shape), 0) / outside(frame) };
  }

  // The ellipse on which the loss is as high as at `through`.
  function contour(loss, through) {
    const level = value(loss, through);
    return boundary("l2", 1, 121).map((direction) => {
      const reach = Math.sqrt((2 * level) / dot(direction, times(loss, direction)));
      return centre(loss).map((x, i) => x + reach * direction[i]);
    });
  }

  return { area, boundary, centre, clip, contour, dot, hasZero, lowest, minus, norm, optimum, rays, square, times, zeroRegion };
})();
