"""Checks that the wheel holds the source and nothing else, and that it works once installed."""

import tempfile
import zipfile
from pathlib import Path

from clean_install import FOLDERS, ROOT, build_wheel, install
from whole_loop import run_loop


def check_contents(wheel: Path) -> None:
    wanted = {
        f"{place}/{path.relative_to(ROOT / name).as_posix()}"
        for name, place in FOLDERS.items()
        for path in (ROOT / name).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == wanted, f"The wheel lacks {sorted(wanted - held)} and should not hold {sorted(held - wanted)}."
    print(f"{wheel.name} holds {len(held)} files in {wheel.stat().st_size / 1e6:.1f} MB.", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        wheel = build_wheel(Path(folder))
        check_contents(wheel)
        run_loop(install(wheel) / "slogdesk")
