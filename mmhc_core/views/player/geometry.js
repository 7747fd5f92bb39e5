// Where nodes go: apart from each other, and in a large graph on a grid of seats around a focus.

const APART = 22; // px between two boxes, which leaves an edge the room to pass

const ends = (edge) => edge.replace("_", "").split(">").map(Number);

const distance = (a, b) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);

const between = (a, b, share) => ({ x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share });

// How far a point is outside a box; negative inside.
const outside = (box, x, y) => Math.max(Math.abs(x - box.x) - box.width / 2, Math.abs(y - box.y) - box.height / 2);

// The nearest place to a box's own at which it keeps clear of the others, in the whole pixels that vis-network takes.
function freePlace(box, others) {
  const room = others.map((other) => ({ ...other, width: other.width + box.width, height: other.height + box.height }));
  for (let reach = 0; ; reach += 6) {
    for (let turn = 0; turn < (reach ? 16 : 1); turn++) {
      const angle = (turn * Math.PI) / 8;
      const [x, y] = [box.x + reach * Math.cos(angle), box.y + reach * Math.sin(angle)].map(Math.round);
      if (room.every((other) => outside(other, x, y) >= APART)) return { x, y };
    }
  }
}

// Fewer seats for larger nodes, so that their text stays readable.
function seatGrid(width, height) {
  const across = Math.max(3, Math.min(5, Math.floor(760 / (width + 40))));
  const down = Math.max(3, Math.floor(600 / (height + 52)));
  return Array.from({ length: across * down }, (_, i) => {
    const row = Math.floor(i / across);
    const column = (i % across) + (row % 2) / 2;
    return { x: Math.round((column - across / 2 + 0.25) * (width + 40)), y: Math.round((row - (down - 1) / 2) * (height + 52)) };
  });
}

// Seat the nodes nearest to the focus. Those who are seated already stay where they are.
function seatNeighbourhood(focus, edges, seats, seated) {
  const near = new Map();
  for (const [a, b] of edges.map(ends)) {
    for (const [one, other] of [[a, b], [b, a]]) (near.get(one) ?? near.set(one, []).get(one)).push(other);
  }
  const room = Math.ceil(seats.length * 0.8);
  const shown = new Set(focus.slice(0, room));
  for (const node of shown) for (const other of near.get(node) ?? []) if (shown.size < room) shown.add(other);
  const places = new Map([...seated].filter(([node]) => shown.has(node)));
  const free = new Set(seats);
  places.forEach((seat) => free.delete(seat));
  for (const node of shown) {
    if (places.has(node)) continue;
    const anchors = (near.get(node) ?? []).map((other) => places.get(other)).filter(Boolean);
    const cost = (seat) =>
      anchors.reduce((sum, a) => sum + Math.hypot(a.x - seat.x, a.y - seat.y), Math.hypot(seat.x, seat.y) / 10);
    const seat = [...free].reduce((best, other) => (cost(other) < cost(best) ? other : best));
    free.delete(seat);
    places.set(node, seat);
  }
  return places;
}
