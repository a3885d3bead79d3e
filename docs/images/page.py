"""Draw the docs' pictures from generated recordings: `python -m docs.images.page`.

Needs the `dev` extra, and `chromium` on the PATH.
"""

import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from playwright.sync_api import sync_playwright

import etcic
from docs.images.walker import PLAN, walker

HERE = Path(__file__).resolve().parent
WIDTH = 1060


def photograph(report: Path, names: dict[int, str]) -> None:
    """The page down to the end of the time line, after the names have been typed."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 1600}, reduced_motion="reduce")
        page.goto(report.resolve().as_uri())
        for state, name in names.items():
            page.get_by_label(f"Name of state {state}").fill(name)
        page.click("#lanes", position={"x": 235, "y": 20})
        page.wait_for_timeout(500)
        area = {"x": 0, "y": 0, "width": WIDTH}
        area["height"] = page.locator("#counts").bounding_box()["y"] - 30
        page.screenshot(path=HERE / "page.png", clip=area)


def main() -> None:
    """Segment one walker for `walker.png`, and four for `page.png`."""
    walker().to_csv("walker.csv", index=False)
    etcic.segment("walker.csv", truth="action", out="one")
    shutil.copy("one/walker.png", HERE)

    tables = {f"walker_{i + 1}.csv": walker(PLAN[i:] + PLAN[:i], seed=i) for i in range(4)}
    for name, table in tables.items():
        table.drop(columns="action").to_csv(name, index=False)
    found = etcic.segment(list(tables), out="etcic_results")
    actions = pd.concat(tables.values(), ignore_index=True)["action"]
    names = pd.crosstab(found.frames["state"], actions).idxmax(axis=1).to_dict()
    photograph(Path("etcic_results/report.html"), names)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder):
        main()
