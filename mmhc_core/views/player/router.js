// Routes for edges that pass behind no node and lie on no other edge.
//
// A route is priced by the pixel: dearly inside or close to a node, and where it runs along a route that is
// already there. An edge takes the gentlest curve that pays nothing extra. Failing that, A* finds a way, which
// is pulled taut and rounded. files/figures/router.py does the same for figures, which have no browser.

const CELL = 5; // px; a route claims its cells and those around them, for its heading and the two next to it
const HEADINGS = 16; // in half a turn
const SIDE = 1024; // cells, after which the grid repeats; that can only make a route more careful
const CLEAR = 9; // px that a route keeps from a node
const PORT = 10; // px at each end that a route keeps to itself, so that its arrowhead is nobody else's
const SHORTEST = 24; // px; a line must show beside the arrowhead
const PRICE = { behind: 2000, near: 10, along: 12, across: 0.3, turn: 14 };
const BOWS = [0.07, 0.14, 0.22, 0.32, 0.44, 0.6].flatMap((bow) => [bow, -bow]);
const CURVES = [
  ...[0.22, 0, 0.5].map((slide) => [0, 0, slide]),
  ...BOWS.flatMap((bow) => [[bow, bow, 0.22], [1.4 * bow, 0, 0.22], [0, 1.4 * bow, 0.22]]),
];
const LATTICE = 7; // px between the points that A* visits
const MOVES = [-2, -1, 0, 1, 2]
  .flatMap((i) => [-2, -1, 0, 1, 2].map((j) => [i, j, Math.atan2(j, i)]))
  .filter(([i, j]) => i % 2 || j % 2);

const cellAt = (x, y) => (Math.floor(y / CELL) & (SIDE - 1)) * SIDE + (Math.floor(x / CELL) & (SIDE - 1));
const blockAt = (x, y) => ((y >> 5) & 127) * 128 + ((x >> 5) & 127);
const headingOf = (a, b) => Math.round((Math.atan2(b.y - a.y, b.x - a.x) / Math.PI + 1) * HEADINGS) % HEADINGS;
const lengthOf = (points) => points.reduce((sum, point, i) => sum + (i && distance(points[i - 1], point)), 0);

// The point that lies this many pixels along a route.
function pointAlong(points, reach) {
  for (let i = 1; i < points.length; i++) {
    const piece = distance(points[i - 1], points[i]);
    if (reach < piece) return { ...between(points[i - 1], points[i], reach / piece), next: i };
    reach -= piece;
  }
  return { ...points.at(-1), next: points.length };
}

function bezier(controls, pieces) {
  const at = (points, t) => (points.length > 1 ? at(points.slice(1).map((p, i) => between(points[i], p, t)), t) : points[0]);
  return Array.from({ length: pieces + 1 }, (_, i) => at(controls, i / pieces));
}

// A line between two boxes, from where it leaves the first to where it reaches the second.
function trimmed(points, from, to) {
  for (const box of [from, to]) {
    const last = points.findLastIndex(({ x, y }) => outside(box, x, y) < 1);
    let [inner, outer] = [points[last], points[last + 1] ?? points[last]];
    for (let i = 0; i < 14; i++) {
      const middle = between(inner, outer, 0.5);
      if (outside(box, middle.x, middle.y) < 1) inner = middle;
      else outer = middle;
    }
    points = [outer, ...points.slice(last + 1)].reverse();
  }
  return points;
}

// `slide` moves each end within its box, towards the other, which spreads the edges along a wide node.
function curve(from, to, [first, second, slide]) {
  const anchor = (box, other) => {
    const shift = (axis, side) => Math.max(16 - box[side] / 2, Math.min(box[side] / 2 - 16, (other[axis] - box[axis]) * slide));
    return { x: box.x + shift("x", "width"), y: box.y + shift("y", "height") };
  };
  const [a, b] = [anchor(from, to), anchor(to, from)];
  if (!first && !second) return trimmed([a, b], from, to);
  const reach = Math.min(Math.max(distance(a, b), 130), 520) / distance(a, b);
  const control = (share, bow) => {
    const { x, y } = between(a, b, share);
    return { x: x + (a.y - b.y) * bow * reach, y: y + (b.x - a.x) * bow * reach };
  };
  return trimmed(bezier([a, control(0.27, first), control(0.73, second), b], 20), from, to);
}

