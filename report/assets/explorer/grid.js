// The published method: the best of a few points on the diamond or the circle.
const grid = (() => {
  const { area, beats, centre, clip, edges, hasZero, lowest, rise, square } = geometry;
  const ROUNDING = 1e-12;

  const suits = (ball) => ball.p === 1 || ball.p === 2;

  // Once round the ball, anticlockwise, with `count` on each quarter, both axis points included.
  function points({ p, budget }, count) {
    let quarter = Array.from({ length: count - 1 }, (_, i) => {
      const share = i / (count - 1), angle = (share * Math.PI) / 2;
      const unit = p === 1 ? [1 - share, share] : [Math.cos(angle), Math.sin(angle)];
      return unit.map((x) => budget * x);
    });
    return [0, 1, 2, 3].flatMap(() => (quarter = quarter.map(([w, h]) => [0 - h, w])));
  }

  // A tie goes to the point on an axis, as in the plane study.
  function optimum(loss, ball, tried) {
    if (balls.holds(ball, centre(loss))) return centre(loss);
    const best = lowest(loss, tried), tip = lowest(loss, tried.filter(hasZero));
    return rise(loss, best, tip) <= ROUNDING ? tip : best;
  }

  // The centres in the square for which an axis point beats all the others, and their probability.
  function zeroRegion(loss, ball, tried, halfWidth) {
    const frame = square(halfWidth);
    const shapes = tried.filter(hasZero).map((tip) => tried.map((rival) => beats(loss, tip, rival)).reduce(clip, frame));
    const ring = points(ball, ball.p === 1 ? 2 : 181);
    const sides = edges(ring).map(([p, q]) => [[q[1] - p[1], p[0] - q[0]], p[0] * q[1] - p[1] * q[0]]);
    const outside = (polygon) => area(polygon) - area(sides.reduce(clip, polygon));
    return { shapes, probability: shapes.reduce((sum, shape) => sum + outside(shape), 0) / (area(frame) - area(ring)) };
  }

  return { optimum, points, suits, zeroRegion };
})();
