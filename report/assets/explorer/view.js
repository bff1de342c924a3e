// The explorer's drawing and input. The form's fields are its only state.
(() => {
  const form = document.querySelector("form.explorer"), fields = form.elements;
  const half = Number(form.dataset.halfWidth), panels = [...form.querySelectorAll(".panel")];
  const read = (name) => fields[name].valueAsNumber;
  const shown = (x) => (x === 0 ? "0" : x.toPrecision(3).replaceAll("-", "−"));
  const polygon = (points, style) => `<polygon points="${points.map(([w, h]) => `${w},${-h}`).join(" ")}" ${style}/>`;
  const disc = ([w, h], radius, style) => `<circle cx="${w}" cy="${-h}" r="${radius}" ${style}/>`;

  const powers = form.dataset.powers.split(" ").map(Number);

  // The diamond and the circle have methods of their own, and the published grid.
  function chosenBall(panel, budget, points) {
    const p = panel.dataset.penalty === "l1" ? 1 : fields.elastic.checked ? undefined : powers[read("power")];
    const penalty = { 1: "l1", 2: "l2" }[p], ball = p === undefined ? { ratio: read("ratio") } : { p };
    const named = { 0: "L0: the cross", 1: "L1: the diamond", 2: "L2: the circle", Infinity: "L∞: the square" };
    const name = p === undefined ? `Elastic net, ρ = ${ball.ratio}` : (named[p] ?? `Lp, p = ${p}`);
    return penalty ? {
      name,
      grid: points ? geometry.boundary(penalty, budget, points) : [],
      outline: geometry.boundary(penalty, budget, 46),
      holds: (point) => geometry.norm(penalty, point) <= budget,
      exact: (loss) => geometry.optimum(loss, penalty, budget),
      optimum: (loss) => geometry.optimum(loss, penalty, budget, points),
      region: (loss) => geometry.zeroRegion(loss, penalty, budget, points, half),
    } : {
      name,
      grid: [],
      outline: otherBalls.boundary(ball, budget, half),
      holds: (point) => otherBalls.holds(ball, budget, point),
      exact: (loss) => otherBalls.optimum(loss, ball, budget),
      optimum: (loss) => otherBalls.optimum(loss, ball, budget),
      region: (loss) => otherBalls.zeroRegion(loss, ball, budget, half),
    };
  }

  function outcome(loss, ball, found) {
    const place = `Optimum (${found.map(shown).join(", ")}).`;
    if (ball.holds([loss.w0, loss.h0])) return `${place} The budget does not bind.`;
    if (!geometry.hasZero(found)) return `${place} No zero.`;
    const index = found[0] === 0 ? 0 : 1, name = "wh"[index];
    const exact = ball.exact(loss)[index];
    if (exact === 0) return `${place} <b>${name} is exactly zero.</b>`;
    return `${place} <b>A false zero:</b> ${name} is really ${shown(exact)}.`;
  }

  function draw() {
    const [a, b, budget] = ["a", "b", "budget"].map(read);
    const loss = { a, b, c: 2 * read("correlation") * Math.sqrt(a * b), w0: read("w0"), h0: read("h0") };
    const points = fields.grid.checked ? read("points") : undefined;
    fields.points.disabled = !points;
    [fields.power.disabled, fields.ratio.disabled] = [fields.elastic.checked, !fields.elastic.checked];
    for (const output of form.querySelectorAll("output")) {
      output.value = output.previousElementSibling.value.replace("-", "−");
    }
    fields.power.ariaValueText = fields.power.nextElementSibling.value = `${powers[read("power")]}`.replace("Infinity", "∞");
    for (const panel of panels) {
      const ball = chosenBall(panel, budget, points), found = ball.optimum(loss), region = ball.region(loss);
      panel.querySelector("b").textContent = ball.name;
      panel.querySelector("svg").ariaLabel = `${ball.name}. The arrow keys move the centre of the loss.`;
      panel.querySelector("svg").innerHTML = [
        ...region.shapes.map((shape) => polygon(shape, 'fill="currentColor" fill-opacity=".25" stroke="currentColor"')),
        polygon(ball.outline, 'fill="white" stroke="#222" stroke-width="1.5"'),
        `<path d="M${-half} 0H${half}M0 ${-half}V${half}" stroke="#0003"/>`,
        `<g font-size=".9" font-style="italic" fill="#444"><text x="${half - 1}" y="-.3">w</text><text x=".3" y="${1 - half}">h</text></g>`,
        ...ball.grid.map((p) => disc(p, 0.08, 'fill="currentColor"')),
        polygon(geometry.contour(loss, found), 'fill="none" stroke="#222" stroke-width="1.5"'),
        disc([loss.w0, loss.h0], 0.42, 'fill="#222" stroke="white" stroke-width="2"'),
        disc(found, 0.28, 'fill="#E69F00" stroke="#222"'),
      ].join("");
      Object.assign(panel.dataset, { w: found[0], h: found[1], probability: region.probability });
      panel.querySelector('[data-part="optimum"]').innerHTML = outcome(loss, ball, found);
      const chance = region.probability ? `${(100 * region.probability).toFixed(1)}%` : "0";
      panel.querySelector('[data-part="chance"]').innerHTML = `Chance of a zero${ball.grid.length ? " on the grid" : ""}: <b>${chance}</b>`;
    }
  }

  function moveCentre(w, h) {
    [fields.w0.value, fields.h0.value] = [w, h]; // The sliders keep it in the square.
    draw();
  }

  for (const svg of form.querySelectorAll("svg")) {
    svg.setAttribute("viewBox", `${-half} ${-half} ${2 * half} ${2 * half}`);
    const follow = (event) => {
      const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
      moveCentre(point.x, -point.y);
    };
    svg.addEventListener("pointerdown", (event) => {
      svg.setPointerCapture(event.pointerId);
      follow(event);
    });
    svg.addEventListener("pointermove", (event) => svg.hasPointerCapture(event.pointerId) && follow(event));
    svg.addEventListener("keydown", (event) => {
      const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
      if (!move) return;
      event.preventDefault();
      const step = event.shiftKey ? 1 : 0.1;
      moveCentre(read("w0") + step * move[0], read("h0") + step * move[1]);
    });
  }
  form.addEventListener("input", draw);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.parentElement.classList.add("live");
  draw();
})();