class Heap {
  items = [];

  push(item) {
    const { items } = this;
    let at = items.length;
    for (; at && items[(at - 1) >> 1].rank > item.rank; at = (at - 1) >> 1) items[at] = items[(at - 1) >> 1];
    items[at] = item;
  }

  pop() {
    const { items } = this;
    const [least, item] = [items[0], items.pop()];
    let at = 0;
    for (let child = 1; child < items.length; at = child, child = 2 * at + 1) {
      if (items[child + 1]?.rank < items[child].rank) child++;
      if (items[child].rank >= item.rank) break;
      items[at] = items[child];
    }
    if (items.length) items[at] = item;
    return least;
  }
}

class Router {
  lanes = new Uint16Array(SIDE * SIDE); // for each cell, a bit for each heading that is taken
  routes = new Map();

  // Start afresh among these boxes, by node.
  reset(boxes) {
    Object.assign(this, { boxes, blocks: Array(128 * 128) });
    for (const box of boxes.values()) {
      const [across, down] = [box.width / 2 + CLEAR, box.height / 2 + CLEAR];
      for (let x = box.x - across; x < box.x + across + 32; x += 32) {
        for (let y = box.y - down; y < box.y + down + 32; y += 32) (this.blocks[blockAt(x, y)] ??= []).push(box);
      }
    }
    this.routes.clear();
    this.lanes.fill(0);
  }

  // Have a route for just these keys, which are like "3>5". Those that have one keep it; short ones choose first.
  keep(keys) {
    const gone = [...this.routes.keys()].filter((key) => !keys.has(key));
    for (const key of gone) this.routes.delete(key);
    if (gone.length) this.lanes.fill(0);
    if (gone.length) this.routes.forEach((route) => this.claim(route));
    const wanted = [...keys].filter((key) => !this.routes.has(key)).map((key) => [key, ...ends(key).map((id) => this.boxes.get(id))]);
    for (const [key, from, to] of wanted.sort((a, b) => distance(a[1], a[2]) - distance(b[1], b[2]))) {
      this.routes.set(key, this.route(from, to));
      this.claim(this.routes.get(key));
    }
  }

  claim(points) {
    const whole = lengthOf(points);
    for (let i = 1, done = 0; i < points.length; i++) {
      const [a, b] = [points[i - 1], points[i]];
      const [length, heading] = [distance(a, b), headingOf(a, b)];
      const bits = (1 << heading) | (1 << (heading + 1) % HEADINGS) | (1 << (heading + HEADINGS - 1) % HEADINGS);
      for (let reach = 0; reach < length; reach += 3) {
        const { x, y } = between(a, b, reach / length);
        const taken = Math.min(done + reach, whole - done - reach) < PORT ? 0xffff : bits;
        for (let dx = -CELL; dx <= CELL; dx += CELL) {
          for (let dy = -CELL; dy <= CELL; dy += CELL) this.lanes[cellAt(x + dx, y + dy)] |= taken;
        }
      }
      done += length;
    }
  }

  // What a straight piece of the route from `this.from` to `this.to` pays beyond its length.
  toll(a, b, across = 0) {
    const length = distance(a, b);
    const [samples, bit] = [Math.ceil(length / 4), 1 << headingOf(a, b)];
    let sum = 0;
    for (let i = 0.5; i < samples; i++) {
      const x = a.x + ((b.x - a.x) * i) / samples;
      const y = a.y + ((b.y - a.y) * i) / samples;
      const block = this.blocks[blockAt(x, y)];
      let lane = this.lanes[cellAt(x, y)];
      for (let k = 0; block && k < block.length; k++) {
        const gap = outside(block[k], x, y);
        if (block[k] !== this.from && block[k] !== this.to) sum += gap < 4 ? PRICE.behind : gap < CLEAR ? PRICE.near : 0;
        else if (gap < 0) lane = 0;
        else if (gap < CLEAR && lane) sum += PRICE.near / 2;
      }
      sum += lane & bit ? PRICE.along : lane ? across : 0;
    }
    return samples && (sum * length) / samples;
  }

