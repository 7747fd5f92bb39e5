"""The boxes, lines, marks and legend of a figure, as DOT statements with every place fixed."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import count, pairwise

import numpy as np

from mmhc_core.files.formats.xml_text import printable
from mmhc_core.views.graphviz import statement
from mmhc_core.views.palette import BLUE, EdgeStyle, NodeStyle
from mmhc_core.views.routing import along, length_of

FONT_SIZE, LEGEND_SIZE = 19, 15
LETTER, SAMPLE, LEGEND_ROW, LEGEND_WIDTH = 8.4, 40, 23, 340  # pixels, in the legend
NODE = statement(
    "node",
    {
        "shape": "box", "style": "rounded,filled", "penwidth": 1.2, "height": 0.44, "margin": "0.14,0.05",
        "fontname": "Helvetica,Arial,sans-serif", "fontsize": FONT_SIZE,
    },
)  # fmt: skip
INK = {"blue": BLUE, "ink": "#000000", "paper": "#ffffff", "#000": "#000000", "#fff": "#ffffff"}


def label(lines: Iterable[str], ending: str = "\\n") -> str:
    """Graphviz reads escapes and entities in a label."""
    return "".join(printable(line).replace("\\", "\\\\").replace("&", "&amp;") + ending for line in lines)


def _at(point: complex) -> str:
    return f"{point.real:.1f},{-point.imag:.1f}"


class Pen:
    """Nodes are numbered in the order in which they are drawn."""

    def __init__(self, greyscale: bool) -> None:
        self.greyscale, self.lines, self._numbers = greyscale, [NODE], count()

    def _colour(self, colour: str, darker: float = 1) -> str:
        """In greyscale, a line is made `darker` than its hue, so that it still prints."""
        colour = INK.get(colour, colour)
        if not self.greyscale:
            return colour
        grey = np.dot(list(bytes.fromhex(colour[1:])), (0.3, 0.59, 0.11)) / darker
        return "#" + 3 * f"{round(grey):02x}"

    def _box(self, centre: complex, width: float, height: float, **attributes: object) -> int:
        size = {"fixedsize": "shape", "width": f"{width / 72:.3f}", "height": f"{height / 72:.3f}"}
        self.lines.append(
            statement(number := next(self._numbers), {"pos": _at(centre), **size, **attributes})
        )
        return number

    def _point(self, point: complex) -> int:
        return self._box(point, 1, 1, shape="point", style="invis")

    def node(
        self, text: str, style: NodeStyle, x: float, y: float, width: float, height: float, **more: object
    ) -> None:
        colours = {"fillcolor": style.fill, "fontcolor": style.text, "color": style.border}
        more |= {name: self._colour(colour) for name, colour in colours.items()}
        more |= {"style": "rounded,filled,dashed"} if style.dashed else {}
        self._box(complex(x, y), width, height, label=text, **more)

    def edge(self, tail: int, head: int, points: np.ndarray, style: EdgeStyle) -> None:
        """The arrowhead never takes more than half of the line."""
        width, length, tip = 0.85 * style.width, length_of(points), ""
        arrow = min(9 + 1.5 * width, length / 2)
        if style.arrow:
            before = np.append(0, np.abs(np.diff(points)).cumsum()) < length - arrow
            tip, points = f"e,{_at(points[-1])} ", np.append(points[before], along(points, length - arrow))
        corners = list(map(_at, points.tolist()))
        attributes = {  # the lines of `pos` are continued, since Graphviz limits their length
            "pos": tip + " ".join([corners[0], *(f"{a} {b} {b}\\\n" for a, b in pairwise(corners))]),
            "color": self._colour(style.colour, 1.6)
            + f"{round(255 * style.opacity):02x}" * (style.opacity < 1),
            "penwidth": f"{width:.2f}",
            "style": "solid" if not style.dashes else "dashed" if style.dashes[0] > 2 else "dotted",
            "dir": "forward" if style.arrow else "none",
            "arrowsize": f"{max(arrow - 1.5 * width, 4) / 10:.2f}",
        }
        self.lines.append(statement(f"{tail} -> {head}", attributes))

    def mark(self, point: complex, style: EdgeStyle) -> None:
        colour, single = self._colour(style.colour, 1.6), len(style.mark) == 1
        look = {"fillcolor": "#ffffff", "color": colour, "fontcolor": colour, "fontsize": 12, "penwidth": 1}
        shape = {"shape": "circle", "style": "filled"} if single else {"color": "#ffffff"}
        width = 13 if single else 7.5 * len(style.mark)
        self._box(point, width, 13, label=label([style.mark]), margin=0, **look | shape)

    def legend(
        self,
        entries: Sequence[tuple[NodeStyle | EdgeStyle | None, str]],
        left: float,
        top: float,
        width: float,
    ) -> float:
        """Fill lines under `top`, and return where they end."""
        x, y = left + width, top + 8 * bool(entries)
        for sample, text in entries:
            for line in textwrap.wrap(text, int((width - SAMPLE) / LETTER)):
                indent, room = (SAMPLE if sample else 0), LETTER * len(line)
                if x + indent + room > left + width or not sample:
                    x, y = left, y + LEGEND_ROW
                self._sample(sample, complex(x, y))
                look = {"shape": "plaintext", "style": "solid", "fontsize": LEGEND_SIZE, "margin": 0}
                self._box(complex(x + indent + room / 2, y), room, 16, label=label([line], "\\l"), **look)
                x, sample = x + indent + room + 14, None
        return y + 10 * bool(entries)

    def _sample(self, style: NodeStyle | EdgeStyle | None, start: complex) -> None:
        if isinstance(style, NodeStyle):
            self.node(label([style.mark]), style, start.real + 17, start.imag, 30, 18, fontsize=11, margin=0)
        elif style:
            self.edge(self._point(start), self._point(start + 34), np.array([start, start + 34]), style)
            if style.mark:
                self.mark(start + (12 if style.arrow else 17), style)

    def frame(self, *corners: complex) -> None:
        for corner in corners:
            self._point(corner)
