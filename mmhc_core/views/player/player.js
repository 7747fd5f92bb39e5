// The player: a graph, its legend and, for a scene of several frames, the controls, caption and pseudocode.
//
// MMHC.mount(host, data, report) creates or updates the player in `host`. `data.scene` is the JSON from
// `scene.encode`. `report(name, value)` hears of the "step", a "pick", "moved" nodes and a wanted "chapter".
// A host that keeps dragged nodes gives them back as `data.moved`. One that sets `data.figures` hears what is on
// show when a "figure" is asked for. `data.weights` are strengths and signs; `data.opening` plays by itself.

const ICONS = {
  back: "M6 5h2v14H6zM19 5v14L9 12z",
  forward: "M16 5h2v14h-2zM5 5v14l10-7z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
};
const SPEEDS = { "0.5×": 4000, "1×": 2000, "2×": 1000, "4×": 500, "20×": 100 };
const OPENING = 1400; // ms a step
const BURST = 200; // ms between steps
const memory = { steps: new Map(), seeks: new Set(), speed: "1×", ask: false }; // outlives page changes
let players = 0;

class Player {
  constructor(host) {
    const list = `mmhc-names-${players++}`;
    const ui = (this.ui = {
      canvas: box("canvas"),
      legend: box("legend"),
      code: element("ol", { className: "mmhc-code", "aria-label": "Pseudocode" }),
      caption: element("div", { className: "mmhc-caption", "aria-live": "polite", "data-testid": "step-caption" }),
      names: element("datalist", { id: list }),
      search: element("input", { list, placeholder: "Find a variable", "aria-label": "Find a variable" }),
      chapter: element("select", { "aria-label": "Target", title: "Target" }),
      play: button(icon(ICONS.play), "Play", () => this.play(!this.timer)),
      scrubber: element("input", { type: "range", min: 0, "aria-label": "Step" }),
      phases: box("phases"),
      count: box("count"),
      speed: element("select", { "aria-label": "Speed", title: "Speed" }),
      ask: element("input", { type: "checkbox", checked: memory.ask }),
    });
    ui.figure = button("Figure", "Download as a figure", () => this.figure());
    ui.asking = element("label", {}, ui.ask, "Ask the class");
    ui.controls = box(
      "controls",
      button(icon(ICONS.back), "Step back", () => this.seek(this.step - 1)),
      ui.play,
      button(icon(ICONS.forward), "Step forward", () => this.forward(true)),
      box("track", ui.scrubber, ui.phases),
      ui.count,
      ui.speed,
      ui.asking,
    );
    const tools = box(
      "tools",
      ui.chapter,
      ui.search,
      ui.names,
      button("Fit", "Fit the graph", () => this.graph.fit()),
      ui.figure,
      button("Projector", "Full screen", () => this.project()),
    );
    this.root = element("div", { className: "mmhc", tabIndex: 0, "aria-label": "Network" });
    this.root.append(box("picture", tools, ui.canvas, ui.legend), ui.code, ui.controls);
    host.append(this.root);
    this.graph = new Graph(ui.canvas, { pick: (pick) => this.pick(pick), move: (moved) => this.report("moved", moved) });
    setOptions(ui.speed, Object.keys(SPEEDS), memory.speed);
    this.listen();
  }

  listen() {
    const { ui, root } = this;
    ui.canvas.addEventListener("pointerdown", () => root.focus({ preventScroll: true }));
    ui.scrubber.oninput = () => this.seek(Number(ui.scrubber.value));
    ui.chapter.onchange = () => this.choose(ui.chapter.value);
    ui.search.onchange = () => this.find(ui.search.value);
    ui.speed.onchange = () => {
      memory.speed = ui.speed.value;
      this.play(Boolean(this.timer));
    };
    ui.ask.onchange = () => {
      memory.ask = ui.ask.checked;
      this.seek(this.step);
    };
    root.onkeydown = (event) => {
      if (event.target.closest("dialog")) return;
      const action = {
        ArrowRight: () => this.forward(true),
        ArrowLeft: () => this.seek(this.step - 1),
        Home: () => this.seek(0),
        End: () => this.seek(Infinity),
        " ": () => this.play(!this.timer),
      }[event.key];
      const taken = event.target.matches(event.key === " " ? "input, select, button" : "select, [list]");
      if (!action || taken || !this.plays) return;
      event.preventDefault();
      action();
    };
  }

