"""Running the Graphviz that pygraphviz bundles.

It holds the GIL while it works, which stops every other thread and Ctrl-C. So all but small jobs go to a
process of their own, which runs this file and can be ended at any time.
"""

import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait

SMALL = 120  # statements, which take Graphviz a few hundredths of a second
LOCK = threading.Lock()  # Graphviz keeps global state

Attributes = Mapping[str, object]
Listener = Callable[[], object]


def statement(subject: object, attributes: Attributes) -> str:
    """A line of DOT. Text must already have its backslashes doubled.

    >>> statement("1 -> 2", {"label": 'say "no"'})
    '1 -> 2 [label="say \\\\"no\\\\""]'
    """
    quoted = ('{}="{}"'.format(name, str(value).replace('"', '\\"')) for name, value in attributes.items())
    return f"{subject} [{' '.join(quoted)}]"


def run(statements: Iterable[str], program: str, kind: str, waiting: Listener | None = None) -> bytes:
    """Lay a graph out and write it. `waiting` is called often meanwhile, and may raise to end the work."""
    lines = list(statements)
    source = "\n".join(["digraph {", *lines, "}"])
    if len(lines) <= SMALL and kind != "png":
        with LOCK:
            return _drawn(source, program, kind)
    command, pipe = [sys.executable, "-P", __file__, program, kind], subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as child,
        ThreadPoolExecutor(1) as pool,
    ):
        try:
            answer = pool.submit(child.communicate, source.encode())
            while wait([answer], 0.1).not_done:
                if waiting:
                    waiting()
        finally:
            child.kill()
    content, complaint = answer.result()
    if child.returncode:
        raise RuntimeError(f"Graphviz failed: {complaint.decode(errors='replace')}")
    return content


def boxes(statements: Iterable[str], program: str, waiting: Listener | None = None) -> dict[int, list[float]]:
    """The x, y, width and height of each numbered node, in points, with y downwards."""
    lines = run(statements, program, "plain", waiting).decode(errors="replace").split("\n")
    nodes = [line.split()[1:6] for line in lines if line.startswith("node ")]
    return {int(n): [72 * float(x), -72 * float(y), 72 * float(w), 72 * float(h)] for n, x, y, w, h in nodes}


def _drawn(source: str, program: str, kind: str) -> bytes:
    import pygraphviz

    graph = pygraphviz.AGraph(string=source)
    try:
        return graph.draw(format=kind, prog=program)
    finally:
        graph.close()


if __name__ == "__main__":
    sys.stdout.buffer.write(_drawn(sys.stdin.buffer.read().decode(), *sys.argv[1:]))
