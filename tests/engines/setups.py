"""The ways in which the engines are run, and how to start each one's player."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from browser import play_in_browser

PLAYERS = Path(__file__).resolve().parent / "players"
TIME_LIMIT_SECONDS = 300


@dataclass(frozen=True)
class Setup:
    engine: str
    driver: str
    variant: str = ""

    @property
    def name(self) -> str:
        return "-".join(filter(None, (self.engine, self.variant, self.driver)))


NATIVE = [
    ("sdl2", "opengl"),
    ("sdl2", "opengles2"),
    ("sfml", ""),
    ("love", ""),
    ("godot3", "gles2"),
    ("godot3", "gles3"),
    ("godot3", "gles3_no_hdr"),
]
SETUPS = [
    *(
        Setup(engine, driver, variant)
        for engine, variant in NATIVE
        for driver in ("llvmpipe", "softpipe")
    ),
    Setup("pixi", "swiftshader"),
    Setup("phaser", "swiftshader"),
]
ENGINES = list(dict.fromkeys(setup.engine for setup in SETUPS))


def run(folder: Path, *command: str | Path) -> None:
    result = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, timeout=TIME_LIMIT_SECONDS
    )
    if result.returncode != 0:
        raise ChildProcessError(f"{' '.join(map(str, command))}\n{result.stdout}{result.stderr}")


def compiled(tools: Path, name: str, *libraries: str) -> Path:
    program, source = tools / name, PLAYERS / f"{name}.cpp"
    changed = max(path.stat().st_mtime for path in (source, PLAYERS / "playlist.h"))
    if not program.exists() or program.stat().st_mtime < changed:
        run(tools, os.environ.get("CXX", "c++"), "-std=c++20", source, "-o", program, *libraries)
    return program


def play(setup: Setup, folder: Path, tools: Path) -> None:
    """Draws the folder's playlist. What is compiled or installed for it is kept in `tools`."""

    def run_in_window(*command: str | Path) -> None:
        driver = ("LIBGL_ALWAYS_SOFTWARE=1", f"GALLIUM_DRIVER={setup.driver}")
        run(folder, "xvfb-run", "--auto-servernum", "env", *driver, *command)

    match setup.engine:
        case "sdl2":
            run_in_window(compiled(tools, "sdl2", "-lSDL2", "-lstb"), setup.variant)
        case "sfml":
            libraries = ("-lsfml-graphics", "-lsfml-window", "-lsfml-system")
            run_in_window(compiled(tools, "sfml", *libraries))
        case "love":
            run_in_window("love", PLAYERS / "love")
        case "godot3":
            shutil.copytree(PLAYERS / "godot", folder, dirs_exist_ok=True)
            # Godot keeps its settings and logs with the run, and not in the user's home.
            homes = [f"XDG_{kind}_HOME={tools}" for kind in ("CONFIG", "DATA", "CACHE")]
            godot = (*homes, "godot3", "--audio-driver", "Dummy", "--path", str(folder))
            # Exporting imports the sheets, and unlike `--editor --quit` waits until that is done.
            run_in_window(
                *godot, "--video-driver", "GLES2", "--export-pack", "player", "player.pck"
            )
            no_hdr = ["--no-hdr"] if setup.variant.endswith("no_hdr") else []
            run_in_window(*godot, "--video-driver", setup.variant[:5].upper(), *no_hdr)
        case _:
            shutil.copy(PLAYERS / "web" / "package.json", tools)
            run(tools, "npm", "install", "--no-audit", "--no-fund", "--ignore-scripts")
            shutil.copytree(PLAYERS / "web", folder, dirs_exist_ok=True)
            (folder / "node_modules").symlink_to(tools / "node_modules")
            play_in_browser(folder, setup.engine, TIME_LIMIT_SECONDS)
