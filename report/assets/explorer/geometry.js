"use strict";
// Points, polygons and losses. A point is [w, h], and a loss is {a, b, correlation, c, w0, h0}.
const geometry = (() => {
  const dot = (p, q) => p[0] * q[0] + p[1] * q[1];
  const minus = (p, q) => [p[0] - q[0], p[1] - q[1]];
  const midway = (p, q) => [(p[0] + q[0]) / 2, (p[1] + q[1]) / 2];
  const hasZero = (p) => p[0] === 0 || p[1] === 0;

  const lossOf = ({ a, b, correlation, w0, h0 }) => ({ a, b, correlation, c: 2 * correlation * Math.sqrt(a * b), w0, h0 });
  const centre = (loss) => [loss.w0, loss.h0];
  const times = ({ a, b, c }, [w, h]) => [2 * a * w + c * h, c * w + 2 * b * h]; // by the Hessian
  // The loss at q less that at p. Subtracting the two would lose the gap between close points.
  const rise = (loss, p, q) => dot(minus(q, p), times(loss, minus(midway(p, q), centre(loss))));
  const lowest = (loss, points) => points.reduce((p, q) => (rise(loss, p, q) < 0 ? q : p));

  // The ellipse on which the loss is as high as at `through`.
  function contour(loss, through) {
    const level = rise(loss, centre(loss), through), count = 360;
    return Array.from({ length: count }, (_, i) => {
      const angle = (2 * Math.PI * i) / count, direction = [Math.cos(angle), Math.sin(angle)];
      const reach = Math.sqrt((2 * level) / dot(direction, times(loss, direction)));
      return centre(loss).map((x, axis) => x + reach * direction[axis]);
    });
  }

  const square = (halfWidth) => [[1, 1], [-1, 1], [-1, -1], [1, -1]].map((p) => p.map((x) => x * halfWidth));
  const edges = (polygon) => polygon.map((p, i) => [p, polygon[(i + 1) % polygon.length]]);
  const area = (polygon) => edges(polygon).reduce((sum, [p, q]) => sum + (p[0] * q[1] - p[1] * q[0]) / 2, 0);

  // The part of a convex polygon in a half-plane, normal · p ≤ limit.
  function clip(polygon, [normal, limit]) {
    if (polygon.every((p) => dot(normal, p) <= limit)) return polygon;
    return edges(polygon).flatMap(([p, q]) => {
      const here = dot(normal, p) - limit, there = dot(normal, q) - limit;
      const crossing = here * there < 0 ? [p.map((x, i) => x + ((q[i] - x) * here) / (here - there))] : [];
      return here <= 0 ? [p, ...crossing] : crossing;
    });
  }

  // The half-plane of centres for which the loss is no higher at `point` than at `rival`.
  function beats(loss, point, rival) {
    const normal = times(loss, minus(rival, point));
    return [normal, dot(normal, midway(point, rival))];
  }

  return { area, beats, centre, clip, contour, dot, edges, hasZero, lossOf, lowest, minus, rise, square, times };
})();
