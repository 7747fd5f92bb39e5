// One vis-network instance, kept for as long as the page. `show` changes only what differs.

const FONT = 19;
const CARD = { width: 210, row: 22, head: 30 };
const cameras = new Map(); // zoom and dragged positions by layout; they outlive reruns and page changes

// A probability, or the range that it lies in.
function chance(least, most) {
  if (least === 0 && most === 1) return "?";
  const [low, high] = [least, most].map((share) => (100 * share).toFixed(1));
  return low === high ? `${low}%` : `${low}–${high}%`;
}

const ruler = element("canvas").getContext("2d");

class Graph {
  constructor(canvas, on) {
    Object.assign(this, { canvas, nodes: new vis.DataSet(), edges: new vis.DataSet(), places: new Map() });
    this.network = new vis.Network(canvas, { nodes: this.nodes, edges: this.edges }, { physics: false });
    this.network.on("click", (event) => on.pick(this.picked(event)));
    this.network.on("doubleClick", (event) => event.nodes.length && this.centreOn(event.nodes[0]));
    this.network.on("zoom", () => this.rememberView());
    this.network.on("resize", () => setTimeout(() => this.aim()));
    this.network.on("dragEnd", (event) => {
      if (!event.nodes.length) return this.rememberView();
      if (!this.scene.whole) return;
      const dropped = this.network.getPositions(event.nodes);
      Object.assign(this.camera.moved, dropped);
      Object.assign(this.unsaved, dropped);
      this.place();
      this.show(this.state);
      on.move(this.unsaved);
    });
  }

  load(scene, theme) {
    const sameLayout = this.scene?.place === scene.place;
    // vis-network may draw at any call, and a card draws itself from the scene: so the old ones go first.
    this.edges.clear(); // also so that those underneath are drawn first
    if (!sameLayout) this.nodes.clear();
    Object.assign(this, { scene, theme }, sameLayout || { centre: null, unsaved: {} });
    this.camera = cameras.get(scene.place) ?? cameras.set(scene.place, { moved: {} }).get(scene.place);
    this.details = new Map(scene.edges.map((edge) => [edge.id, edge]));
    this.network.setOptions(scene.options);
    this.drawn = { nodes: new Map(), edges: new Map() };
    this.stale = true;
    if (sameLayout) return;
    const sizes = scene.nodes.map((node) => this.size(node));
    const [width, height] = ["width", "height"].map((side) => Math.max(...sizes.map((size) => size[side])));
    this.seats = seatGrid(width, height);
    this.place();
    this.aim();
  }

  // Take the dragged places from whoever keeps them, but for the drags that it has not heard of yet.
  // Returns whether any node has to move.
  follow(kept) {
    const same = (a, b) => a?.x === b?.x && a?.y === b?.y;
    for (const id in this.unsaved) if (same(this.unsaved[id], kept[id])) delete this.unsaved[id];
    const [old, moved] = [this.camera.moved, { ...kept, ...this.unsaved }];
    if (Object.keys({ ...old, ...moved }).every((id) => same(old[id], moved[id]))) return false;
    this.camera.moved = moved;
    this.place();
    this.aim();
    return true;
  }

  size(node) {
    if (node.bars) return { width: CARD.width, height: CARD.head + CARD.row * node.bars.length + 4 };
    ruler.font = `${FONT}px ${this.theme.font}`;
    return { width: (node.textWidth ??= ruler.measureText(node.label).width) + 30, height: 32 };
  }

  place() {
    const { nodes, whole } = this.scene;
    this.places = new Map(whole ? nodes.map(({ id, x, y }) => [id, this.camera.moved[id] ?? { x, y }]) : []);
    this.bends = new Map();
  }

  rememberView() {
    this.camera.view = { scale: this.network.getScale(), position: this.network.getViewPosition() };
  }

