"""What pip calls to make the wheel (PEP 517). It builds libtileref with CMake and packs it in.

It needs no Python package, so it also works on a machine that cannot reach a package index.
With TILEREF_BUILD_DIR set, it uses that CMake build, and does not compile the library afresh.
"""

import base64
import hashlib
import os
import re
import subprocess
import sysconfig
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
LEFT_OUT = ("TESTS", "EDITOR", "RECORDER", "GL", "VULKAN")


def compile_library() -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        build = os.environ.get("TILEREF_BUILD_DIR")
        if not build:
            build = scratch
            options = [f"-DTILEREF_{part}=OFF" for part in LEFT_OUT]
            subprocess.run(["cmake", "-S", ROOT, "-B", build, *options], check=True)
        jobs = str(os.cpu_count() or 1)
        subprocess.run(["cmake", "--build", build, "-j", jobs, "-t", "tileref_capi"], check=True)
        return Path(build, "libtileref.so.0").read_bytes()


def record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(data)}\n"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    (version,) = re.findall(
        r"project\(tileref VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text()
    )
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    info = f"tileref-{version}.dist-info"
    metadata = (
        f"Metadata-Version: 2.1\nName: tileref\nVersion: {version}\n"
        "Summary: Draws 2D tile scenes, and checks a GPU's frames of them\n"
        "License: MIT\nRequires-Python: >=3.10\n"
    )
    wheel = f"Wheel-Version: 1.0\nGenerator: tileref\nRoot-Is-Purelib: false\nTag: {tag}\n"
    sources = [*HERE.glob("tileref/*.py"), HERE / "tileref/py.typed"]
    files = {f"tileref/{path.name}": path.read_bytes() for path in sorted(sources)} | {
        "tileref/libtileref.so.0": compile_library(),
        f"{info}/LICENSE": (ROOT / "LICENSE").read_bytes(),
        f"{info}/METADATA": metadata.encode(),
        f"{info}/WHEEL": wheel.encode(),
    }
    record = "".join(record_line(name, data) for name, data in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    file_name = f"tileref-{version}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, file_name), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file_name