  tolls(points, most = Infinity) {
    let sum = 0;
    for (let i = 1; i < points.length && sum < most; i++) sum += this.toll(points[i - 1], points[i]);
    return sum;
  }

  route(from, to) {
    Object.assign(this, { from, to });
    let best = { price: Infinity };
    const offer = (points, extra) => {
      const length = lengthOf(points);
      const toll = this.tolls(points, best.price - extra) + PRICE.near * Math.max(0, SHORTEST - length);
      if (toll + extra < best.price) best = { points, toll, price: toll + extra };
    };
    for (const [order, shape] of CURVES.entries()) if (4 * order < best.price) offer(curve(from, to, shape), 4 * order);
    if (best.toll > 12 * PRICE.along) offer(trimmed(this.rounded(this.taut(this.search(from, to))), from, to), 4 * CURVES.length);
    return best.points;
  }

  search(from, to) {
    const [heap, prices] = [new Heap(), new Map()];
    heap.push({ i: 0, j: 0, x: from.x, y: from.y, price: 0, rank: 0, key: 0 });
    for (;;) {
      const here = heap.pop();
      if (prices.get(here.key) < here.price) continue;
      if (outside(to, here.x, here.y) < -3) {
        const points = [];
        for (let step = here; step; step = step.before) points.push({ x: step.x, y: step.y });
        return points.reverse();
      }
      prices.set(here.key, -1);
      const indoors = outside(from, here.x, here.y) < -LATTICE;
      for (const [di, dj, angle] of MOVES) {
        const turn = indoors ? 0 : Math.PI - Math.abs(Math.PI - Math.abs(angle - here.angle));
        const [i, j] = [here.i + di, here.j + dj];
        const key = i * 32768 + j;
        if (turn > 1.6 || prices.get(key) <= here.price) continue;
        const next = { i, j, key, angle, x: from.x + i * LATTICE, y: from.y + j * LATTICE, before: here, price: 0, rank: 0 };
        next.price = here.price + distance(here, next) + PRICE.turn * turn + this.toll(here, next, PRICE.across);
        if (prices.get(key) <= next.price) continue;
        prices.set(key, next.price);
        // It overrates what is left, and more so the longer it has looked: a crowded end must not cost a long search.
        next.rank = next.price + (1.5 + prices.size / 4000) * distance(next, to);
        heap.push(next);
      }
    }
  }

  // Cut every corner that costs nothing to cut.
  taut(points) {
    const paid = [0];
    points.slice(1).forEach((point, i) => paid.push(paid[i] + this.toll(points[i], point)));
    const kept = [points[0]];
    for (let at = 0; at < points.length - 1; kept.push(points[at])) {
      let far = Math.min(points.length - 1, at + 60);
      while (far > at + 1 && this.toll(points[at], points[far]) > paid[far] - paid[at] + 1) far--;
      at = far;
    }
    return kept;
  }

  rounded(points) {
    const corners = points.slice(1, -1).flatMap((corner, i) => {
      for (const reach of [160, 80, 40, 20, 10, 5]) {
        const [a, b] = [points[i], points[i + 2]].map((end) => between(corner, end, Math.min(0.49, reach / distance(corner, end))));
        const bend = bezier([a, corner, b], 8);
        if (this.tolls(bend) <= this.tolls([a, corner, b]) + 4 * PRICE.along) return bend;
      }
      return [corner];
    });
    return [points[0], ...corners, points.at(-1)];
  }

  // Where a route's mark is plainly its own: near the middle, but off other routes and marks.
  spot(points, marks) {
    const length = lengthOf(points);
    const spots = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18].map((share, order) => {
      const spot = pointAlong(points, share * (length - 8) + 4);
      const headings = this.lanes[cellAt(spot.x, spot.y)].toString(2).replaceAll("0", "").length;
      return { ...spot, price: order + 3 * Math.max(4, headings) + 50 * marks.some((mark) => distance(mark, spot) < 18) };
    });
    return spots.reduce((best, spot) => (spot.price < best.price ? spot : best));
  }
}
