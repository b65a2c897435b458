"""Builds FOLDER/slogdesk, which runs with no Python and no network, and takes it round the whole loop.

python packaging/bundle.py [FOLDER]    (by default, dist)
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from clean_install import ROOT, build_wheel, install
from whole_loop import run_loop


def build_bundle(target: Path) -> Path:
    print("Building the bundle, which takes a few minutes.", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        commands = install(build_wheel(Path(folder)), "--group", "bundle")
        spec = ROOT / "packaging" / "slogdesk.spec"
        options = ["--noconfirm", "--log-level", "ERROR", "--distpath", target, "--workpath", Path(folder, "work")]
        subprocess.run([commands / "pyinstaller", *options, spec], cwd=folder, check=True)
    bundle = target / "slogdesk"
    if sys.platform == "linux":
        shutil.copytree(ROOT / "packaging" / "desktop", bundle / "desktop")
    return bundle


if __name__ == "__main__":
    bundle = build_bundle(Path(sys.argv[1]).resolve() if sys.argv[1:] else ROOT / "dist")
    run_loop(bundle / "slogdesk")
    print(f"The bundle is {bundle}. Pass on the whole folder.")
