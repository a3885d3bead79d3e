"""Follow the docs as a new user would: python .ci/check_docs.py ENVIRONMENT [PAGE ...]

The README's commands are typed into a copy of the checkout, with the virtual environment
ENVIRONMENT active; the first of them installs the project there. Then each page's Python examples
run outside the checkout, on generated recordings that bear the names which the page uses.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import ezc3d
import numpy as np

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from docs.images.walker import FPS, walker  # noqa: E402
from tests.io.samples import deeplabcut_table, write_pandas_table  # noqa: E402

# This page's commands are run too, in an empty folder. Others name hours of work, or a cluster.
WALKTHROUGH = "extending.md"
# The arrays that examples take for granted.
PRELUDE = """import numpy
X = new = frames = numpy.loadtxt("given.txt")
"""
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_HEADING = re.compile(r"[#%] ([\w/]+\.(?:py|yaml|tex))\n")
RECORDING = re.compile(r"[\w/*-]+\.(?:c3d|csv|h5)\b")


def write_recording(path: Path, seed: int) -> None:
    """The tutorial's walker, or for HDF5 two tracked mice."""
    path.parent.mkdir(parents=True, exist_ok=True)
    table = walker(seed=seed)
    if path.suffix == ".csv":
        table.to_csv(path, index=False)
    elif path.suffix == ".h5":
        write_pandas_table(path, *deeplabcut_table(("mouse1", "mouse2")))
    else:
        markers = table.filter(regex="_[xyz]$")
        points = markers.to_numpy().reshape(len(table), -1, 3).T
        file = ezc3d.c3d()
        file["parameters"]["POINT"]["RATE"]["value"] = [FPS]
        file["parameters"]["POINT"]["LABELS"]["value"] = [x[:-2] for x in markers.columns[::3]]
        file["data"]["points"] = np.concatenate([points, np.ones_like(points[:1])])
        file.write(str(path))


def provide_recordings(code: str, folder: Path) -> None:
    """Write the recordings that `code` names. A pattern gets two."""
    names = {name.replace("*", digit) for name in RECORDING.findall(code) for digit in "12"}
    for seed, name in enumerate(sorted(names)):
        if not (folder / name).exists():
            write_recording(folder / name, seed)


def execute(command: list[str], folder: Path, title: str) -> None:
    print(title, flush=True)
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}FAILED {title}")


def follow(page: Path, folder: Path, clone: Path) -> None:
    """Run a page's blocks in order. One that starts with a file's name is saved under it."""
    folder.mkdir()
    shell_folder = {"README.md": clone, WALKTHROUGH: folder}.get(page.name)
    text = page.read_text()
    if not os.environ.get("ETCIC_DATA"):
        text = text.replace("keck", "demo")  # checks download nothing
    np.savetxt(folder / "given.txt", walker().filter(regex="_[xyz]$"))
    program = PRELUDE
    for language, code in BLOCK.findall(text):
        if heading := FILE_HEADING.match(code):
            (folder / heading[1]).parent.mkdir(parents=True, exist_ok=True)
            (folder / heading[1]).write_text(code)
        elif language == "python":
            provide_recordings(code, folder)
            program += code
        elif language == "sh" and shell_folder:
            for line in filter(None, code.replace("\\\n", "").splitlines()):
                if not line.startswith("scripts/"):  # these have their own environment: see .ci/run
                    provide_recordings(line, shell_folder)
                    execute(["bash", "-ec", line], shell_folder, line)
        if heading and language == "tex" and shutil.which("pdflatex"):
            paper = folder / heading[1]
            execute(
                ["pdflatex", "-halt-on-error", paper.name], paper.parent, f"pdflatex {paper.name}"
            )
    if program != PRELUDE:
        # The docs offer these folders only to programs that are started in a clone.
        needs_clone = re.search(r"^from (baselines|data_prep)\b", program, re.MULTILINE)
        (folder / "example.py").write_text(program)
        variables = [f"PYTHONPATH={clone}"] if needs_clone else []
        execute(["env", *variables, "python", "example.py"], folder, f"Examples of {page.name}")


def copy_checkout(clone: Path) -> None:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, clone / name)


def main(environment: Path, pages: list[Path]) -> None:
    os.environ.pop("PYTHONPATH", None)
    os.environ["PATH"] = f"{environment.resolve() / 'bin'}{os.pathsep}{os.environ['PATH']}"
    with TemporaryDirectory() as scratch:
        clone = Path(scratch, "clone")
        copy_checkout(clone)
        for page in [ROOT / "README.md", *(pages or sorted(ROOT.glob("docs/*.md")))]:
            follow(page, Path(scratch, page.stem), clone)


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