  get plays() {
    return this.chapter.code.length > 0 || this.chapter.frames.length > 1;
  }

  readTheme() {
    const style = getComputedStyle(this.root);
    const dark = Number(style.color.match(/\d+/)[0]) > 128;
    return { blue: dark ? "#56B4E9" : "#0072B2", ink: style.color, paper: style.backgroundColor, font: style.fontFamily };
  }

  update(data, report) {
    const theme = this.readTheme();
    const fresh = data.scene !== this.data?.scene;
    const [overlay, restyled] = [JSON.stringify([data.overlay, data.weights]), JSON.stringify(theme) !== JSON.stringify(this.graph.theme)];
    Object.assign(this, { data, report });
    this.root.style.setProperty("--mmhc-height", data.height ?? null);
    this.ui.figure.hidden = !data.figures;
    this.root.classList.toggle("mmhc-opening", Boolean(data.opening));
    if (fresh) {
      this.scene = JSON.parse(data.scene);
      if (this.scene.place !== this.graph.scene?.place) {
        this.ui.names.replaceChildren(...this.scene.nodes.map((node) => new Option(node.title)));
      }
    }
    if (fresh || restyled) this.graph.load(this.scene, theme);
    const moved = data.moved && this.graph.follow(data.moved);
    if (fresh) this.open(this.scene.chapters[0]);
    if (data.seek && !memory.seeks.has(data.seek.id)) {
      memory.seeks.add(data.seek.id);
      this.seek(data.seek.step);
    } else if (!fresh && (moved || restyled || overlay !== this.overlay)) this.draw();
    if (!fresh && (restyled || overlay !== this.overlay)) this.drawLegend();
    this.overlay = overlay;
    this.address();
  }

  open(chapter) {
    const { ui, scene, data } = this;
    this.chapter = chapter;
    this.key = `${data.story}/${chapter.title}`;
    this.root.classList.toggle("mmhc-plays", this.plays);
    const titles = data.chapters ?? scene.chapters.map((each) => each.title);
    setOptions(ui.chapter, titles, chapter.title);
    ui.chapter.hidden = titles.length < 2;
    if (this.plays) ui.controls.before(ui.caption);
    ui.code.replaceChildren(...chapter.code.map((line) => codeLine(line, scene.sources, this.root)));
    ui.scrubber.max = chapter.frames.length - 1;
    ui.phases.replaceChildren();
    chapter.frames.forEach(({ phase }, step) => {
      if (phase && phase !== chapter.frames[step - 1]?.phase) {
        ui.phases.append(button(phase, `Go to ${phase}`, () => this.seek(step)));
      }
      const mark = ui.phases.lastChild;
      if (mark) mark.style.flexGrow = Number(mark.style.flexGrow) + 1;
    });
    const lasting = [chapter.under, ...chapter.frames.map((frame) => frame.edges ?? {})];
    this.reserved = [...new Set(lasting.flatMap(Object.keys).map(pairOf))];
    this.drawLegend();
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const starts = data.opening && !still && !memory.steps.has(this.key);
    this.seek(data.opening && !starts ? Infinity : (memory.steps.get(this.key) ?? 0));
    if (starts) this.play(true);
  }

  choose(title) {
    const chapter = this.scene.chapters.find((each) => each.title === title);
    if (chapter) this.open(chapter);
    else this.report("chapter", title);
  }

  pick(pick) {
    if (this.question?.options.includes(pick?.node)) return this.answer(pick.node);
    if (this.question) return;
    const titles = [...this.ui.chapter.options].map((option) => option.value);
    if (this.plays && titles.length > 1 && this.chapter.frames[0].nodes) {
      if (titles.includes(pick?.node) && pick.node !== this.chapter.title) this.choose(pick.node);
    } else if (pick) this.report("pick", pick);
  }

