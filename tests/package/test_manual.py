"""The manual's programs and commands, read from its pages."""

import json
import re
import shutil

import pytest

from support import DEMO, blocks, require, run, shell, skip_or_fail_in_ci

MAP = """<map orientation="orthogonal" width="3" height="2" tilewidth="192" tileheight="192">
  <tileset firstgid="1" name="sky" tilewidth="192" tileheight="192" tilecount="1" columns="1">
    <image source="{}" width="192" height="192"/>
  </tileset>
  <layer width="3" height="2"><data encoding="csv">1,0,1,0,1,0</data></layer>
</map>"""


def write_scene(path, *draws):
    path.write_text(json.dumps({"version": 1, "size": [9, 8], "draws": draws}))


def test_each_complete_program_runs(prefix, project):
    programs = []
    for page in ("README.md", "docs/library.md"):
        for code in blocks(page, "cpp", "int main("):
            name = f"program_{len(programs)}"
            project.write(f"{name}.cpp", code)
            programs.append((name, re.findall(r"#include <tileref/(\w+)/", code)))
    # Each links the libraries whose headers it includes, and no others.
    project.describe(
        "find_package(tileref REQUIRED COMPONENTS raster oracle)\n"
        + "".join(
            f"add_executable({name} {name}.cpp)\n"
            f"target_link_libraries({name} PRIVATE tileref::{' tileref::'.join(libraries)})\n"
            for name, libraries in programs
        )
    )
    project.configure(f"-DCMAKE_PREFIX_PATH={prefix}")
    project.compile()
    for name, _ in programs:
        run(f"./{name}", cwd=project.build)


def test_the_first_scene_is_the_same_on_a_gpu(build, tmp_path):
    if "gl: unavailable" in run(build / "tileref", "info"):
        skip_or_fail_in_ci("no OpenGL driver")
    (tmp_path / "scene.json").write_text(blocks("README.md", "json")[0])
    (tmp_path / "build").symlink_to(build)
    commands = blocks("README.md", "sh", "scene.json")[0]
    assert shell(commands, tmp_path) == commands.rpartition("# ")[2]


@pytest.fixture
def files(build, tmp_path):
    """A folder with the files that docs/command-line.md names."""
    shutil.copytree(DEMO, tmp_path, dirs_exist_ok=True)
    (tmp_path / "world.tmx").write_text(MAP.format("moon.png"))
    (tmp_path / "maps").mkdir()
    for name in ("cave", "town"):
        (tmp_path / f"maps/{name}.tmx").write_text(MAP.format("../moon.png"))
    write_scene(tmp_path / "expected.json")
    dots = [{"rect": [x, y, 1, 1], "base_color": "#640000"} for x, y in ((2, 3), (6, 5))]
    write_scene(tmp_path / "actual.json", *dots)
    run(build / "tileref", "render", "expected.json", "actual.json", ".", cwd=tmp_path)
    return tmp_path


def test_each_command_runs(build, files):
    require("parallel")
    for commands in blocks("docs/command-line.md", "sh"):
        shell(commands, files, build, PARALLEL_HOME=files)
    for picture in ("street", "corner", "pictures/cave", "pictures/town", "tiles/2/2/1"):
        assert (files / f"{picture}.png").exists()


def test_each_transcript_is_true(build, files):
    for transcript in blocks("docs/command-line.md", "console"):
        command, _, output = transcript.removeprefix("$ ").partition("\n")
        assert shell(command, files, build, status=int("differ" in output)) == output


def test_plain_cmake_builds_the_program(checkout, from_scratch):
    require("ninja")
    command = blocks("docs/building.md", "sh")[0].strip()
    if from_scratch:
        assert "tileref " in shell(
            f"{command} >log && build/tileref --version", checkout, CMAKE_GENERATOR="Ninja"
        )
    else:
        plan = shell(f"{command} -- -t commands", checkout, CMAKE_GENERATOR="Ninja")
        assert re.search(r" -O3 .* -o tileref ", plan)


def test_the_hash_picks_the_variants_that_are_drawn(build, tmp_path):
    require("cc")
    (tmp_path / "hash.c").write_text(
        f"""#include <stdio.h>
        int main(void) {{
          for (unsigned seed = 77, h, j = 0; j < 8; ++j) {{
            for (unsigned i = 0; i < 9; ++i) {{
              {blocks("docs/shader.md", "glsl")[0]}
              printf("%u ", (h >> 16) * 9 >> 16);
            }}
          }}
        }}"""
    )
    # The red of each of the sheet's nine frames is its number.
    frames = [{"rect": [x, 0, 1, 8], "base_color": f"#0{x}0000"} for x in range(9)]
    write_scene(tmp_path / "sheet.json", *frames)
    sheet = {"base_color_texture": "sheet.png", "frames_x": 9, "variants": 9, "mipmap": "none"}
    tiles = {"rect": [0, 0, 9, 8], "tiles_x": 9, "tiles_y": 8, "seed": 77}
    write_scene(tmp_path / "tiles.json", sheet | tiles)
    shell("tileref render sheet.json sheet.png; tileref render tiles.json t.rgba", tmp_path, build)
    picked = shell("cc hash.c -o hash && ./hash", tmp_path).split()
    assert list((tmp_path / "t.rgba").read_bytes()[::4]) == list(map(int, picked))


@pytest.mark.parametrize("scale", ["0", "-1", "nan", "1e7", "big"])
def test_a_bad_scale_is_told_the_range(build, scale):
    output = run(build / "tileref", "render", "a.tmx", "a.png", f"--scale={scale}", status=2)
    assert output.startswith(f"--scale: must be a number above 0, up to 1000000, not {scale}\n")
