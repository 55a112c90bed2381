"""Checks frames that real engines drew, which `run.py --store` keeps. TILEREF is the program."""

import json
import os
import shutil
from pathlib import Path

import pytest
from bugs import BUGS
from cases import make_cases
from judge import PASSED, is_failure, verdict
from setups import ENGINES
from store import CAPTURES

IMAGES = sorted(CAPTURES.glob("*/*.*.*.png"))


def check(image: Path, *options: str) -> str:
    scene = image.with_name(image.name.split(".")[0] + ".json")
    return verdict(os.environ["TILEREF"], scene, image, *options)


def with_every_feature(folder: Path) -> Path:
    (image,) = folder.glob(f"mixed-linear.{PASSED}.*.png")
    return image


@pytest.mark.parametrize("image", IMAGES, ids=lambda image: image.stem)
def test_a_capture_gets_the_verdict_in_its_name(image):
    assert check(image, "--engine", image.parent.name) == image.name.split(".")[1]


def test_every_engine_case_and_bug_has_a_capture():
    names = [image.name.split(".") for image in IMAGES]
    assert {image.parent.name for image in IMAGES} == set(ENGINES)
    assert {name[0] for name in names if name[1] == PASSED} == {case.name for case in make_cases(0)}
    assert {name[1] for name in names} == {PASSED, *BUGS}


@pytest.mark.parametrize(
    ("engine", "other"),
    [("sdl2", "pixi"), ("sfml", "pixi"), ("love", "pixi"), ("pixi", "love"), ("phaser", "pixi")],
)
def test_a_frame_fails_as_that_of_an_engine_which_samples_otherwise(engine, other):
    assert is_failure(check(with_every_feature(CAPTURES / engine), "--engine", other))


@pytest.mark.parametrize("engine", ENGINES)
def test_the_scene_may_name_its_engine_and_must_ignore_the_hud(engine, tmp_path):
    folder = shutil.copytree(CAPTURES / engine, tmp_path / engine)
    file = folder / "mixed-linear.json"
    scene = {**json.loads(file.read_text()), "engine": engine}
    file.write_text(json.dumps(scene))
    assert check(with_every_feature(folder)) == PASSED

    hud = scene["draws"].pop()["rect"]
    file.write_text(json.dumps(scene))
    assert is_failure(check(with_every_feature(folder)))
    assert check(with_every_feature(folder), "--ignore", ",".join(map(str, hud))) == PASSED
