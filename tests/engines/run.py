#!/usr/bin/env python3
"""Has real engines draw right frames and planted bugs, and counts tileref's verdicts on them."""

import argparse
import os
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from art import write_sheets
from bugs import make_frames
from cases import make_cases
from judge import PASSED, is_failure, verdict
from limits import may_show_unclamped_light, write_tied_edges
from model import Frame
from playlist import write_playlist
from scenes import write_scene
from setups import ENGINES, SETUPS, Setup, play
from store import store_captures

WORK = Path(__file__).resolve().parents[2] / ".cache" / "engines"
COLUMNS = ["right frames", "pass", "without `engine`", "bugs", "fail", "right cause", "known limit"]


def draw(setup: Setup, frames: list[Frame], seed: int) -> Path:
    folder, tools = WORK / setup.name, WORK / "tools"
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "frames").mkdir(parents=True)
    tools.mkdir(exist_ok=True)
    write_sheets(folder, seed)
    write_playlist(folder, frames)
    for frame in frames:
        if not frame.bug:
            write_scene(folder, frame.case)
    play(setup, folder, tools)
    return folder


def check(tileref: str, folder: Path, frame: Frame, *options: str) -> str:
    image = folder / "frames" / f"{frame.name}.png"
    return verdict(tileref, folder / f"{frame.case.name}.json", image, *options)


def is_known_limit(tileref: str, setup: Setup, folder: Path, frame: Frame) -> bool:
    if may_show_unclamped_light(setup, frame):
        return True
    right_frame = replace(frame, bug=None)
    engine = ("--engine", setup.engine)
    if setup.driver != "softpipe" or check(tileref, folder, right_frame, *engine) == PASSED:
        return False
    mask = folder / "frames" / f"{frame.name}.mask.png"
    write_tied_edges(mask, frame)
    return check(tileref, folder, frame, *engine, "--mask", str(mask)) == (frame.bug or PASSED)


def judge_frame(tileref: str, setup: Setup, folder: Path, frame: Frame) -> Counter[str]:
    """What the frame adds to the table. It prints any verdict but the right one."""
    found = check(tileref, folder, frame, "--engine", setup.engine)
    right = found == (frame.bug or PASSED)
    if frame.bug:
        counts = {"bugs": 1, "fail": is_failure(found), "right cause": right}
    else:
        plain = check(tileref, folder, frame, "--shader", "float")
        counts = {"right frames": 1, "pass": right, "without `engine`": plain == PASSED}
    if not right:
        # No limit excuses a bug that passes.
        known = is_failure(found) and is_known_limit(tileref, setup, folder, frame)
        counts["known limit" if known else "faults"] = 1
        print(f"{setup.name} {frame.name}: {found}{' (known limit)' * known}", file=sys.stderr)
    return Counter(counts)


def print_table(results: dict[Setup, Counter[str]]) -> None:
    rows = [["engine", *COLUMNS], ["---"] * (len(COLUMNS) + 1)]
    for setup, counts in results.items():
        rows.append([setup.name, *(str(counts[column]) for column in COLUMNS)])
    for row in rows:
        print("|", " | ".join(row), "|")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tileref", help="the program")
    parser.add_argument(
        "engines", nargs="*", help=f"of {', '.join(ENGINES)}, or rows of the table; by default all"
    )
    parser.add_argument("--seed", type=int, action="append", help="may be repeated; by default 0")
    parser.add_argument("--store", action="store_true", help="replace the captures that CI checks")
    arguments = parser.parse_intermixed_args()
    for name in arguments.engines:
        if all(name not in (setup.engine, setup.name) for setup in SETUPS):
            parser.error(f"no engine or row is named {name}")
    if arguments.store and arguments.engines:
        parser.error("--store needs every engine")
    if not shutil.which(arguments.tileref):
        parser.error(f"cannot run {arguments.tileref}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    chosen = set(arguments.engines or ENGINES)
    results = {setup: Counter[str]() for setup in SETUPS if {setup.engine, setup.name} & chosen}
    for seed in arguments.seed or [0]:
        print(f"Seed {seed}", file=sys.stderr)
        frames = make_frames(make_cases(seed), seed)
        for setup, counts in results.items():
            try:
                folder = draw(setup, frames, seed)
            except (OSError, subprocess.TimeoutExpired) as error:
                print(f"{setup.name} did not run: {error}", file=sys.stderr)
                counts["faults"] += 1
                continue
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                judge = partial(judge_frame, arguments.tileref, setup, folder)
                for outcome in pool.map(judge, frames):
                    counts.update(outcome)
    print_table(results)
    if arguments.store:
        store_captures(WORK, frames)
    return int(any(counts["faults"] for counts in results.values()))


if __name__ == "__main__":
    sys.exit(main())
