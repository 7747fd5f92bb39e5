// One vis-network instance, kept for as long as the page. `show` changes only what differs.

const cameras = new Map(); // zoom and dragged positions by layout; they outlive reruns and page changes
const MOST_RESERVED = 400; // routes that are laid before they are needed

const pairOf = (id) => ends(id).sort((a, b) => a - b).join(">");

function distanceToRoute(points, point) {
  const gaps = points.slice(1).map((b, i) => {
    const a = points[i];
    const share = ((point.x - a.x) * (b.x - a.x) + (point.y - a.y) * (b.y - a.y)) / distance(a, b) ** 2 || 0;
    return distance(point, between(a, b, Math.max(0, Math.min(1, share))));
  });
  return Math.min(...gaps);
}

class Graph {
  constructor(canvas, on) {
    Object.assign(this, { canvas, nodes: new vis.DataSet(), edges: new vis.DataSet(), places: new Map(), router: new Router() });
    this.network = new vis.Network(canvas, { nodes: this.nodes, edges: this.edges }, { physics: false });
    this.network.on("click", (event) => on.pick(this.picked(event)));
    this.network.on("doubleClick", (event) => event.nodes.length && this.centreOn(event.nodes[0]));
    this.network.on("zoom", () => this.rememberView());
    this.network.on("resize", () => setTimeout(() => this.aim()));
    this.network.on("hoverNode", (event) => this.light(event.node));
    this.network.on("blurNode", () => this.light(null));
    canvas.addEventListener("pointerleave", () => this.light(null));
    this.network.on("dragEnd", (event) => {
      if (!event.nodes.length) return this.rememberView();
      const [id] = event.nodes;
      const others = [...this.boxes].filter(([other]) => other !== id).map(([, box]) => box);
      const place = freePlace({ ...this.boxes.get(id), ...this.network.getPosition(id) }, others);
      this.drawn.nodes.set(id, []);
      if (this.scene.whole) {
        this.camera.moved[id] = this.unsaved[id] = place;
        this.place();
        on.move(this.unsaved);
      }
      this.show(this.state);
    });
  }

  load(scene, theme) {
    const sameLayout = this.scene?.place === scene.place;
    // vis-network may draw at any call, and things draw themselves from the scene: so the old ones go first.
    this.edges.clear(); // also so that those underneath are drawn first
    if (!sameLayout) this.nodes.clear();
    const [brush, before] = [new Brush(theme), JSON.stringify(this.sizes)];
    Object.assign(this, { scene, theme, brush }, sameLayout || { centre: null, unsaved: {}, hovered: null });
    this.sizes = scene.nodes.map((node) => brush.size(node));
    this.camera = cameras.get(scene.place) ?? cameras.set(scene.place, { moved: {} }).get(scene.place);
    this.details = new Map(scene.edges.map((edge) => [edge.id, edge]));
    this.drawn = { nodes: new Map(), edges: new Map() };
    this.network.setOptions(scene.options);
    this.stale = true;
    if (sameLayout && before === JSON.stringify(this.sizes)) return;
    this.seats = seatGrid(...["width", "height"].map((side) => Math.max(...this.sizes.map((size) => size[side]))));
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

  // No box may hide another, whatever layout was saved. One that was dragged has the better claim to its place.
  place() {
    const [{ nodes, whole }, { moved }, taken] = [this.scene, this.camera, []];
    const order = whole ? [...nodes].sort((a, b) => (b.id in moved) - (a.id in moved)) : [];
    const places = order.map(({ id, x, y }) => {
      const place = freePlace({ x, y, ...moved[id], ...this.sizes[id] }, taken);
      taken.push({ ...place, ...this.sizes[id] });
      return [id, place];
    });
    this.stand(new Map(places));
  }

  stand(places) {
    this.places = places;
    this.boxes = new Map([...places].map(([id, { x, y }]) => [id, { x, y, ...this.sizes[id] }]));
    this.router.reset(this.boxes);
  }

  rememberView() {
    this.camera.view = { scale: this.network.getScale(), position: this.network.getViewPosition() };
  }

  // Go to the remembered view, or fit everything that can come into the picture. Names grow only on a large screen.
  aim() {
    if (!this.scene || !this.canvas.clientWidth) return;
    const boxes = this.scene.whole
      ? [...this.boxes.values(), ...[...this.router.routes.values()].flat().map((point) => ({ ...point, width: 0, height: 0 }))]
      : this.seats.map((seat) => ({ ...seat, width: this.seats[1].x - this.seats[0].x, height: this.sizes[0].height }));
    const span = (axis, side) => [
      boxes.reduce((least, b) => Math.min(least, b[axis] - b[side] / 2), Infinity) - 14,
      boxes.reduce((most, b) => Math.max(most, b[axis] + b[side] / 2), -Infinity) + 14,
    ];
    const [[left, right], [top, bottom]] = [span("x", "width"), span("y", "height")];
    const { clientWidth, clientHeight } = this.canvas;
    const scale = Math.min(clientWidth / (right - left), clientHeight / (bottom - top), Math.max(1, clientHeight / 520));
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
      this.stand(new Map());
      this.show(this.state);
    }
    this.network.selectNodes([node]);
  }

