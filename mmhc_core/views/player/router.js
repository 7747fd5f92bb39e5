// Routes for edges that pass behind no node and lie on no other edge.
//
// A route is priced by the pixel: dearly inside or close to a node, and where it runs along a route that is
// already there. An edge takes the gentlest curve that pays nothing extra. Failing that, A* finds a way, which
// is pulled taut and rounded. ../routing.py does the same for figures, which have no browser.

const CELL = 5; // px; a route claims its cells and those around them, for its heading and the two next to it
const HEADINGS = 12; // in half a turn, so that two routes cross at 15° or more
const SIDE = 1024; // cells, after which the grid repeats; that can only make a route more careful
const CLEAR = 9; // px that a route keeps from a node
const PORT = 10; // px at each end that a route keeps to itself, so that its arrowhead is nobody else's
const SHORTEST = 24; // px; a line must show beside the arrowhead
const PRICE = { behind: 9000, near: 10, along: 40, across: 0.3, turn: 14, detour: 0.5 };
const BOWS = [0.07, 0.14, 0.22, 0.32, 0.44, 0.6].flatMap((bow) => [bow, -bow]);
const CURVES = [
  ...[0.22, 0, 0.5].map((slide) => [0, 0, slide]),
  ...BOWS.flatMap((bow) => [[bow, bow, 0.22], [1.4 * bow, 0, 0.22], [0, 1.4 * bow, 0.22]]),
];
const LATTICE = 7; // px between the points that A* visits
const HASTE = 2; // A* overrates the way that is left by this much,
// and by one more for so many points visited. It tries again, with more patience, if it still pays for that many px.
const TRIES = [{ patience: 1500, ifPaying: 6 }, { patience: 15000, ifPaying: 36 }];

const cellAt = (x, y) => (Math.floor(y / CELL) & (SIDE - 1)) * SIDE + (Math.floor(x / CELL) & (SIDE - 1));
const blockAt = (x, y) => ((y >> 5) & 127) * 128 + ((x >> 5) & 127);
const headingOf = (a, b) => Math.round((Math.atan2(b.y - a.y, b.x - a.x) / Math.PI + 1) * HEADINGS) % HEADINGS;
const lengthOf = (points) => points.reduce((sum, point, i) => sum + (i && distance(points[i - 1], point)), 0);

const MOVES = [-2, -1, 0, 1, 2]
  .flatMap((x) => [-2, -1, 0, 1, 2].map((y) => ({ x, y })))
  .filter(({ x, y }) => x % 2 || y % 2)
  .map(({ x, y }) => ({ x, y, angle: Math.atan2(y, x), length: LATTICE * Math.hypot(x, y), heading: headingOf({ x: 0, y: 0 }, { x, y }) }));

// The point that lies this many pixels along a route.
function pointAlong(points, reach) {
  for (let i = 1; i < points.length; i++) {
    const piece = distance(points[i - 1], points[i]);
    if (reach < piece) return { ...between(points[i - 1], points[i], reach / piece), next: i };
    reach -= piece;
  }
  return { ...points.at(-1), next: points.length };
}

