"""Running programs, reading the manual, and a user's CMake project."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
DEMO = SOURCE / "images/demo"
GPU_LIBRARIES = re.compile(r"epoxy|vulkan|glslang_DIR|lib(glslang|SPIRV|E?GL)")


def run(*command, cwd=None, status=0, **environment):
    """What the command prints on either stream. Keywords are added to its environment."""
    result = subprocess.run(
        command,
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert result.returncode == status, f"{command} printed:\n{result.stdout}"
    return result.stdout


def shell(script, cwd, *folders, **options):
    """Runs lines of bash, with `folders` first on its path."""
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
    return run("bash", "-e", "-o", "pipefail", "-c", script, cwd=cwd, PATH=path, **options)


def skip_or_fail_in_ci(reason):
    (pytest.fail if "CI" in os.environ else pytest.skip)(reason)


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            skip_or_fail_in_ci(f"no {program}")


def blocks(page, language, containing=""):
    """The page's code blocks in that language. There must be one."""
    found = re.findall(rf"^ *```{language}\n(.*?)^ *```", (SOURCE / page).read_text(), re.M | re.S)
    found = [block for block in found if containing in block]
    assert found, f"{page} has no {language} block with '{containing}'"
    return found


def read_cache(build):
    return dict(re.findall(r"^([\w.+-]+):\w+=(.*)$", (build / "CMakeCache.txt").read_text(), re.M))


class Project:
    """A strict project, with the compiler and flags that tileref was built with."""

    def __init__(self, folder, tileref_cache):
        self.folder = folder
        self.build = folder / "build"
        self.cache = tileref_cache
        folder.mkdir()

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def describe(self, text, language="CXX"):
        head = f"cmake_minimum_required(VERSION 3.22)\nproject(game {language})\n"
        self.write("CMakeLists.txt", head + text)

    def configure(self, *options):
        generator = f"-G{self.cache['CMAKE_GENERATOR']}"
        flags = f"{self.cache['CMAKE_CXX_FLAGS']} -Wall -Werror"
        compiler = self.cache["CMAKE_CXX_COMPILER"]
        return self.run("cmake", "-Bbuild", generator, *options, CXX=compiler, CXXFLAGS=flags)

    def compile(self, *options):
        return self.run("cmake", "--build", "build", "--parallel", str(os.cpu_count()), *options)

    def run(self, *command, **options):
        return run(*command, cwd=self.folder, **options)

    def write_game(self):
        """game.cpp, which does the main job."""
        self.write(
            "game.cpp",
            """#include <tileref/raster/rasterizer.h>
            int main(int, char** argv) {
              tileref::save_image(tileref::render(tileref::load_scene(argv[1])), argv[2]);
            }""",
        )

    def expect_game_to_draw(self, program):
        """`program`, a tileref, must find its picture of the demo right."""
        self.run("build/game", DEMO / "street.json", "street.png")
        assert self.run(program, "check", DEMO / "street.json", "street.png").startswith("PASS")


def expect_c_examples_to_pass(prefix, folder):
    """Runs the commands of docs/c-api.md against an installed tileref."""
    require("cc", "pkg-config")
    shutil.copytree(SOURCE / "examples", folder / "examples")
    (library,) = prefix.rglob("libtileref.so.0")
    places = {"PKG_CONFIG_PATH": library.parent / "pkgconfig", "LD_LIBRARY_PATH": library.parent}
    output = shell("".join(blocks("docs/c-api.md", "sh")), folder, **places)
    assert output.startswith("PASS")