  // Show a variable. In a story, also go to the next step that changes it.
  find(text) {
    const wanted = text.trim().toLowerCase();
    const node =
      this.scene.nodes.find((each) => each.title === text) ??
      this.scene.nodes.find((each) => each.title.toLowerCase().includes(wanted));
    this.ui.search.setCustomValidity(node ? "" : "No variable has that name.");
    if (!node || !wanted) return this.ui.search.reportValidity();
    const touches = (frame) =>
      node.id in (frame.flash_nodes ?? {}) ||
      Object.keys({ ...frame.flash_edges, ...(frame.everyone ? {} : frame.edges) }).some((id) => ends(id).includes(node.id));
    const steps = this.chapter.frames.flatMap((frame, step) => (touches(frame) ? [step] : []));
    if (this.plays && steps.length) this.seek(steps.find((step) => step > this.step) ?? steps[0]);
    if (this.plays && this.scene.whole) this.graph.network.selectNodes([node.id]);
    else this.graph.centreOn(node.id);
    this.ui.search.value = "";
  }

  figure() {
    if (document.fullscreenElement) document.exitFullscreen();
    this.play(false);
    this.report("figure", this.graph.seen());
  }

  project() {
    if (document.fullscreenElement) document.exitFullscreen();
    else (this.root.closest(".st-key-stage") ?? this.root).requestFullscreen();
    this.root.focus({ preventScroll: true }); // or Space would press this button again
  }

  play(on) {
    clearInterval(this.timer);
    this.timer = null;
    if (on && this.step === this.chapter.frames.length - 1) this.go(0);
    if (on) this.timer = setInterval(() => this.forward(false), this.data.opening ? OPENING : SPEEDS[memory.speed]);
    this.ui.play.replaceChildren(icon(on ? ICONS.pause : ICONS.play));
    this.ui.play.title = this.ui.play.ariaLabel = on ? "Pause" : "Play";
  }

  forward(byHand) {
    const next = this.chapter.frames[this.step + 1];
    const question = memory.ask && next?.question;
    if (byHand || question || !this.chapter.frames[this.step + 2] || !this.root.isConnected) this.play(false);
    if (!question) return next && this.go(this.step + 1);
    this.question = question;
    const choices = question.options.map((option) => button(option, option, () => this.answer(option)));
    this.ui.caption.replaceChildren(`${question.text} `, ...choices);
  }

  answer(option) {
    const right = this.question.answers.includes(option);
    this.go(this.step + 1);
    this.ui.caption.prepend(element("strong", {}, right ? "Right! " : `Not ${option}. `));
    this.root.focus({ preventScroll: true });
  }

  seek(step) {
    this.play(false);
    this.go(step);
  }

  go(step) {
    const { ui, chapter } = this;
    this.step = Math.max(0, Math.min(step, chapter.frames.length - 1));
    this.question = null;
    this.draw();
    if (!this.plays) return;
    const frame = chapter.frames[this.step];
    memory.steps.set(this.key, this.step);
    ui.caption.textContent = frame.caption;
    ui.scrubber.value = this.step;
    ui.count.textContent = `${this.step + 1} / ${chapter.frames.length}`;
    [...ui.code.children].forEach((line, i) => line.classList.toggle("mmhc-lit", i === frame.line));
    [...ui.phases.children].forEach((mark) => mark.classList.toggle("mmhc-lit", mark.textContent === frame.phase));
    // The panels follow at once, but wait out a burst of steps, which they would only slow down.
    clearTimeout(this.pending);
    const inBurst = Date.now() - (this.stepped ?? 0) < BURST;
    this.stepped = Date.now();
    this.pending = setTimeout(() => this.tell(), inBurst ? BURST : 20);
  }

  tell() {
    if (!this.root.isConnected || this.data.opening) return;
    this.report("step", { story: this.key, step: this.step, ask: memory.ask });
    this.address();
  }

  // Keep the step in the URL without adding to the browser's history.
  address() {
    const url = new URL(location.href);
    if (!this.plays || this.data.opening || !url.searchParams.has("dataset") || url.searchParams.get("step") === `${this.step + 1}`) return;
    url.searchParams.set("step", this.step + 1);
    history.replaceState(history.state, "", url);
  }

