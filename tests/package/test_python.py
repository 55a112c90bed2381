"""The Python package, built into a wheel and installed outside the checkout."""

import array
import importlib
import mmap
import shutil
import sys

import numpy as np
import pytest

from support import SOURCE, blocks, run

SCENE = SOURCE / "examples/c/ledge.json"
WIDTH, HEIGHT = 60, 40
RIGHT = bytes.fromhex("292b3bff") * WIDTH * 30 + bytes.fromhex("6b6470ff") * WIDTH * 10
WRONG = RIGHT[:-4] + bytes(4)
BUFFERS = {
    "bytes": bytes,
    "bytearray": bytearray,
    "read-only view": memoryview,
    "slice": lambda pixels: memoryview(bytearray(b"x" + pixels))[1:],
    "words": lambda pixels: array.array("I", pixels),
    "rows": lambda pixels: memoryview(bytearray(pixels)).cast("B", (HEIGHT, WIDTH, 4)),
    "read-only rows": lambda pixels: memoryview(pixels).cast("I", (HEIGHT, WIDTH)),
    "reversed": lambda pixels: memoryview(bytearray(pixels[::-1]))[::-1],
}


@pytest.fixture(scope="module")
def site(build, from_scratch, tmp_path_factory):
    """A folder that pip has installed the package in."""
    folder = tmp_path_factory.mktemp("site")
    pip = (sys.executable, "-m", "pip", "install", "--no-index", "--target", folder)
    run(*pip, SOURCE / "bindings/python", TILEREF_BUILD_DIR="" if from_scratch else build)
    return folder


@pytest.fixture(scope="module")
def tileref(site):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(site)
        return importlib.import_module("tileref")


@pytest.fixture(scope="module")
def check(tileref):
    scene = tileref.Scene(SCENE)

    def check(pixels, width=WIDTH, height=HEIGHT, layout=0, stride=0, **options):
        return scene.check(tileref.Frame(width, height, pixels, layout, stride), **options)

    return check


@pytest.mark.parametrize("kind", BUFFERS)
def test_a_frame_takes_any_buffer(check, kind):
    assert check(BUFFERS[kind](RIGHT))
    assert not check(BUFFERS[kind](WRONG))


@pytest.mark.parametrize("count", [0, len(RIGHT) - 4])
def test_a_short_buffer_is_counted_in_bytes(tileref, check, count):
    with pytest.raises(tileref.Error, match=f"take {len(RIGHT)} bytes, not {count}$"):
        check(array.array("I", RIGHT[:count]))


def test_a_mapping_can_be_closed_after_its_check(check):
    with mmap.mmap(-1, len(RIGHT)) as pixels:
        pixels.write(RIGHT)
        assert check(pixels)


def test_no_older_report_outlasts_a_pass_or_an_error(tileref, check, tmp_path):
    report = tmp_path / "frame.html"
    assert not check(WRONG, report=report)
    assert report.exists()
    assert check(RIGHT, report=report)
    assert not report.exists()

    assert not check(WRONG, report=report)
    with pytest.raises(tileref.Error):
        check(RIGHT[:4], report=report)
    assert not report.exists()


def test_a_pass_leaves_another_file_alone(check, tmp_path):
    notes = tmp_path / "notes.html"
    notes.write_text("<title>PASS notes</title>")
    assert check(RIGHT, report=notes)
    assert notes.read_text() == "<title>PASS notes</title>"


# The low bits of each would pass.
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("width", 2**32 + WIDTH),
        ("height", HEIGHT - 2**32),
        ("stride", 2**64),
        ("stride", 4 * WIDTH - 2**64),
        ("layout", 2**64),
        ("contract", 2**32),
        ("region", (2**32, 0, WIDTH, HEIGHT)),
        ("region", (0, 0, WIDTH, 2**32 + HEIGHT)),
    ],
)
def test_check_refuses_a_number_that_would_wrap(tileref, check, name, value):
    with pytest.raises(tileref.Error, match=rf"^{name}: -?\d+ is out of range"):
        check(RIGHT, **{name: value})


@pytest.mark.parametrize(
    "region", [(2**32, 0, 1, 1), (0, 0, 2**62, 1), (0, 0, 2**30, 2**30), (0, 0, -1, 1)]
)
def test_render_refuses_a_region_before_it_wraps_or_takes_memory(tileref, region):
    with pytest.raises(tileref.Error, match=r"^region: "):
        tileref.Scene(SCENE).render(region)


def test_a_time_does_not_wrap(tileref):
    with pytest.raises(tileref.Error, match=r"^time: "):
        tileref.Scene(SCENE, time=2**64)


def run_pytest(site, folder, **options):
    return run(sys.executable, "-m", "pytest", "-q", cwd=folder, PYTHONPATH=site, **options)


def test_the_examples_pass(site, tmp_path):
    shutil.copytree(SOURCE / "examples", tmp_path / "examples")
    (tmp_path / "test_manual.py").write_text(blocks("docs/python.md", "python")[0])
    assert "5 passed" in run_pytest(site, tmp_path)
    assert (site / "tileref/py.typed").exists()


def test_a_failed_assertion_gives_the_cause_and_a_report_until_it_is_mended(site, tmp_path):
    test = blocks("docs/python.md", "python")[0]
    (tmp_path / "test_hero.py").write_text(test.replace("frame[8:40, 8:40]", "frame[8:40, 11:43]"))
    assert "(+3, +0) pixels off" in run_pytest(site, tmp_path, status=1, TILEREF_REPORTS="")
    (report,) = (tmp_path / "tileref-reports").iterdir()
    assert report.name == "test_hero.py-test_the_hero_is_drawn.html"
    (tmp_path / "test_hero.py").write_text(test)
    run_pytest(site, tmp_path, TILEREF_REPORTS="")
    assert not report.exists()


def test_a_dict_takes_arrays_for_sheets_grids_and_numbers(tileref):
    sheet = np.random.default_rng(1).integers(0, 256, (4, 16, 3), np.uint8)[:, ::2]
    grid = {"grid": np.array([[2, 1]]), "frames_x": np.int64(2), "origin": np.zeros(2)}
    inline = tileref.Scene({"size": (8, 4), "draws": [grid | {"base_color_texture": sheet}]})
    named = tileref.Scene(
        {"size": (8, 4), "draws": [grid | {"base_color_texture": "a.png"}]}, sheets={"a.png": sheet}
    )
    for scene in (inline, named):
        assert np.array_equal(np.asarray(scene.render())[..., :3], np.roll(sheet, 4, axis=1))
    with pytest.raises(tileref.Error, match=r"draws\[0\].rect: expected"):
        tileref.Scene({"size": (8, 4), "draws": [{"rect": [1]}]})
    with pytest.raises(tileref.Error, match="uint8"):
        inline.check(np.zeros((4, 8, 4)))


def test_an_engine_a_mask_and_regions_reach_the_check(tileref):
    scene = tileref.Scene(SCENE, engine="love")
    frame = np.array(scene.render())
    frame[0, 0] = frame[5, 7] = 0
    mask = np.zeros((HEIGHT, WIDTH), bool)
    mask[5, 7] = True
    assert not scene.check(frame, mask=mask)
    verdict = scene.check(frame, mask=mask, ignore=[(0, 0, 1, 1)])
    assert verdict.passed and verdict.details["shader"] == "float"
    with pytest.raises(tileref.Error, match="engine must be one of"):
        tileref.Scene(SCENE, engine="unity")
