"""A project that builds tileref as a part of itself."""

import json
import re

import pytest

from support import GPU_LIBRARIES, blocks, read_cache, require


@pytest.fixture
def configure(project, checkout):
    """Configures the documented project, with no build type, and lines of its own around it."""

    def configure(*options, before="", after=""):
        (text,) = blocks("docs/installing.md", "cmake", "FetchContent")
        project.describe(before + text.replace("/path/to/tileref", str(checkout)) + after)
        project.write_game()
        query = project.build / ".cmake/api/v1/query"
        query.mkdir(parents=True, exist_ok=True)
        (query / "codemodel-v2").touch()
        project.configure("-GNinja", *options)
        replies = (query.parent / "reply").glob("target-*.json")
        return {t["name"]: t for t in (json.loads(reply.read_text()) for reply in replies)}

    require("git", "ninja")
    return configure


def flags_of(target):
    (group,) = target["compileGroups"]
    return " ".join(part["fragment"] for part in group["compileCommandFragments"]).split()


def test_it_gets_only_what_it_links(project, configure, build, from_scratch):
    # What any project has in its cache, and tileref must leave as it is.
    project.describe("include(GNUInstallDirs)\n")
    project.configure("-GNinja")
    own_cache = read_cache(project.build)
    targets = configure("-DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON", after="install(TARGETS game)\n")

    assert [name for name in targets if not name.startswith("tileref")] == ["game"]
    assert not [name for name in targets if re.search("test|bench|gpu", name)]
    assert not (project.build / "compile_commands.json").exists()
    assert not list((project.build / "_deps/tileref-build").rglob("CTestTestfile.cmake"))

    cache = read_cache(project.build)
    changed = {name for name in own_cache if cache[name] != own_cache[name]}
    assert changed == {"CMAKE_NUMBER_OF_MAKEFILES"} | changed & {"CMAKE_PROJECT_DESCRIPTION"}
    ours_or_a_packages = re.compile(
        r"_*(tileref|pkg|FETCHCONTENT|FIND_PACKAGE|CMAKE_PROJECT_VERSION|CMAKE_DISABLE|GIT_|ZLIB_"
        r"|HWLOC|prefix_result|(fmt|glm|nlohmann_json|pugixml|hwy|TBB)_DIR)",
        re.I,
    )
    assert [name for name in cache.keys() - own_cache if not ours_or_a_packages.match(name)] == []
    assert not [name for name in cache if name.startswith(("tileref_epoxy", "tileref_vulkan"))]

    assert "-O3" in flags_of(targets["tileref_raster"])
    given = {*project.cache["CMAKE_CXX_FLAGS"].split(), "-Wall", "-Werror"}
    assert set(flags_of(targets["game"])) - given <= {"-std=gnu++20"}
    plan = project.run("ninja", "-Cbuild", "-t", "commands", "all")
    assert set(re.findall(r"CMakeFiles/(\w+)\.dir", plan)) == {
        "game",
        "tileref_base",
        "tileref_prepare",
        "tileref_raster",
        "tileref_reference",
        "tileref_scene",
        "tileref_tilemap",
    }
    assert not GPU_LIBRARIES.search(plan)

    if from_scratch:
        assert "warning" not in project.compile()
        project.expect_game_to_draw(build / "tileref")
    else:
        (project.build / "game").touch()
    project.run("cmake", "--install", "build", "--prefix", "installed")
    installed = (project.folder / "installed").rglob("*")
    assert [path.name for path in installed] == ["bin", "game"]


def test_it_may_ask_for_more_and_bring_its_own_glm(project, configure):
    targets = configure(
        "-DCMAKE_BUILD_TYPE=Debug",
        "-DCMAKE_DISABLE_FIND_PACKAGE_glm=ON",
        before="""add_library(glm::glm INTERFACE IMPORTED)
        set(TILEREF_INSTALL ON)
        set(TILEREF_GL ON)
        """,
    )
    assert "-O3" not in flags_of(targets["tileref_raster"])
    assert ("tileref_gpu" in targets) == bool(project.cache["tileref_epoxy_FOUND"])
    assert "tileref" in targets
    assert "tileref-build/cmake_install" in (project.build / "cmake_install.cmake").read_text()


def test_a_c_project_gets_the_c_library_and_the_sprite_packer(project, checkout):
    require("ninja")
    project.describe(
        f"""add_subdirectory("{checkout}" tileref)
        tileref_add_sprites(art .)
        add_executable(game game.c)
        target_link_libraries(game PRIVATE tileref::capi)
        """,
        language="C",
    )
    project.write("game.c", blocks("docs/c-api.md", "c")[0])
    project.configure("-GNinja")
    plan = project.run("ninja", "-Cbuild", "-t", "commands", "all")
    assert "-soname,libtileref.so.0" in plan
    assert 'tileref/tileref" sprites' in plan
    assert not GPU_LIBRARIES.search(plan)