  // Go to the remembered view, or fit everything that can come into the picture.
  aim() {
    if (!this.scene || !this.canvas.clientWidth) return;
    const { nodes, whole } = this.scene;
    const boxes = whole
      ? nodes.map((node) => ({ ...this.places.get(node.id), ...this.size(node) }))
      : this.seats.map((seat) => ({ ...seat, width: this.seats[1].x - this.seats[0].x, height: this.size(nodes[0]).height }));
    const span = (axis, side) => [
      Math.min(...boxes.map((b) => b[axis] - b[side] / 2)) - 12,
      Math.max(...boxes.map((b) => b[axis] + b[side] / 2)) + 12,
    ];
    const [[left, right], [top, bottom]] = [span("x", "width"), span("y", "height")];
    const { clientWidth, clientHeight } = this.canvas;
    const scale = Math.min(clientWidth / (right - left), clientHeight / (bottom - top), clientHeight / 280);
    this.network.moveTo(this.camera.view ?? { scale, position: { x: (left + right) / 2, y: (top + bottom) / 2 } });
  }

  fit() {
    this.camera.view = null;
    this.aim();
  }

  centreOn(node) {
    if (this.scene.whole) {
      this.network.moveTo({ position: this.places.get(node), scale: Math.max(1, this.network.getScale()) });
      this.rememberView();
    } else {
      this.centre = node;
      this.places = new Map();
      this.show(this.state);
    }
    this.network.selectNodes([node]);
  }

  picked({ nodes, edges, pointer }) {
    const name = (id) => this.scene.nodes[id].title;
    if (!nodes.length) return edges.length ? { edge: ends(edges[0]).map(name) } : null;
    const node = this.scene.nodes[nodes[0]];
    const top = this.network.getPosition(node.id).y - this.size(node).height / 2;
    const row = Math.floor((pointer.canvas.y - top - CARD.head) / CARD.row);
    return { node: node.title, level: node.bars?.[row]?.[0] ?? null };
  }

  // state: { role(id), edges: Map of id to role, focus }
  show(state) {
    if (`${state.focus}` !== `${this.state?.focus}`) this.centre = null;
    this.state = state;
    if (!this.scene.whole) {
      const focus = this.centre === null ? state.focus : [this.centre];
      this.places = seatNeighbourhood(focus, [...state.edges.keys()].reverse(), this.seats, this.places);
      this.bends = new Map();
    }
    const nodes = [...this.places].map(([id, { x, y }]) => [id, [state.role(id), x, y]]);
    const edges = [...state.edges]
      .filter(([id]) => ends(id).every((end) => this.places.has(end)))
      .map(([id, role]) => [id, [role, this.bend(...ends(id))]]);
    this.sync("nodes", new Map(nodes), (id, parts) => this.node(id, ...parts));
    this.sync("edges", new Map(edges), (id, parts) => this.edge(id, ...parts));
    this.stale = false;
  }

  sync(kind, wanted, build) {
    const [items, drawn] = [this[kind], this.drawn[kind]];
    const gone = (this.stale ? items.getIds() : [...drawn.keys()]).filter((id) => !wanted.has(id));
    const changed = [...wanted].filter(([id, parts]) => `${drawn.get(id)}` !== `${parts}`);
    if (gone.length) items.remove(gone);
    if (changed.length) items.update(changed.map(([id, parts]) => build(id, parts)));
    this.drawn[kind] = wanted;
  }

  // Both directions of a link follow the same curve, so that an arc covers the skeleton under it.
  bend(from, to) {
    if (from > to) return this.bend(to, from);
    const key = `${from}>${to}`;
    if (!this.bends.has(key)) {
      const others = [...this.places].filter(([id]) => id !== from && id !== to);
      const boxes = others.map(([id, place]) => ({ ...place, ...this.size(this.scene.nodes[id]) }));
      this.bends.set(key, bendAround(this.places.get(from), this.places.get(to), boxes));
    }
    return this.bends.get(key);
  }

  paint = (colour) => this.theme[colour] ?? colour;

