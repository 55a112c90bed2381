"""Projects that use an installed tileref."""

import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

from support import DEMO, GPU_LIBRARIES, SOURCE, blocks, read_cache, require, run


def includes_of(path):
    """Each include's opening mark and name."""
    return re.findall(r'^\s*#\s*include ([<"])(.*?)[>"]', path.read_text(), re.M)


def test_the_documented_project_draws_a_scene_and_gets_nothing_else(prefix, project):
    project.describe(blocks("docs/installing.md", "cmake", "find_package")[0])
    project.write_game()
    project.configure(f"-DCMAKE_PREFIX_PATH={prefix}")
    commands = project.compile("--verbose").replace("-Wall -Werror", "")
    project.expect_game_to_draw(prefix / "bin/tileref")
    assert "libtileref_raster.a" in commands
    assert not GPU_LIBRARIES.search(commands)
    assert not re.search(r" -W[^l]|-ffp-contract|HWY_|gtest|benchmark", commands)
    assert not [name for name in read_cache(project.build) if GPU_LIBRARIES.search(name)]


def test_public_headers_include_no_private_library(build, prefix):
    headers = [str(header) for header in (prefix / "include").rglob("*.h")]
    compiler = read_cache(build)["CMAKE_CXX_COMPILER"]
    includes = [word for header in headers for word in ("-include", header)]
    used = run(compiler, "-std=c++20", "-M", f"-I{prefix}/include", *includes, "-xc++", "-")
    assert "rasterizer.h" in used
    assert "/glm/" in used
    assert not re.findall(r"/(?:hwy|tbb|oneapi|fmt|nlohmann|epoxy|vulkan)/\S+", used)


def test_each_public_header_compiles_alone(build, prefix):
    compiler = read_cache(build)["CMAKE_CXX_COMPILER"]
    headers = list((prefix / "include").rglob("*.h"))
    assert headers
    assert not [path for path in headers if "/detail/" in f"{path}{includes_of(path)}"]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        command = (compiler, "-std=c++20", "-fsyntax-only", f"-I{prefix}/include", "-xc++")
        list(pool.map(lambda header: run(*command, header), headers))


def test_examples_include_only_installed_headers_and_their_own(prefix):
    sources = [path for path in SOURCE.glob("examples/*/*") if path.suffix in (".c", ".cpp", ".h")]
    assert sources
    for source in sources:
        for mark, name in includes_of(source):
            if name.startswith("tileref/"):
                assert (prefix / "include" / name).exists(), source
            elif mark == '"':
                assert source.parent / name in source.parent.iterdir(), source
            else:
                assert not (SOURCE / name).exists(), source


def test_without_the_renderer_only_tilemap_is_built_and_installed(build, from_scratch, tmp_path):
    require("ninja")
    absent = (f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in ("TBB", "hwy", "CLI11"))
    options = ("-GNinja", "-DTILEREF_RENDERER=OFF", *absent)
    run("cmake", SOURCE, *options, cwd=tmp_path, CXX=read_cache(build)["CMAKE_CXX_COMPILER"])
    plan = run("ninja", "-t", "commands", "all", cwd=tmp_path)
    assert set(re.findall(r"CMakeFiles/(\w+)\.dir", plan)) == {"tileref_base", "tileref_tilemap"}

    if from_scratch:
        run("ninja", cwd=tmp_path)
    else:
        for layer in ("base", "tilemap"):
            shutil.copy(build / layer / f"libtileref_{layer}.a", tmp_path / layer)
    installed = tmp_path / "installed"
    run("cmake", "--install", tmp_path, "--prefix", installed)
    libraries = sorted(path.name for path in installed.rglob("lib*.*"))
    assert libraries == ["libtileref_base.a", "libtileref_tilemap.a"]
    assert sorted(path.name for path in installed.glob("include/tileref/*")) == ["base", "tilemap"]
    assert list(installed.rglob("tileref-config.cmake"))


def test_tilemap_and_sprites_need_no_tbb_or_highway(prefix, project):
    project.describe(
        """find_package(tileref QUIET COMPONENTS raster)
        message(STATUS "raster found: ${tileref_FOUND}. ${tileref_NOT_FOUND_MESSAGE}")
        find_package(tileref 0.1 REQUIRED)
        tileref_add_sprites(art art NAMESPACE game)
        add_executable(level level.cpp)
        target_link_libraries(level PRIVATE tileref::tilemap)
        add_executable(game game.cpp)
        target_link_libraries(game PRIVATE art)
        """
    )
    project.write(
        "level.cpp",
        """#include <tileref/tilemap/level.h>
        int main() {
          tileref::save_grid("level.tmj", tileref::parse_grid("0,7"));
          return tileref::load_grid("level.tmj").at(1, 0) == 7 ? 0 : 1;
        }""",
    )
    project.write(
        "game.cpp",
        """#include <cstdio>
        #include "art.h"
        int main() {
          std::printf("moon %u:", game::kMoon);
          for (const game::Frame& frame : game::frames) std::printf(" %d", frame.width);
        }""",
    )
    art = project.folder / "art"
    (art / "iron").mkdir(parents=True)
    shutil.copy2(DEMO / "moon.png", art)
    shutil.copy2(DEMO / "smoke.png", art)

    output = project.configure(
        f"-DCMAKE_PREFIX_PATH={prefix}",
        "-DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON",
        "-DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON",
    )
    assert re.search(r"found: (0|FALSE). The component raster lacks hwy::hwy, TBB::tbb", output)
    project.compile()
    project.run("build/level")
    assert project.run("build/game") == "moon 1: 0 192 256"

    # An added image comes last although it sorts first, and is noticed although its date is old.
    shutil.copy2(DEMO / "chain.png", art / "iron")
    project.compile()
    assert project.run("build/game") == "moon 1: 0 192 256 24"

    (art / "smoke.png").unlink()
    project.compile()
    assert project.run("build/game") == "moon 1: 0 192 0 24"

    # New pixels of the same size repack the atlas and compile nothing.
    tileref = prefix / "bin/tileref"
    run(tileref, "render", DEMO / "street.json", art / "moon.png", "--region", "0,0,192,192")
    output = project.compile()
    assert re.search(r"wrote [^,]*/build/art.png\n", output)
    assert "game.cpp" not in output
    assert "Packing" not in project.compile()

    project.compile("--target", "clean")
    assert 'smoke.png", "removed": true' in (art / "sprite_ids.json").read_text()
