import sys
from unittest import mock

import pytest
from matplotlib.figure import Figure

from tests.command import refusal, run


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("line", "name", "start"),
    [
        ("10 8 --json", "a.PNG", b"\x89PNG"),
        ("12 3 2:capital", "a.svg", b"<?xml"),
        ("12 3 2 --distribution", "a.pdf", b"%PDF"),
        ("table 8 8", "a.pdf", b"%PDF"),
        ("compare 6v6", "a.svg", b"<?xml"),
    ],
)
def test_a_plot_is_written_beside_the_usual_output(line, name, start, tmp_path):
    assert run(line, "--plot", name) == run(line)
    assert [file.name for file in tmp_path.iterdir()] == [name]
    assert (tmp_path / name).read_bytes().startswith(start)


def test_the_same_command_draws_the_same_file(tmp_path):
    run("3 2 --plot a.svg")
    run("3 2 --plot b.svg")
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()


def test_a_table_too_large_to_print_can_still_be_drawn(tmp_path):
    assert "--plot" in refusal("table 400 400")
    assert "too large to print" in run("table 400 400 --plot a.png").out
    assert (tmp_path / "a.png").exists()


def test_a_policy_file_with_an_awkward_name(tmp_path):
    name = "_$^$\N{CJK UNIFIED IDEOGRAPH-65E5}.txt"
    (tmp_path / name).write_text("2 2 2 2 2 2\n" * 6)
    result = run("compare 4v4 --plot a.png --policy", name)
    assert (result.status, result.err) == (0, "")


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.jpg", ".png, .svg or .pdf"), ("no/a.png", "no folder 'no'"), ("d.png", "is a folder")],
)
def test_a_bad_file_is_refused_before_any_work(name, message, tmp_path):
    (tmp_path / "d.png").mkdir()
    assert message in refusal("1 1 --plot", name)  # the battle itself would be refused too


def test_without_matplotlib_there_is_a_one_line_hint(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    hint = 'Error: Pictures need matplotlib (the extra "plot"): pip install matplotlib\n'
    assert refusal("10 8 --plot a.png") == hint


def test_a_failed_write_spares_the_old_file(tmp_path):
    def fail_halfway(_figure, file, **_):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    (tmp_path / "a.png").write_bytes(b"old")
    with mock.patch.object(Figure, "savefig", fail_halfway):
        assert "No space left" in refusal("10 8 --plot a.png")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
