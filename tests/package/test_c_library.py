"""libtileref.so as C and other languages meet it. tests/bindings has its behaviour."""

import re
import shutil

from support import GPU_LIBRARIES, SOURCE, blocks, expect_c_examples_to_pass, run


def test_it_exports_just_the_headers_calls_and_loads_no_gpu_library(prefix):
    (library,) = prefix.rglob("libtileref.so")
    declared = re.findall(r"\b(tileref_\w+)\(", (prefix / "include/tileref/capi.h").read_text())
    exported = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", library)
    assert set(exported.split()) == set(declared)
    dynamic = run("readelf", "--dynamic", library)
    assert "[libtileref.so.0]" in dynamic
    assert "NODELETE" in dynamic
    assert not GPU_LIBRARIES.search(dynamic)


def test_the_examples_pass(prefix, tmp_path):
    expect_c_examples_to_pass(prefix, tmp_path)


def test_a_c99_project_needs_no_other_package(prefix, project):
    project.describe(
        """find_package(tileref 0.1 REQUIRED COMPONENTS capi)
        add_compile_options(-std=c99 -pedantic-errors -Wall -Wextra -Wstrict-prototypes -Werror)
        set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
        link_libraries(tileref::capi)
        add_executable(pixel pixel.c)
        add_executable(frame_test frame_test.c)
        add_executable(version version.c)
        target_compile_definitions(version PRIVATE VERSION="${tileref_VERSION}")
        """,
        language="C",
    )
    project.write("pixel.c", blocks("docs/c-api.md", "c")[0])
    project.write(
        "version.c",
        """#include <string.h>
        #include <tileref/capi.h>
        int main(void) { return strcmp(tileref_version(), VERSION) != 0; }
        """,
    )
    shutil.copytree(SOURCE / "examples/c", project.folder, dirs_exist_ok=True)
    absent = ("fmt", "glm", "nlohmann_json", "pugixml", "ZLIB", "hwy", "TBB")
    project.configure(
        f"-DCMAKE_PREFIX_PATH={prefix}",
        "-DPKG_CONFIG_EXECUTABLE=false",
        *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in absent),
    )
    project.compile()
    project.run("build/version")
    assert project.run("build/pixel") == "#6b6470\n"

    project.write("other.json", '{"version": 1, "size": [60, 40], "draws": []}')
    assert project.run("build/frame_test", "other.json", status=1).startswith("FAIL")
    assert project.run("build/frame_test", "absent.json", status=2).startswith("absent.json: ")
