"""The examples of docs/oracle.md, other-engines.md and tutorial.md, read from those pages."""

import json
import platform
import shutil
from pathlib import Path

from support import DEMO, SOURCE, blocks, read_cache, run, shell, skip_or_fail_in_ci

# An engine that is always right.
MY_ENGINE = 'my_engine() { mkdir "${@: -1}" && tileref render "${@:1:$#-2}" "${@: -1}"; }\n'

MATCHERS = """
TEST(Manual, Matches) {
  const Scene scene = describe({{10, 14, 64, {1, 1, 1}}, {96.5, 8, 80, {0.3, 0.9, 0.4}}});
  const Image frame = render(scene);
  std::filesystem::create_directory("goldens");
  save_image(frame, "goldens/title.png");
  EXPECT_THAT(text_report(explain(scene, 106, 36)), testing::HasSubstr("ball"));
%s}
"""


def test_the_oracles_commands_run(build, tmp_path):
    shutil.copytree(DEMO, tmp_path, dirs_exist_ok=True)
    shell("tileref render street.json frame.png", tmp_path, build)
    checks, explanation = (
        shell(lines, tmp_path, build) for lines in blocks("docs/oracle.md", "sh")
    )
    assert checks.count("PASS") == 2
    assert "<html" in (tmp_path / "frame.html").read_text()
    assert "draws[" in explanation


def test_an_engine_goes_through_the_suite(build, tmp_path):
    (commands,) = blocks("docs/other-engines.md", "sh", "my_engine")
    output = shell(MY_ENGINE + commands, tmp_path, build)
    count = len(json.loads((tmp_path / "suite/index.json").read_text())["scenes"])
    assert output.endswith(f"PASS: {count} of {count} scenes pass\n")


def test_the_demo_exports(build, tmp_path):
    shutil.copytree(DEMO, tmp_path, dirs_exist_ok=True)
    shell(blocks("docs/other-engines.md", "sh", "tileref export")[0], tmp_path, build)
    assert json.loads((tmp_path / "street/export.json").read_text())["size"] == [1920, 1080]


def test_a_variable_picks_the_vulkan_driver(build, tmp_path):
    (commands,) = blocks("docs/other-engines.md", "sh", "VK_ICD_FILENAMES")
    lines = commands.replace("x86_64", platform.machine()).splitlines()
    for line, device in zip(lines, ("llvmpipe", "SwiftShader"), strict=True):
        manifest = Path(line.split()[0].partition("=")[2])
        output = shell(line, tmp_path, build)
        if not manifest.exists() or "no Vulkan back end" in output:
            skip_or_fail_in_ci(f"no {manifest}, or no Vulkan back end")
        assert f"vulkan: {device}" in output


def test_the_tutorial_builds_on_an_installed_tileref(build, prefix, tmp_path):
    """The oracle's tests follow the rest of the page. The matchers' example shares this build."""
    if "gl: unavailable" in run(build / "tileref", "info"):
        skip_or_fail_in_ci("no OpenGL driver")
    folder = shutil.copytree(
        SOURCE / "examples/tutorial",
        tmp_path / "examples/tutorial",
        ignore=shutil.ignore_patterns("build"),
    )
    for line in blocks("docs/tutorial.md", "cmake")[0].splitlines():
        assert line.removesuffix(")") in (folder / "CMakeLists.txt").read_text()
    with (folder / "tutorial_test.cpp").open("a") as source:
        source.write("#include <tileref/oracle/explain.h>\n#include <tileref/raster/rasterizer.h>")
        source.write(MATCHERS % blocks("docs/oracle.md", "cpp")[0])
    cache = read_cache(build)
    output = shell(
        blocks("docs/tutorial.md", "sh")[0],
        tmp_path,
        status=1,
        CMAKE_PREFIX_PATH=prefix,
        CMAKE_GENERATOR=cache["CMAKE_GENERATOR"],
        CXX=cache["CMAKE_CXX_COMPILER"],
        CXXFLAGS=cache["CMAKE_CXX_FLAGS"],
    )
    assert "[       OK ] Manual.Matches" in output
    assert "Cause: the tint is applied before the key." in output