  picked({ nodes, edges, pointer }) {
    const name = (id) => this.scene.nodes[id].title;
    if (!nodes.length) return edges.length ? { edge: ends(edges[0]).map(name) } : null;
    const [node, box] = [this.scene.nodes[nodes[0]], this.boxes.get(nodes[0])];
    const row = Math.floor((pointer.canvas.y - box.y + box.height / 2 - cardTop(node)) / CARD.row);
    return { node: node.title, level: node.bars?.[row]?.[0] ?? null };
  }

  // Dim all but a node and its neighbours.
  light(node) {
    const links = [...(this.state?.edges.keys() ?? [])].map(ends).filter((pair) => pair.includes(node));
    Object.assign(this, { hovered: links.length ? node : null, lit: new Set(links.flat()) });
    this.network.body.emitter.emit("_requestRedraw");
  }

  // state: { role(id), edges: Map of id to role, focus, weights, reserved: the edges that other steps will show }
  show(state) {
    if (`${state.focus}` !== `${this.state?.focus}`) this.centre = null;
    const story = this.stale || state.reserved !== this.state?.reserved;
    this.state = state;
    if (!this.scene.whole) {
      const focus = this.centre === null ? state.focus : [this.centre];
      const places = seatNeighbourhood(focus, [...state.edges.keys()].reverse(), this.seats, this.places);
      if (places.size !== this.places.size || [...places.keys()].some((id) => !this.places.has(id))) this.stand(places);
    }
    const shown = [...state.edges].filter(([id]) => ends(id).every((end) => this.places.has(end)));
    this.route(shown.map(([id]) => id));
    const marks = [];
    const edges = shown.map(([id, role]) => {
      const [style, route] = [this.styleOf(id, role), this.router.routes.get(this.routeKey(id))];
      const points = ends(this.routeKey(id))[0] === ends(id)[0] ? route : route.toReversed();
      const spot = style.mark && marks[marks.push(this.router.spot(route, marks)) - 1];
      return [id, { role, style, points, spot }];
    });
    this.strokes = new Map(edges);
    const nodes = [...this.places].map(([id, { x, y }]) => [id, [state.role(id), x, y]]);
    this.sync("nodes", new Map(nodes), (id, [, x, y]) => this.node(id, x, y));
    this.sync("edges", new Map(edges.map(([id, { role, style }]) => [id, [role, style.tooltip]])), (id, [, title]) => {
      const [from, to] = ends(id);
      return { id, from, to, title };
    });
    for (const [id] of edges) this.adopt(this.network.body.edges[id]);
    this.stale = false;
    this.light(this.hovered);
    if (story) this.aim();
  }

  // Both directions of a link share a route, so that an arc covers the band under it, unless both are on show.
  routeKey(id) {
    const [from, to] = ends(id);
    return id[0] !== "_" && this.state.edges.has(`${to}>${from}`) ? id : pairOf(id);
  }

