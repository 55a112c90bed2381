"""Fetches the files that corpus.txt lists into the folder given."""

import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath


@dataclass
class Source:
    folder: str
    url: str
    commit: str
    is_flat: bool
    paths: list[str] = field(default_factory=list)


def read_manifest(text: str) -> list[Source]:
    sources: list[Source] = []
    for line in text.splitlines():
        words = shlex.split(line, comments=True)
        if words and line.startswith(" "):
            sources[-1].paths += [str(PurePosixPath(words[0], name)) for name in words[1:]]
        elif words:
            sources.append(Source(words[0], words[1], words[2], words[3:] == ["flat"]))
    return sources


def fetch(source: Source, clone: Path, target: Path) -> None:
    def git(*arguments: str) -> None:
        subprocess.run(["git", "-C", clone, *arguments], check=True)

    git("init", "--quiet")
    # The bytes stay as they were committed, whatever the source's settings or the user's.
    (clone / ".git/info").mkdir(exist_ok=True)
    (clone / ".git/info/attributes").write_text("* -text -filter\n")
    git("remote", "add", "origin", source.url)
    git("fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", source.commit)
    # A sparse checkout asks for just these files, and for all of them at once.
    git("sparse-checkout", "set", "--no-cone", *(f"/{path}" for path in source.paths))
    git("checkout", "--quiet", "--detach", source.commit)
    for path in (clone / name for name in source.paths):
        for file in filter(Path.is_file, path.rglob("*")) if path.is_dir() else [path]:
            copy = target / (file.name if source.is_flat else file.relative_to(clone))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


def main(corpus: Path) -> None:
    """The folder appears only once it is whole, so that no test takes a part for all of it."""
    manifest = Path(__file__).with_name("corpus.txt").read_text()
    stamp = corpus / "corpus.txt"
    if stamp.exists() and stamp.read_text() == manifest:
        print(f"{corpus} is up to date")
        return
    if corpus.exists() and not stamp.exists():
        sys.exit(f"{corpus}: this program did not make it; move it away first")
    corpus.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=corpus.parent) as scratch:
        draft = Path(scratch, "corpus")
        for source in read_manifest(manifest):
            print(f"Fetching {source.folder}", flush=True)
            try:
                fetch(source, Path(tempfile.mkdtemp(dir=scratch)), draft / source.folder)
            except (subprocess.CalledProcessError, OSError) as error:
                sys.exit(f"{source.url}: cannot fetch {source.commit}: {error}")
        (draft / stamp.name).write_text(manifest)
        if corpus.exists():
            corpus.rename(Path(scratch, "older"))
        draft.rename(corpus)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