  draw() {
    const { frames, under } = this.chapter;
    const edges = new Map(Object.entries(under).map(([id, role]) => [`_${id}`, role]));
    let [everyone, nodes, focus] = ["plain", {}, []];
    const apply = (roles) => {
      for (const id in roles) roles[id] ? edges.set(id, roles[id]) : edges.delete(id);
    };
    for (const frame of frames.slice(0, this.step + 1)) {
      if (frame.everyone) [everyone, nodes] = [frame.everyone, {}];
      if (frame.focus.length) focus = frame.focus;
      Object.assign(nodes, frame.nodes);
      apply(frame.edges);
    }
    const overlay = this.data.overlay?.step === this.step ? this.data.overlay : {};
    for (const flash of [frames[this.step], overlay]) {
      Object.assign(nodes, flash.flash_nodes);
      apply(flash.flash_edges);
    }
    if (overlay.focus?.length) focus = overlay.focus;
    this.graph.show({ role: (id) => nodes[id] ?? everyone, edges, focus, weights: this.weights, reserved: this.reserved });
  }

  get weights() {
    return this.data.weights ?? this.scene.weights;
  }

  drawLegend() {
    const { chapter, scene, graph } = this;
    const frames = [...chapter.frames, this.data.overlay ?? {}];
    const used = (...parts) => new Set(frames.flatMap((f) => parts.flatMap((part) => Object.values(f[part] ?? {}))));
    const nodes = new Set([...used("nodes", "flash_nodes"), ...chapter.frames.map((frame) => frame.everyone)]);
    const edges = new Set([...used("edges", "flash_edges"), ...Object.values(chapter.under)]);
    const entries = (styles, roles, sample) =>
      Object.entries(styles)
        .filter(([role, style]) => roles.has(role) && style.legend)
        .filter(([, style], i, all) => all.findIndex(([, other]) => other.legend === style.legend) === i)
        .map(([, style]) => element("span", {}, sample(style), style.legend));
    const chip = (style) => {
      const made = element("i", {}, style.mark);
      made.style.cssText = `background:${graph.brush.paint(style.fill)};color:${graph.brush.paint(style.text)};
        border:1px ${style.dashed ? "dashed" : "solid"} ${graph.brush.paint(style.border)}`;
      return made;
    };
    const stroke = (style) => {
      const [colour, width] = [graph.brush.paint(style.colour), Math.min(style.width, 5)];
      const line = { d: "M0 6H22", stroke: colour, "stroke-width": width, "stroke-dasharray": style.dashes.map((d) => d / 2) };
      const head = { d: style.arrow ? "M20 1l8 5-8 5z" : "", fill: colour };
      const ring = { cx: 11, cy: 6, r: 5.5, fill: graph.theme.paper, stroke: colour };
      const sign = { x: 11, y: 9.3, fill: colour, "font-size": 9.5, "font-weight": 700, "text-anchor": "middle" };
      const mark = style.mark ? [drawing("circle", ring), drawing("text", sign, style.mark)] : [];
      return drawing("svg", { viewBox: "0 0 28 12", opacity: style.opacity }, drawing("path", line), drawing("path", head), ...mark);
    };
    const weighted = frames.flatMap((frame) => Object.entries(frame.edges ?? {})).filter(([, role]) => scene.styles.edges[role]?.weighted);
    const weights = weighted.map(([id]) => this.weights?.arcs[id]).filter(Boolean);
    const wedge = drawing("svg", { viewBox: "0 0 28 12" }, drawing("path", { d: "M0 5.6L26 3v6L0 6.4z", fill: "currentColor" }));
    const part = `Part of ${scene.nodes.length.toLocaleString("en")} variables: double-click one to centre on it`;
    this.ui.legend.replaceChildren(
      ...entries(scene.styles.nodes, nodes, chip),
      ...entries(scene.styles.edges, edges, stroke),
      ...entries(scene.styles.signs, new Set(weights.map((weight) => `${weight.sign}`)), stroke),
      weights.length > 1 ? element("span", {}, wedge, this.weights.legend) : "",
      scene.whole ? "" : element("em", {}, part),
    );
  }
}

globalThis.MMHC = {
  mount(host, data, report = () => {}) {
    host.player ??= new Player(host);
    host.player.update(data, report);
  },
};
globalThis.dispatchEvent(new Event("mmhc-ready"));
