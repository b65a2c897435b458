"""Takes an installed `slogdesk` round the whole loop as a new user: no cached model, no settings, no checkout.

python packaging/whole_loop.py PATH/TO/slogdesk
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

STEPS = (
    "sample incidents incidents.slog",
    "sample joint-ventures ventures.slog",
    "sample microelectronics microelectronics.slog",
    "learn incidents.slog --jobs 2",
    "review incidents.slog --auto",
    "evaluate incidents.slog --plot plot.svg --report report.html",
    "export incidents.slog patterns.json",
    "export incidents.slog weighted.json --method weighted",
    "export-texts ventures.slog ventures.xlsx",
    "import microelectronics.slog ventures.xlsx pages",
    "merge ventures.slog microelectronics.slog",
)
NEWS = "Rebels bombed the post office on Monday night."
PAGE = (
    f"<html><body><article><p>{NEWS} The police said that nobody was in the building at the time of the blast, and "
    "that the street would stay closed until the experts had finished their work there.</p></article></body></html>"
)
WINDOW_SECONDS = 120


def run_loop(slogdesk: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        environment = {key: value for key, value in os.environ.items() if not key.startswith(("SLOGDESK", "PYTHON"))}
        environment |= {"SLOGDESK_CACHE": str(folder / "cache"), "SLOGDESK_SETTINGS": str(folder / "settings")}

        def run(line: str) -> str:
            print("slogdesk", line, flush=True)
            return subprocess.check_output([slogdesk, *line.split()], cwd=folder, env=environment, encoding="utf-8")

        (folder / "pages").mkdir()
        (folder / "pages" / "news.html").write_text(PAGE, encoding="utf-8")
        for step in STEPS:
            run(step)
        # Saved pages need no search. The engine is a port of our own, so that none could leave the machine.
        with socket.create_server(("127.0.0.1", 0)) as engine:
            address = f"http://127.0.0.1:{engine.getsockname()[1]}"
            report = json.loads(run(f"collect incidents.slog pages --min-words 20 --searxng {address} --json"))
        assert report["added"] == 1, report
        for dictionary in ("patterns.json", "weighted.json"):
            result = json.loads(run(f"apply {dictionary} pages"))
            found = {(extraction["role"], extraction["text"]) for extraction in result["extractions"]}
            assert ("target", "the post office") in found, result
        _start_window(slogdesk, folder, environment)


def _start_window(slogdesk: Path, folder: Path, environment: dict[str, str]) -> None:
    """The window lists a project among the recent ones once it has opened it, and logs any unexpected error."""
    print("slogdesk incidents.slog", flush=True)
    settings = folder / "settings"
    environment = environment | {"QT_QPA_PLATFORM": "offscreen"}
    with subprocess.Popen([slogdesk, "incidents.slog"], cwd=folder, env=environment) as window:
        try:
            deadline = time.monotonic() + WINDOW_SECONDS
            while not any(b"incidents.slog" in file.read_bytes() for file in settings.glob("*.ini")):
                assert window.poll() is None and time.monotonic() < deadline, "The window did not open the project."
                time.sleep(0.1)
        finally:
            window.terminate()
    # Windows ends a process without asking it.
    assert window.returncode == 0 or os.name == "nt", f"The window ended with status {window.returncode}."
    for log in settings.glob("*.log"):
        raise AssertionError(log.read_text(encoding="utf-8"))


if __name__ == "__main__":
    run_loop(Path(sys.argv[1]).resolve())
