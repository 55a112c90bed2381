"""Keeps a share of a run's frames, with their scenes, for test_captures.py.

They are chosen by rote, whatever their verdicts: every right frame once, and each bug three times,
dealt round the engines and their setups. Every engine also gives the frame with all features.
"""

import shutil
from itertools import cycle
from pathlib import Path

from bugs import BUGS
from judge import PASSED
from limits import may_show_unclamped_light
from model import Frame
from setups import ENGINES, SETUPS

CAPTURES = Path(__file__).resolve().parent / "captures"


def store_captures(work: Path, frames: list[Frame]) -> None:
    """Writes ENGINE/CASE.VERDICT.SETUP.png, beside CASE.json and the sheets."""
    shutil.rmtree(CAPTURES, ignore_errors=True)
    everything = next(frame for frame in frames if frame.name == "mixed-linear")
    dealt = [frame for frame in frames if not frame.bug and frame is not everything]
    dealt.sort(key=lambda frame: frame.sprites[0].filter)  # so that each engine gets both
    for bug in BUGS:
        dealt += [frame for frame in frames if frame.bug == bug][1::3][:3]
    for index, engine in enumerate(ENGINES):
        target = CAPTURES / engine
        target.mkdir(parents=True)
        setups = cycle(setup for setup in SETUPS if setup.engine == engine)
        for frame in [everything, *dealt[index :: len(ENGINES)]]:
            setup = next(each for each in setups if not may_show_unclamped_light(each, frame))
            source = work / setup.name
            for path in [*source.glob("*.png"), *source.glob(f"{frame.case.name}.*")]:
                shutil.copy(path, target)
            name = f"{frame.case.name}.{frame.bug or PASSED}.{setup.name}.png"
            shutil.copy(source / "frames" / f"{frame.name}.png", target / name)
