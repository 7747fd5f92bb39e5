// Drawing nodes and edges on vis-network's canvas. A box is the same size in every role, so its routes hold.

const FONT = 18;
const NODE = { height: 32, padding: 30 };
const CARD = { width: 210, row: 22, head: 30 };
const DIMMED = 0.18; // what is left of things that are not near the node under the pointer

const ruler = element("canvas").getContext("2d");

// A probability, or the range that it lies in.
function chance(least, most) {
  if (least === 0 && most === 1) return "?";
  const [low, high] = [least, most].map((share) => (100 * share).toFixed(1));
  return low === high ? `${low}%` : `${low}–${high}%`;
}

const cardTop = (node) => CARD.head + CARD.row * node.lines.length;

class Brush {
  constructor(theme) {
    this.theme = theme;
  }

  paint = (colour) => this.theme[colour] ?? colour;

  size(node) {
    if (node.bars) return { width: CARD.width, height: cardTop(node) + CARD.row * node.bars.length + 4 };
    ruler.font = `${FONT}px ${this.theme.font}`;
    return { width: Math.ceil(ruler.measureText(node.label).width) + NODE.padding, height: NODE.height };
  }

  write(ctx, text, colour, font, align, x, y, most) {
    Object.assign(ctx, { fillStyle: this.paint(colour), font: `${font} ${this.theme.font}`, textAlign: align, textBaseline: "middle" });
    ctx.fillText(text, x, y, most);
  }

  node(ctx, node, style, { x, y, width, height }, { dimmed, selected }) {
    const [left, top] = [x - width / 2, y - height / 2];
    const outline = new Path2D();
    outline.roundRect(left, top, width, height, 7);
    ctx.save();
    ctx.globalAlpha = dimmed ? 2 * DIMMED : 1;
    ctx.fillStyle = this.paint(node.bars ? "paper" : style.fill);
    ctx.fill(outline);
    if (node.bars) this.card(ctx, node, style, left, top, width);
    else {
      this.write(ctx, style.mark, style.text, "13px", "center", left + 12, y + 1, 14);
      this.write(ctx, node.label, style.text, `${FONT}px`, "center", x + (style.mark ? 8 : 0), y + 1, width - NODE.padding);
    }
    Object.assign(ctx, { strokeStyle: this.paint(style.border), lineWidth: selected ? 3 : 1.2 });
    ctx.setLineDash(style.dashed ? [4, 4] : []);
    ctx.stroke(outline);
    ctx.restore();
  }

  // A distribution: a bar for each level now, and a line under it for what it was before.
  card(ctx, node, style, left, top, width) {
    const fill = (colour, ...rectangle) => {
      ctx.fillStyle = this.paint(colour);
      ctx.beginPath();
      ctx.roundRect(...rectangle);
      ctx.fill();
    };
    const [middle, room] = [left + width / 2, width - 8];
    fill(style.fill, left, top, width, CARD.head - 2, [7, 7, 0, 0]);
    this.write(ctx, `${style.mark} ${node.label}`.trim(), style.text, `600 ${FONT}px`, "center", middle, top + CARD.head / 2, room);
    node.lines.forEach((line, row) => this.write(ctx, line, "ink", "16px", "center", middle, top + CARD.head + row * CARD.row + 10, room));
    node.bars.forEach(([level, before, least, most], row) => {
      const y = top + cardTop(node) + row * CARD.row;
      fill("#56B4E988", left + 4, y + 1, room * least, CARD.row - 3);
      fill("#CC79A755", left + 4 + room * least, y + 1, room * (most - least), CARD.row - 3);
      if (chance(before, before) !== chance(least, most)) fill("ink", left + 4, y + CARD.row - 3, room * before, 2);
      const short = level.length > 18 ? `${level.slice(0, 17)}…` : level;
      this.write(ctx, short, "ink", "17px", "left", left + 8, y + 10, width - (least === most ? 68 : 104));
      this.write(ctx, chance(least, most), "ink", "17px", "right", left + width - 6, y + 10, least === most ? 56 : 92);
    });
  }

  // The head grows slowly with the line, and never takes more than half of it.
  edge(ctx, points, style, { dimmed, selected }) {
    const hairline = Math.min((0.9 * devicePixelRatio) / ctx.getTransform().a, 1.8);
    const [length, width] = [lengthOf(points), Math.max(style.width, hairline) + (selected ? 1.5 : 0)];
    const head = style.arrow ? Math.min(8 + 1.2 * width, length / 2) : 0;
    const neck = pointAlong(points, length - head);
    ctx.save();
    ctx.globalAlpha = style.opacity * (dimmed ? DIMMED : 1);
    Object.assign(ctx, { strokeStyle: this.paint(style.colour), fillStyle: this.paint(style.colour), lineWidth: width, lineJoin: "round" });
    ctx.setLineDash(style.dashes);
    ctx.beginPath();
    for (const { x, y } of [...points.slice(0, neck.next), neck]) ctx.lineTo(x, y);
    ctx.stroke();
    if (head) {
      const tip = points.at(-1);
      const wing = (3 + 0.75 * width) / distance(neck, tip);
      ctx.beginPath();
      ctx.moveTo(tip.x, tip.y);
      for (const side of [wing, -wing]) ctx.lineTo(neck.x + (neck.y - tip.y) * side, neck.y + (tip.x - neck.x) * side);
      ctx.fill();
    }
    ctx.restore();
  }

  mark(ctx, { x, y }, style, { dimmed }) {
    ctx.save();
    ctx.globalAlpha = dimmed ? DIMMED : 1;
    Object.assign(ctx, { fillStyle: this.theme.paper, strokeStyle: this.paint(style.colour), lineWidth: 1.2 });
    ctx.beginPath();
    ctx.arc(x, y, style.weighted ? 6 : 7.5, 0, 2 * Math.PI);
    ctx.fill();
    ctx.stroke();
    ctx.fillStyle = ctx.strokeStyle;
    if ("+−".includes(style.mark)) ctx.fillRect(x - 3.5, y - 0.9, 7, 1.8); // as glyphs these are too faint
    else this.write(ctx, style.mark, style.colour, "bold 12px", "center", x, y + 0.7, 11);
    if (style.mark === "+") ctx.fillRect(x - 0.9, y - 3.5, 1.8, 7);
    ctx.restore();
  }
}
