"""Runs a web player in Chromium, with a server on localhost that takes its frames."""

import os
import subprocess
import tempfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from queue import Empty, Queue
from threading import Thread

CHROMIUM = [
    "chromium",
    "--headless",
    "--enable-unsafe-swiftshader",  # WebGL without a GPU
    "--no-first-run",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def play_in_browser(folder: Path, player: str, seconds: float) -> None:
    outcome: Queue[str] = Queue()

    class Handler(SimpleHTTPRequestHandler):
        def do_PUT(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            if self.path == "/done":
                outcome.put(body.decode())
            else:
                (folder / "frames" / Path(self.path).name).write_bytes(body)
            self.send_response(204)
            self.end_headers()

        def log_message(self, format: str, *arguments: object) -> None:
            pass

    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), lambda *request: Handler(*request, directory=str(folder))
    )
    Thread(target=server.serve_forever, daemon=True).start()
    # Chromium's children may still be writing to the profile when it is removed.
    with server, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [*CHROMIUM, f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")
        command.append(f"http://127.0.0.1:{server.server_port}/?{player}")
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as browser:
            try:
                error = outcome.get(timeout=seconds)
            except Empty:
                error = f"the page did not finish in {seconds} s"
            finally:
                browser.terminate()
                server.shutdown()
    if error:
        raise ChildProcessError(error)
