"""Records real SDL2 games from Debian, and checks every frame. Usage: games.py TILEREF [FOLDER]

It needs a display, such as xvfb-run gives, and xdotool to play. FOLDER keeps the recordings.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean

RENDERERS = ("opengl", "opengles2")
FRAMES = range(20, 401, 20)
LEAST_JUDGED = 0.9  # of all frames together: a game may draw one without clearing it
KEY_SECONDS = 0.7
MOST_KEYS = 400  # then the game has hung


@dataclass
class Game:
    name: str
    command: str
    keys: str  # held down one after another, round and round
    files: dict[str, str] = field(default_factory=dict)  # in its home folder


def flare(level: str, size: tuple[int, int]) -> Game:
    """A saved game puts the hero straight into play. A large window shows the frame scaled."""
    hero = "name=Hero\noption=male,head_short,images/portraits/male01.png\nclass=Brute,\n"
    return Game(
        f"flare, {size[0]}x{size[1]}",
        "flare --no-audio --renderer=sdl_hardware --load-slot=1",
        "d s s a i w d c i c",
        {
            ".local/share/flare/saves/empyrean/1/avatar.txt": f"{hero}spawn=maps/{level}\n",
            ".config/flare/settings.txt": f"resolution_w={size[0]}\nresolution_h={size[1]}\n",
        },
    )


GAMES = [
    flare("perdition_harbor.txt,2,24", (640, 480)),
    flare("goblin_camp.txt,5,2", (1280, 900)),
    Game("starfighter", "starfighter -noaudio", "Return Return space Right Down Left Up"),
    Game("blockattack", "blockattack --nosound", "Return Left space Up space Right"),
]


def record(tileref: str, game: Game, renderer: str, folder: Path) -> None:
    home = folder / "home"
    for name in (".config", ".local/share"):
        (home / name).mkdir(parents=True)
    for name, text in game.files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    environment = {name: value for name, value in os.environ.items() if "XDG_" not in name} | {
        "HOME": str(home),
        "PATH": os.environ["PATH"] + ":/usr/games",
        "SDL_AUDIODRIVER": "dummy",
        "SDL_RENDER_DRIVER": renderer,
    }
    frames = ",".join(map(str, FRAMES))
    command = [tileref, "record", str(folder), "--frames", frames, "--", *game.command.split()]
    with open(folder / "log", "w") as log:
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        keys, count = game.keys.split(), 0
        # flare hangs if its hero moves before the level has loaded.
        for _ in range(MOST_KEYS):
            if process.poll() is None and not (folder / f"{FRAMES[0]}.json").exists():
                time.sleep(KEY_SECONDS)
        while process.poll() is None:
            subprocess.run(["xdotool", "keydown", keys[count % len(keys)]], check=True)
            time.sleep(KEY_SECONDS)
            subprocess.run(["xdotool", "keyup", keys[count % len(keys)]], check=True)
            count += 1
            if count == MOST_KEYS:
                process.kill()
    output = (folder / "log").read_text()
    if process.returncode != 0 or output.count(f" ignored, on {renderer}") != len(FRAMES):
        sys.exit(f"{game.name} was not recorded on {renderer}:\n{output[-2000:]}")


def judged_share(tileref: str, folder: Path, frame: int) -> float:
    """0 for a frame that fails."""
    command = [
        tileref,
        "check",
        str(folder / f"{frame}.json"),
        str(folder / f"{frame}.png"),
        "--json",
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(
            f"{folder.name}, frame {frame}: {result.stdout[:150]}{result.stderr}", file=sys.stderr
        )
        return 0
    return float(json.loads(result.stdout)["judged"])


def run_all(tileref: str, root: Path) -> bool:
    print("| game | renderer | frames that pass | judged | most draws |")
    print("| --- | --- | ---: | ---: | ---: |")
    all_pass = True
    for number, game in enumerate(GAMES):
        for renderer in RENDERERS:
            folder = root / f"{number}-{renderer}"
            record(tileref, game, renderer, folder)
            shares = [judged_share(tileref, folder, frame) for frame in FRAMES]
            draws = max(
                len(json.loads(path.read_text())["draws"]) for path in folder.glob("*0.json")
            )
            passes = f"{sum(share > 0 for share in shares)} of {len(shares)}"
            print(
                f"| {game.name} | {renderer} | {passes} | {mean(shares):.1%} | {draws} |",
                flush=True,
            )
            all_pass &= min(shares) > 0 and mean(shares) >= LEAST_JUDGED
    return all_pass


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        kept = Path(sys.argv[2] if len(sys.argv) > 2 else scratch).resolve()
        sys.exit(0 if run_all(sys.argv[1], kept) else 1)
