"""The examples of docs/sprite-ids.md, read from that page."""

import json
import shutil

from support import DEMO, blocks, run, shell

PAGE = "docs/sprite-ids.md"


def add_image(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(DEMO / "moon.png", path)


def test_the_transcript_is_true(build, tmp_path):
    add_image(tmp_path / "art/moon.png")
    (transcript,) = blocks(PAGE, "console")
    command, _, output = transcript.removeprefix("$ ").partition("\n")
    assert shell(command, tmp_path, build) == output


def test_the_id_file_is_what_a_removal_leaves_and_gives_the_id_back(build, tmp_path):
    (text,) = blocks(PAGE, "json")
    for file in ("props/oak-tree.png", "well.png"):
        add_image(tmp_path / file)
    run(build / "tileref", "sprites", tmp_path)
    (tmp_path / "well.png").unlink()
    run(build / "tileref", "sprites", tmp_path)
    assert (tmp_path / "sprite_ids.json").read_text() == text

    for file in ("anvil.png", "well.png"):
        add_image(tmp_path / file)
    run(build / "tileref", "sprites", tmp_path)
    assert "kWell = 2" in (tmp_path / "sprites.h").read_text()


def test_the_build_and_both_programs_work(prefix, project):
    game, steps = blocks(PAGE, "cpp")
    project.write("game.cpp", game)
    project.write("steps.cpp", steps)
    project.describe(
        """find_package(tileref REQUIRED COMPONENTS raster)
        add_executable(steps steps.cpp)
        target_link_libraries(steps PRIVATE tileref::scene)
        add_executable(game game.cpp)
        """
        + blocks(PAGE, "cmake")[0]
    )
    art = project.folder / "art"
    add_image(art / "moon.png")
    project.configure(f"-DCMAKE_PREFIX_PATH={prefix}")
    project.compile()
    run("./game", cwd=project.build)
    assert (project.build / "moon.png").exists()

    # The program carries on from the ids that the build wrote.
    (art / "moon.png").rename(art / "lamp.png")
    header = project.run("build/steps")
    assert "namespace game::sprites" in header
    assert "kLamp = 2" in header
    assert json.loads((art / "sprite_ids.json").read_text())["sprites"] == [
        {"id": 1, "name": "kMoon", "file": "moon.png", "removed": True},
        {"id": 2, "name": "kLamp", "file": "lamp.png"},
    ]
