"""`mmhc learn`, `mmhc bootstrap` and `mmhc effect`."""

import argparse
import shlex
import sys
import time
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, get_args

from mmhc_core.analysis.bootstrap import OPTIONS as BOOTSTRAP_RULES
from mmhc_core.analysis.bootstrap import bootstrap
from mmhc_core.analysis.effect import effect
from mmhc_core.analysis.effect.result import Effect
from mmhc_core.data.dataset import Dataset
from mmhc_core.data.offers import Offer
from mmhc_core.data.prepare import prepare
from mmhc_core.data.read import DETECT, NoTable, ReadOptions, read_source
from mmhc_core.data.recipe import Gaps, Markers, Names, Numbers
from mmhc_core.data.spelled import parse_columns, spelled
from mmhc_core.engine.compiler import COMPILING, is_compiling, on_compiling
from mmhc_core.errors import InputError
from mmhc_core.files.export import arcs_csv, check_target, export, write_atomically
from mmhc_core.files.project import Project, open_project
from mmhc_core.files.script import Loader
from mmhc_core.files.sheets import write_csv
from mmhc_core.pipeline import learn
from mmhc_core.rules import Rule
from mmhc_core.structure.knowledge import MAX_PARENTS
from mmhc_core.structure.settings import PRESETS, RULES
from mmhc_core.work import Progress

LEARN_RULES = RULES | {"max_parents": MAX_PARENTS}
READING: dict[str, dict[str, Any]] = {
    "sheet": {"help": "the sheet of a workbook, or the table of a zip or R file"},
    "separator": {"help": "the character between cells"},
    "encoding": {"help": "such as cp1250"},
    "decimal": {"help": "the decimal mark, . or ,"},
    "skip_rows": {"help": "rows above the table", "type": int},
    "skip_footer": {"help": "rows under the table", "type": int},
    "header": {"help": "whether the first row holds names", "action": argparse.BooleanOptionalAction},
    "na_is_missing": {"help": "whether NA among words is a gap", "action": argparse.BooleanOptionalAction},
    "skip_totals": {"help": "whether rows of totals are skipped", "action": argparse.BooleanOptionalAction},
    "split": {"help": "the columns with several answers in a cell, if any", "nargs": "*", "metavar": "NAME"},
}
PREPARING: dict[str, dict[str, Any]] = {
    "numbers": {
        "help": "keep numbers as they are (the default), or cut them into bins",
        "choices": get_args(Numbers),
    },
    "bins": {"help": "cut numbers into this many bins", "type": int, "metavar": "N"},
    "gaps": {
        "help": "fill missing cells (the default), make them a level, or drop their rows",
        "choices": get_args(Gaps),
    },
    "markers": {
        "help": "read such numbers as -99 as missing (the default), or keep them",
        "choices": get_args(Markers),
    },
    "counts": {"help": "the column that says how many rows each stands for", "metavar": "NAME"},
    "names": {
        "help": "name the variables as the columns (the default), or by their labels",
        "choices": get_args(Names),
    },
    "column": {
        "help": "choices for one column, such as: Pain kind=ordered 'order=none;mild;severe'",
        "nargs": "+",
        "action": "append",
        "metavar": ("NAME", "OPTION=VALUE"),
    },
}


def say(text: str) -> None:
    print(text, file=sys.stderr)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _add_rules(group: Any, rules: Mapping[str, Rule]) -> None:
    for name, rule in rules.items():
        default = rule.none if rule.default is None else rule.default
        extra = (
            {"action": argparse.BooleanOptionalAction}
            if rule.kind is bool
            else {"metavar": "|".join(rule.choices) or "N"}
        )
        group.add_argument(_flag(name), help=f"{rule.help} Default: {default}.".replace("%", "%%"), **extra)


