"""After raising a method's version: refit it, delete its old rows and redraw everything.

python experiments/refit.py etcic_plus [OPTION of reproduce.py ...]
"""

import argparse
import subprocess
import sys
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent


def steps(method: str, options: list[str]) -> list[list[str]]:
    """The scripts to run. The first stops the others if labels changed under an old version."""
    diagnostics = [["diagnostics.py"], ["as_users.py"]] if method == "etcic_plus" else []
    reproduce = ["reproduce.py", f"methods={method}", "prune=true", *options]
    return [["fingerprints.py", method], reproduce, *diagnostics]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("method")
    parser.add_argument("options", nargs="*", help="such as jobs=1")
    arguments = parser.parse_args()
    for script, *rest in steps(arguments.method, arguments.options):
        if status := subprocess.call([sys.executable, SCRIPTS / script, *rest], cwd=SCRIPTS.parent):
            sys.exit(status)


if __name__ == "__main__":
    main()
