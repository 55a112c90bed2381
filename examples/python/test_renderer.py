"""Tests a renderer with pytest. `draw` stands for yours: return what it reads back from its GPU."""

from pathlib import Path

import pytest

import tileref
from tileref import Contract, Frame, Layout

SCENE = Path(__file__).parent.parent / "c" / "ledge.json"
SKY, LEDGE = bytes.fromhex("292b3bff"), bytes.fromhex("6b6470ff")


def draw():
    """The scene as glReadPixels gives it, with the last row first."""
    return LEDGE * 60 * 10 + SKY * 60 * 30


@pytest.fixture(scope="module")
def scene():
    return tileref.Scene(SCENE)


def test_the_frame_is_right(scene, tmp_path):
    frame = Frame(scene.width, scene.height, draw(), Layout.BOTTOM_UP)
    verdict = scene.check(frame, Contract.FLOAT, report=tmp_path / "frame.html")
    assert verdict.passed, verdict.text


def test_a_wrong_frame_is_told_its_cause(scene, tmp_path):
    frame = Frame(scene.width, scene.height, draw())  # the rows' order is left unsaid
    verdict = scene.check(frame, report=tmp_path / "frame.html")
    assert not verdict
    assert verdict.details["causes"][0]["cause"] == "flipped_vertically"
    assert (tmp_path / "frame.html").exists()


def test_tileref_draws_the_pixels_to_expect(scene):
    assert scene.render(region=(5, 29, 1, 2)).pixels == SKY + LEDGE


def test_a_missing_scene_is_an_error():
    with pytest.raises(tileref.Error, match=r"absent\.json"):
        tileref.Scene("absent.json")