function bezier([a, b, c, d], pieces) {
  const points = [];
  for (let i = 0; i <= pieces; i++) {
    const t = i / pieces;
    const middle = between(b, c, t);
    points.push(between(between(between(a, b, t), middle, t), between(middle, between(c, d, t), t), t));
  }
  return points;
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
    Object.assign(this, { boxes, blocks: Array(128 * 128).fill([]), ports: new Map() });
    for (const box of boxes.values()) {
      const [across, down] = [box.width / 2 + CLEAR, box.height / 2 + CLEAR];
      for (let x = box.x - across; x < box.x + across + 32; x += 32) {
        for (let y = box.y - down; y < box.y + down + 32; y += 32) this.blocks[blockAt(x, y)] = [...this.blocks[blockAt(x, y)], box];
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
      for (const box of [from, to]) this.ports.set(box, (this.ports.get(box) ?? 0) + 1);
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
  toll(a, b, across = 0, heading = headingOf(a, b)) {
    const { blocks, lanes, from, to } = this;
    const length = distance(a, b);
    const samples = Math.ceil(length / 4);
    let sum = 0;
    for (let i = 0.5; i < samples; i++) {
      const x = a.x + ((b.x - a.x) * i) / samples;
      const y = a.y + ((b.y - a.y) * i) / samples;
      const block = blocks[blockAt(x, y)];
      let lane = lanes[cellAt(x, y)];
      for (let k = 0; k < block.length; k++) {
        const gap = outside(block[k], x, y);
        if (gap >= CLEAR) continue;
        if (block[k] !== from && block[k] !== to) sum += gap < 4 ? PRICE.behind : PRICE.near;
        else if (gap < 0) lane = 0;
        else if (lane) sum += PRICE.near / 2;
      }
      sum += (lane >> heading) & 1 ? PRICE.along : lane ? across : 0;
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
      extra += PRICE.detour * Math.max(0, length - distance(from, to));
      const toll = this.tolls(points, best.price - extra) + PRICE.near * Math.max(0, SHORTEST - length);
      if (toll + extra < best.price) best = { points, price: toll + extra };
    };
    for (const [order, shape] of CURVES.entries()) if (4 * order < best.price) offer(curve(from, to, shape), 4 * order);
    for (const { patience, ifPaying } of TRIES) {
      if (best.price <= ifPaying * PRICE.along) break;
      offer(trimmed(this.rounded(this.taut(this.search(from, to, patience))), from, to), 4 * CURVES.length);
    }
    return best.points;
  }

  // It starts from the more crowded end, since an end that is dear to reach makes it look everywhere else first.
  search(from, to, patience) {
    const crowd = (box) => ((this.ports.get(box) ?? 0) + 1) / (box.width + box.height);
    if (crowd(to) > crowd(from)) return this.search(to, from, patience).reverse();
    const [heap, prices, next] = [new Heap(), new Map(), { x: 0.5, y: 0.5 }];
    heap.push({ i: 0, j: 0, x: from.x, y: from.y, move: MOVES[0], before: null, price: 0, rank: 0 });
    for (;;) {
      const here = heap.pop();
      if (prices.get(here.i * 32768 + here.j) < here.price) continue;
      if (outside(to, here.x, here.y) < -3) {
        const points = [];
        for (let step = here; step; step = step.before) points.push({ x: step.x, y: step.y });
        return points.reverse();
      }
      prices.set(here.i * 32768 + here.j, -1);
      const indoors = outside(from, here.x, here.y) < -LATTICE;
      const haste = HASTE + prices.size / patience;
      for (const move of MOVES) {
        const turn = indoors ? 0 : Math.PI - Math.abs(Math.PI - Math.abs(move.angle - here.move.angle));
        if (turn > 1.2) continue;
        const i = here.i + move.x;
        const j = here.j + move.y;
        const known = prices.get(i * 32768 + j) ?? Infinity;
        let price = here.price + move.length + PRICE.turn * turn;
        if (known <= price) continue;
        next.x = from.x + i * LATTICE;
        next.y = from.y + j * LATTICE;
        price += this.toll(here, next, PRICE.across, move.heading);
        if (known <= price) continue;
        prices.set(i * 32768 + j, Math.floor(price) + 1);
        heap.push({ i, j, x: next.x, y: next.y, move, before: here, price, rank: price + haste * distance(next, to) });
      }
    }
  }

  // Cut every corner that costs nothing to cut.
  taut(points) {
    const paid = [0];
    points.slice(1).forEach((point, i) => paid.push(paid[i] + this.toll(points[i], point)));
    const kept = [points[0]];
    for (let at = 0; at < points.length - 1; kept.push(points[at])) {
      let far = points.length - 1;
      while (far > at + 1 && this.toll(points[at], points[far]) > paid[far] - paid[at] + 1) far -= Math.ceil((far - at) / 6);
      at = far;
    }
    return kept;
  }

  rounded(points) {
    const corners = points.slice(1, -1).flatMap((corner, i) => {
      for (const reach of [160, 80, 40, 20, 10, 5]) {
        const [a, b] = [points[i], points[i + 2]].map((end) => between(corner, end, Math.min(0.49, reach / distance(corner, end))));
        const bend = bezier([a, between(a, corner, 2 / 3), between(b, corner, 2 / 3), b], 8);
        if (this.tolls(bend) <= this.tolls([a, corner, b]) + 2 * PRICE.along) return bend;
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
