"""The npm package, packed and then installed in a game's project outside the checkout."""

import json
import shutil

import pytest

from support import SOURCE, blocks, require, run, shell

PACKAGE = SOURCE / "bindings/js"
NPM = ("npm", "--no-audit", "--no-fund", "--prefer-offline")
GAME_DEPENDENCIES = ("@playwright/test", "@pixi/tilemap", "pixi.js", "phaser")


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    require("npm", "chromium")
    folder = tmp_path_factory.mktemp("my game")
    if not (PACKAGE / "node_modules").exists():
        run(*NPM, "ci", cwd=PACKAGE)
    run(*NPM, "pack", "--pack-destination", folder, cwd=PACKAGE)

    (archive,) = folder.glob("tileref-*.tgz")
    (folder / "package.json").write_text("{}")
    run(*NPM, "install", "--legacy-peer-deps", archive, cwd=folder)
    # Links give the locked versions, and save unpacking 200 MB again.
    for name in GAME_DEPENDENCIES:
        link = folder / "node_modules" / name
        link.parent.mkdir(exist_ok=True)
        link.symlink_to(PACKAGE / "node_modules" / name)
    shutil.copytree(PACKAGE / "test", folder / "test")
    return folder


def test_real_games_pass_and_planted_bugs_fail(game, prefix):
    # The manual's first example runs too, on one of the tests' games.
    example = blocks("docs/javascript.md", "js", containing="page.goto")[0]
    example = example.replace('page.goto("/")', 'open(page, "pixi-game")')
    (game / "test/manual.spec.ts").write_text('import { open } from "./support";\n' + example)

    playwright = "node node_modules/@playwright/test/cli.js test -c test --project=quick"
    assert "manual.spec.ts" in shell(playwright, game, prefix / "bin", TILEREF="")


def test_an_es_module_can_import_it(game):
    imports = """import { checkFrame } from "tileref";
        import { expect, test } from "tileref/playwright";"""
    run("node", "--input-type=module", "--eval", imports, cwd=game)


def test_the_version_is_the_program_s(prefix):
    version = json.loads((PACKAGE / "package.json").read_text())["version"]
    assert version in run(prefix / "bin/tileref", "--version").split()
