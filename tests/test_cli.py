import io
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import mmhc_core as mmhc
from mmhc_core.cli import main
from mmhc_core.examples import EXAMPLES
from mmhc_core.files.export import arcs_csv
from mmhc_core.files.sheets import write_csv

ASIA = EXAMPLES["asia"].table(rows=1000)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    ASIA.assign(constant=1).to_csv("asia.csv", index=False)
    Path("empty.csv").touch()
    Path("broken.mmhc").write_text("PK")
    return lambda line: (main(line.split()), *capsys.readouterr())


def test_learn_prints_arcs_and_keeps_notes_apart(command):
    status, out, err = command("learn asia.csv")
    assert (status, out) == (0, arcs_csv(mmhc.learn(ASIA)))
    assert "Left out constant" in err


def test_options_reach_the_run(command):
    status, out, _ = command(
        "learn asia.csv --out a.mmhc --ess 5 --max-conditioning none --refine --require asia tub "
        "--forbid smoke lung --tier smoke --tier dysp xray --max-parents 2 --threads 1"
    )
    saved = mmhc.open_project("a.mmhc").run
    assert (status, out) == (0, arcs_csv(saved))
    assert saved.settings == mmhc.Settings(ess=5, max_conditioning=None, refine=True)
    assert saved.knowledge == type(saved.knowledge)(
        [("asia", "tub")], [("smoke", "lung")], [["smoke"], ["dysp", "xray"]], 2
    )
    assert command("learn a.mmhc")[1] == out
    assert "keeps its own settings" in command("learn a.mmhc --seed 3")[2]


def test_the_table_is_prepared_as_asked(command):
    Path("t.csv").write_text("A,B,x,Freq\nu,p,1.5,90\nu,q,2.5,10\nv,p,4,10\nv,q,-99,90\n")
    assert (
        "(Use Freq as the count of each row: --counts Freq)"
        in command("learn t.csv --column x include=no")[2]
    )
    command("learn t.csv --counts Freq --markers keep --column x cuts=2;3 --column B order=q;p --out t.mmhc")
    data = mmhc.open_project("t.mmhc").run.data
    assert (data.rows, data.gaps, data.levels[1:]) == (200, 0, (("q", "p"), ("< 2", "2 to < 3", "≥ 3")))
    Path("colons.txt").write_text("a:b\n1:2\n2:1\n")
    assert "--separator :" in command("learn colons.txt")[2]


def test_out_and_what_choose_the_file(command):
    command("learn asia.csv --separator , --out a.html")
    assert "mmhc.read_table(&#39;asia.csv&#39;, separator=&#39;,&#39;)" in Path("a.html").read_text("utf-8")
    command("learn asia.csv --out a.csv --what table")
    assert pd.read_csv("a.csv").shape == ASIA.shape


def test_bootstrap_prints_strengths_and_adds_them_to_a_project(command):
    run = mmhc.learn(ASIA)
    status, out, _ = command("bootstrap asia.csv --resamples 4 --out a.csv")
    assert (status, out) == (0, write_csv(mmhc.bootstrap(run, 4).edges))
    assert Path("a.csv").read_text() == out
    mmhc.export(mmhc.Project(run, {"asia": (1, 2)}), "a.mmhc")
    out = command("bootstrap a.mmhc --resamples 3 --seed 7 --out b.mmhc")[1]
    saved = mmhc.open_project("b.mmhc")
    assert (saved.layout, saved.stability.seed) == ({"asia": (1, 2)}, 7)
    assert len(saved.stability.edges) == len(pd.read_csv(io.StringIO(out)))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("learn absent.csv", "Cannot open"),
        ("learn empty.csv", "no table"),
        ("learn broken.mmhc", "damaged"),
        ("learn asia.csv --ess -1", "must be"),
        ("learn asia.csv --require asia tuba", "Did you mean 'tub'"),
        ("learn asia.csv --out a.docx", "names no format"),
        ("learn asia.csv --out nowhere/a.csv", "does not exist"),
        ("learn asia.csv --out asia.csv", "overwrite the input"),
        ("learn asia.csv --column asia knd=number", "Did you mean 'kind'"),
        ("learn asia.csv --counts asia", "cannot count"),
        ("learn asia.csv --bins 1", "from 2 to 255"),
        ("learn asia.csv --what steps", "Give --out"),
        ("bootstrap asia.csv --resamples 0", "must be"),
        ("bootstrap asia.csv --out a.bif", "holds no strengths"),
    ],
)
def test_bad_input_gives_one_message_and_status_2(command, line, message):
    status, out, err = command(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith("mmhc: ") and message in err


def test_the_command_loads_no_library_that_it_may_not_need():
    code = "import sys, mmhc_core.cli, mmhc_core.commands; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[1], text=True)
    assert not {"streamlit", "jinja2", "pygraphviz", "pyvis", "pyagrum", "plotly"} & set(loaded.split())