  route(shown) {
    const reserved = this.scene.whole ? this.state.reserved.slice(0, MOST_RESERVED) : [];
    this.router.keep(new Set([...reserved, ...shown.map((id) => this.routeKey(id))]));
  }

  // The role's style, with the link's strength and sign where the role shows them.
  styleOf(id, role) {
    const [{ styles }, details] = [this.scene, this.details.get(id)];
    const weight = styles.edges[role].weighted ? this.state.weights?.arcs[id] : null;
    const { colour, mark } = styles.signs[weight?.sign] ?? styles.edges[role];
    const width = details?.width ?? weight?.width ?? styles.edges[role].width;
    const tooltip = [weight?.trend, details?.title ?? weight?.tooltip].filter(Boolean).join(". ") || styles.edges[role].legend;
    return { ...styles.edges[role], colour, mark, width, tooltip: tooltip || undefined };
  }

  sync(kind, wanted, build) {
    const [items, drawn] = [this[kind], this.drawn[kind]];
    const gone = (this.stale ? items.getIds() : [...drawn.keys()]).filter((id) => !wanted.has(id));
    const changed = [...wanted].filter(([id, parts]) => `${drawn.get(id)}` !== `${parts}`);
    if (gone.length) items.remove(gone);
    if (changed.length) items.update(changed.map(([id, parts]) => build(id, parts)));
    this.drawn[kind] = wanted;
  }

  // vis-network keeps a node's first renderer, so that looks everything up as it draws.
  node(id, x, y) {
    const { label, title } = this.scene.nodes[id];
    const ctxRenderer = ({ ctx, x, y, state }) => {
      const box = { x, y, ...this.sizes[id] };
      // vis-network measures a custom shape before it is first drawn, which leaves clicks missing most of it.
      Object.assign(this.network.body.nodes[id].shape, this.sizes[id], { left: x - box.width / 2, top: y - box.height / 2 });
      const look = { dimmed: this.hovered !== null && !this.lit.has(id), selected: state.selected };
      const drawNode = () => this.brush.node(ctx, this.scene.nodes[id], this.scene.styles.nodes[this.state.role(id)], box, look);
      return { drawNode, nodeDimensions: this.sizes[id] };
    };
    return { id, x, y, label, shape: "custom", ctxRenderer, title: title === label ? undefined : title };
  }

  // vis-network knows only single curves. So each of its edges is drawn, and found by the pointer, along our route.
  adopt(edge) {
    const look = () => ({ dimmed: this.hovered !== null && !ends(edge.id).includes(this.hovered), selected: edge.selected });
    const held = () => [edge.from, edge.to].some((node) => distance(node, this.places.get(node.id) ?? node) > 1);
    const stroke = () => this.strokes.get(edge.id) ?? {};
    const gap = (x, y) => (stroke().points ? distanceToRoute(stroke().points, { x, y }) : Infinity);
    edge.draw = (ctx) => {
      const box = ({ id, x, y }) => ({ x, y, ...this.sizes[id] });
      const points = held() ? curve(box(edge.from), box(edge.to), CURVES[1]) : stroke().points;
      if (stroke().style) this.brush.edge(ctx, points, stroke().style, look());
    };
    edge.drawArrows = (ctx) => stroke().spot && !held() && this.brush.mark(ctx, stroke().spot, stroke().style, look());
    edge.isOverlappingWith = ({ left, top }) => gap(left, top) < 8;
    edge.edgeType.getDistanceToEdge = (...places) => gap(...places.slice(4));
  }

  // What is on show, for a figure of it.
  seen() {
    const nodes = [...this.places].map(([id, { x, y }]) => [id, this.state.role(id), x, y]);
    const bar = ([level, , least, most]) => `${level}: ${chance(least, most)}`;
    const notes = this.scene.nodes.map((node) => [...node.lines, ...(node.bars ?? []).map(bar)]);
    return { nodes, notes, edges: [...this.strokes].map(([id, { role }]) => [...ends(id), role, id[0] === "_"]) };
  }
}
