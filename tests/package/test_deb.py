"""The Debian package, made by docs/installing.md's commands and unpacked in a scratch folder."""

import re
import shutil

import pytest

from support import blocks, expect_c_examples_to_pass, require, run, shell


def owners(name):
    """The installed packages that hold a file of that name."""
    return {line.split(":")[0] for line in run("dpkg", "--search", f"*/{name}").splitlines()}


def test_the_documented_commands_give_a_working_package(build, checkout, project, from_scratch):
    if not shutil.which("dpkg"):
        pytest.skip("not a Debian system")
    require("apt", "dpkg-shlibdeps", "file")
    compile_all, *lines = "".join(blocks("docs/installing.md", "sh")).splitlines()
    assert "--build" in compile_all
    if from_scratch:
        shell(compile_all, checkout)
    else:
        shell(compile_all.split("&&")[0] + "&& rm -r build-package", checkout)
        (checkout / "build-package").symlink_to(build)
    home = checkout / "home"
    # apt only says what it would do, but that needs each dependency to be satisfiable.
    output = shell('sudo() { "$@" --simulate; }\n' + "\n".join(lines), checkout, HOME=home)
    assert "Inst tileref" in output
    assert run(home / ".local/bin/tileref", "--version").startswith("tileref ")

    (package,) = checkout.glob("tileref_*.deb")
    run("dpkg", "--extract", package, checkout / "root")
    usr = checkout / "root/usr"
    project.describe(blocks("docs/installing.md", "cmake", "find_package")[0])
    project.write_game()
    project.configure(f"-DCMAKE_PREFIX_PATH={usr}")
    commands = project.compile("--verbose")
    project.expect_game_to_draw(usr / "bin/tileref")
    expect_c_examples_to_pass(usr, project.folder)
    assert (usr / "share/zsh/vendor-completions/_tileref").exists()

    depends = set(re.findall(r"(?:^|, )([\w.+-]+)", run("dpkg", "--field", package, "Depends")))
    loaded = run("readelf", "--dynamic", usr / "bin/tileref", *usr.rglob("libtileref.so"))
    for library in re.findall(r"NEEDED.*\[(.*)\]", loaded):
        assert owners(library) & depends, library
    linked = re.findall(r"/usr/lib/\S+/(lib[\w-]+)\.so", commands)
    assert "libhwy" in linked
    for name in [*(f"{library}.so" for library in linked), "glm.hpp", "json_fwd.hpp"]:
        assert owners(name) & depends, name
    assert not [name for name in depends if re.search(r"mesa|gtest|(epoxy|vulkan)-dev", name)]