  node(id, role, x, y) {
    const [style, node] = [this.scene.styles.nodes[role], this.scene.nodes[id]];
    const colours = { background: this.paint(style.fill), border: this.paint(style.border) };
    const label = style.mark ? `${style.mark} ${node.label}` : node.label;
    return {
      ...node, x, y, label,
      title: node.title === node.label ? undefined : node.title,
      color: { ...colours, highlight: colours, hover: colours },
      font: { color: this.paint(style.text), size: FONT, face: this.theme.font },
      shapeProperties: { borderDashes: style.dashed ? [4, 4] : false },
      ...(node.bars && { shape: "custom", title: node.label === node.title ? undefined : node.title, ctxRenderer: (where) => this.card(id, where) }),
    };
  }

  edge(id, role, bend) {
    const [style, [from, to], details] = [this.scene.styles.edges[role], ends(id), this.details.get(id)];
    const [color, width] = [this.paint(style.colour), details?.width || style.width];
    return {
      id, width, from: Math.min(from, to), to: Math.max(from, to),
      title: details?.title ?? style.legend,
      label: style.mark || " ",
      font: { color, size: style.mark ? 26 : 0, strokeWidth: 6, strokeColor: this.theme.paper },
      color: { color, highlight: color, hover: color, opacity: style.opacity },
      dashes: style.dashes.length ? style.dashes : false,
      arrows: { [from < to ? "to" : "from"]: { enabled: style.arrow, scaleFactor: width > 6 ? 0.5 : 0.8 } },
      smooth: { enabled: bend !== 0, type: bend > 0 ? "curvedCW" : "curvedCCW", roundness: Math.abs(bend) },
    };
  }

  // A node that shows a distribution: a bar for each level now, and a line under it for what it was before.
  card(id, { ctx, x, y }) {
    const { width, height } = this.size(this.scene.nodes[id]);
    // vis-network measures a custom shape before it is first drawn, which leaves clicks missing most of it.
    Object.assign(this.network.body.nodes[id].shape, { width, height, left: x - width / 2, top: y - height / 2 });
    const drawNode = () => {
      const [node, style] = [this.scene.nodes[id], this.scene.styles.nodes[this.state.role(id)]];
      const [left, top] = [x - width / 2, y - height / 2];
      const fill = (colour, ...rectangle) => {
        ctx.fillStyle = this.paint(colour);
        ctx.fillRect(...rectangle);
      };
      const write = (text, colour, align, across, down, most) => {
        Object.assign(ctx, { fillStyle: this.paint(colour), textAlign: align, textBaseline: "middle" });
        ctx.fillText(text, left + across, top + down, most);
      };
      fill("paper", left, top, width, height);
      fill(style.fill, left, top, width, CARD.head - 2);
      ctx.font = `600 ${FONT}px ${this.theme.font}`;
      write(`${style.mark} ${node.label}`.trim(), style.text, "center", width / 2, CARD.head / 2, width - 10);
      ctx.font = `17px ${this.theme.font}`;
      node.bars.forEach(([level, before, least, most], row) => {
        const down = CARD.head + row * CARD.row;
        fill("#56B4E988", left + 4, top + down + 1, (width - 8) * least, CARD.row - 3);
        fill("#CC79A755", left + 4 + (width - 8) * least, top + down + 1, (width - 8) * (most - least), CARD.row - 3);
        if (chance(before, before) !== chance(least, most)) fill("ink", left + 4, top + down + CARD.row - 3, (width - 8) * before, 2);
        write(level.length > 18 ? `${level.slice(0, 17)}…` : level, "ink", "left", 8, down + 10, width - (least === most ? 68 : 104));
        write(chance(least, most), "ink", "right", width - 6, down + 10, least === most ? 56 : 92);
      });
      Object.assign(ctx, { strokeStyle: this.paint(style.border), lineWidth: 1.5 });
      ctx.strokeRect(left, top, width, height);
    };
    return { drawNode, nodeDimensions: { width, height } };
  }
}
