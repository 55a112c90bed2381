"""The ctypes module of examples/python, on an installed library."""

import array
import ctypes
import importlib
import mmap

import pytest

from support import SOURCE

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
def tileref(prefix):
    # Once the library is loaded, the module finds it by name.
    (library,) = prefix.rglob("libtileref.so.0")
    ctypes.CDLL(library)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(SOURCE / "examples/python")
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
