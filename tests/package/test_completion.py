"""Types into real shells, on a terminal, with the installed completion scripts."""

import os
import pty
import re
import select
import subprocess

import pytest

from support import require, run

SHELLS = {
    "bash": (["--norc"], "source {share}/bash-completion/completions/tileref"),
    "zsh": (["-f"], "fpath+={share}/zsh/site-functions; autoload compinit; compinit -uD"),
    "fish": (["--no-config"], "set fish_complete_path {share}/fish/vendor_completions.d"),
}
PRINTED = {
    "bash": "source <(tileref completion bash)",
    "zsh": "autoload compinit; compinit -uD; source <(tileref completion zsh)",
    "fish": "tileref completion fish | source",
}
# What is typed before Tab, and the line after it.
CASES = {
    "ren": "render",
    "--v": "--version",
    "render a.json --pyr": "render a.json --pyramid",
    "render --backend v": "render --backend vulkan",
    "render --backend=r": "render --backend=reference",
    "render --no-smoothing str": "render --no-smoothing street.json",
    "render --threads str": "render --threads str",
    "render --pyramid st": "render --pyramid stamps",
    "render --pyramid=st": "render --pyramid=stamps",
    "check street.json my": "check street.json my frame.png",
    "check --report=str": "check --report=street.json",
    "check --profile v": "check --profile vulkan-minimum",
    "sprites st": "sprites stamps",
    "completion f": "completion fish",
}


def completed_lines(shell, setup, folder, prefix):
    """Types each case and Tab, then puts `echo` before the line to see what it became."""
    terminal, other_end = pty.openpty()
    path = f"{prefix}/bin:{os.environ['PATH']}"
    process = subprocess.Popen(
        ["setsid", "--ctty", "--wait", shell, *SHELLS[shell][0]],
        cwd=folder,
        env={"PATH": path, "HOME": str(folder / ".home"), "TERM": "vt100"},
        stdin=other_end,
        stdout=other_end,
        stderr=other_end,
    )

    def enter(keys, mark):
        os.write(terminal, keys.encode() + b"\r")
        shown = b""
        while not (found := re.search(rb"%d<(.*)>" % mark, shown)):
            assert select.select([terminal], [], [], 120)[0], shown
            shown += os.read(terminal, 4096)
        return found[1].decode()

    try:
        enter(f"{setup}; echo 99'<'ready'>'", 99)
        for number, typed in enumerate(CASES, 10):
            line = enter(f"tileref {typed}\t\x01echo {number}'<' \x05 '>'", number)
            yield line.strip().removeprefix("tileref ").rstrip("/")
    finally:
        process.kill()
        process.wait()
        os.close(terminal)
        os.close(other_end)


@pytest.mark.parametrize("installed", [True, False])
@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes(shell, installed, prefix, tmp_path):
    require(shell)
    (tmp_path / "street.json").touch()
    (tmp_path / "my frame.png").touch()
    (tmp_path / "stamps").mkdir()
    # Without this folder, fish starts reading every manual page in the background.
    (tmp_path / ".home/.local/share/fish/generated_completions").mkdir(parents=True)
    setup = SHELLS[shell][1].format(share=prefix / "share") if installed else PRINTED[shell]
    assert list(completed_lines(shell, setup, tmp_path, prefix)) == list(CASES.values())


def test_every_command_and_option_in_the_help_is_offered(build):
    def offered(*words):
        lines = run(build / "tileref", "--complete", *words).splitlines()[1:]
        return [line.partition("\t")[0] for line in lines]

    commands = run(build / "tileref", "--help").partition("Subcommands:")[2]
    assert offered("") == re.findall(r"^  (\w+) ", commands, re.M)
    assert "render" in offered("")
    for command in offered(""):
        names = re.findall(r"^  (-\S+)", run(build / "tileref", command, "--help"), re.M)
        assert sorted(offered(command, "-")) == sorted(",".join(names).split(","))