def _add_question(command: argparse.ArgumentParser) -> None:
    command.add_argument("exposure", metavar="EXPOSURE")
    command.add_argument("outcome", metavar="OUTCOME")
    command.add_argument(
        "--levels",
        nargs=2,
        metavar=("FROM", "TO"),
        help="default: the first and last, or one unit of a number",
    )
    command.add_argument(
        "--adjust", nargs="*", metavar="NAME", help="default: all that does not come after the exposure"
    )
    command.add_argument("--event", metavar="LEVEL", help="the outcome's level whose chance is compared")


def add_to(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(dest="command", required=True)
    for name, what, out in (
        (
            "learn",
            "learn a network and print its arcs as CSV",
            "also write this file, in the format of its suffix",
        ),
        (
            "bootstrap",
            "print each edge's strength over resamples as CSV",
            "also write a .csv, .html or .mmhc file",
        ),
        (
            "effect",
            "print by how much one variable changes another",
            "also write the figures as .csv, or a .html report or .mmhc project that holds the effect",
        ),
    ):
        command = commands.add_parser(name, help=what, description=what)
        command.add_argument("file", metavar="FILE", type=Path, help="a table, or a saved .mmhc project")
        command.add_argument("--out", metavar="PATH", type=Path, help=out)
        command.add_argument("--threads", type=int, metavar="N", help="default: the cores, up to 8")
        if name == "learn":
            command.add_argument("--what", help="for .csv: arcs, table or steps; for .html: report or replay")
        elif name == "effect":
            _add_question(command)
        else:
            _add_rules(command, {name: rule for name, rule in BOOTSTRAP_RULES.items() if name != "seed"})
            command.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
        settings = command.add_argument_group("settings")
        settings.add_argument("--preset", choices=PRESETS)
        _add_rules(settings, LEARN_RULES)
        for kind in ("require", "forbid"):
            settings.add_argument(
                _flag(kind), nargs=2, action="append", metavar=("FROM", "TO"), help=f"{kind} an arc"
            )
        settings.add_argument(
            "--tier", dest="tiers", nargs="+", action="append", metavar="NAME", help="earliest first"
        )
        preparing = command.add_argument_group("preparing the table")
        for option, how in PREPARING.items():
            preparing.add_argument(_flag(option), **how)
        reading = command.add_argument_group("reading, where detection is wrong")
        for option in asdict(DETECT):
            reading.add_argument(_flag(option), **READING[option])


class _Reporter:
    """Says every few seconds that long work is going on."""

    def __init__(self) -> None:
        self._next = time.monotonic() + 3

    def __call__(self, progress: Progress) -> None:
        if time.monotonic() > self._next and not is_compiling():
            self._next = time.monotonic() + 3
            say(f"{progress}. {progress.advice}".strip())


def _given(arguments: Mapping[str, Any], rules: Mapping[str, Rule]) -> dict[str, Any]:
    return {
        name: rule.parse(name, str(arguments[name]))
        for name, rule in rules.items()
        if arguments.get(name) is not None
    }


def _flags(offer: Offer) -> Iterator[str]:
    for option, value in offer.options.items():
        yield _flag(f"no_{option}" if value is False else option)
        yield from () if isinstance(value, bool) else value if isinstance(value, tuple) else (str(value),)
    for source, choices in offer.columns.items():
        yield from ("--column", source, *spelled(choices))


def _with_flags(offer: Offer) -> str:
    return f"{offer.sentence} ({offer.label}: {shlex.join(_flags(offer))})"


def _table(
    file: Path, reading: dict[str, Any], preparing: dict[str, Any]
) -> tuple[Dataset, dict[str, Offer]]:
    """The prepared table, and the offers about it by their sentences."""
    columns = parse_columns(preparing.pop("column", ()))
    try:
        read = read_source(file, **reading)
    except NoTable as error:
        raise InputError(" ".join([str(error), *map(_with_flags, error.offers)])) from error
    data = prepare(read.frame, columns=columns, **preparing)
    return data, {
        offer.sentence: offer for offer in (*read.offers, *(data.origin.offers if data.origin else ()))
    }


def _project(arguments: Mapping[str, Any]) -> tuple[Project, Loader]:
    def chosen(*names: str) -> dict[str, Any]:
        return {name: arguments[name] for name in names if arguments[name] is not None}

    options = _given(arguments, LEARN_RULES) | chosen("preset", "require", "forbid", "tiers")
    if arguments["file"].suffix.lower() == ".mmhc":
        resampling = BOOTSTRAP_RULES if arguments["command"] == "bootstrap" else {}
        if options.keys() - resampling.keys() or chosen(*READING, *PREPARING):
            raise InputError(
                "A saved project keeps its own settings. Leave them out, or change them in the app."
            )
        return open_project(arguments["file"]), Loader.of_project(str(arguments["file"]))
    data, offers = _table(arguments["file"], chosen(*READING), chosen(*PREPARING))
    with on_compiling(lambda: say(COMPILING)):
        run = learn(data, threads=arguments["threads"], progress=_Reporter(), **options)
    for note in run.data.notes:
        say(_with_flags(offers[note]) if note in offers else note)
    return Project(run), Loader.of_file(str(arguments["file"]), ReadOptions(**chosen(*READING)))


def _told(found: Effect) -> str:
    lines = [str(found), *(f"Caution: {caution}" for caution in found.cautions), ""]
    lines += [found.table().to_string(index=False), ""]
    if found.curve is not None:
        lines += [found.curve_table().to_string(index=False), ""]
    lines += [f"Adjusted for: {', '.join(found.adjusted_for) or 'nothing'}.", *found.notes]
    if pair := found.which_first:
        first, second = (shlex.join(["--forbid", *arc]) for arc in (pair[::-1], pair))
        lines += [
            f"Which came first, {pair[0]} or {pair[1]}? If {pair[0]} did, add {first}; if not, {second}."
        ]
    return "\n".join([*lines, ""])


def carry_out(arguments: Mapping[str, Any]) -> None:
    out, what = arguments["out"], arguments.get("what")
    if out:
        check_target(out, what)
        if arguments["command"] == "bootstrap" and out.suffix.lower() not in (".csv", ".html", ".mmhc"):
            raise InputError(f"A {out.suffix} file holds no strengths. End --out with .csv, .html or .mmhc.")
        if arguments["command"] == "effect" and out.suffix.lower() not in (".csv", ".html", ".mmhc"):
            raise InputError(f"A {out.suffix} file holds no effect. End --out with .csv, .html or .mmhc.")
        if out.exists() and arguments["file"].exists() and out.samefile(arguments["file"]):
            raise InputError(f"--out would overwrite the input, {out}. Choose another name.")
    elif what:
        raise InputError("--what chooses what --out writes. Give --out too.")
    resampling = _given(arguments, BOOTSTRAP_RULES)
    project, loader = _project(arguments)
    if arguments["command"] == "learn":
        text = arcs_csv(project.run)
        if out:
            export(project, out, what, loader=loader)
    elif arguments["command"] == "effect":
        found = effect(
            project.run, *(arguments[name] for name in ("exposure", "outcome", "levels", "adjust", "event"))
        )
        text = _told(found)
        if out and out.suffix.lower() == ".csv":
            write_atomically(out, write_csv(found.frame()).encode())
        elif out:
            export(replace(project, kept=(*project.kept, found.asked)), out, loader=loader)
    else:
        where = {name: arguments[name] for name in ("threads", "scheduler")}
        stability = bootstrap(project.run, progress=_Reporter(), **where, **resampling)
        text = write_csv(stability.edges)
        if out and out.suffix.lower() == ".csv":
            write_atomically(out, text.encode())
        elif out:
            export(replace(project, stability=stability), out, loader=loader)
    sys.stdout.buffer.write(text.encode())
