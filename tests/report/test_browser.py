"""The page, used in Chromium."""

import re
import shlex
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from etcic.recording import Recording
from tests.report.results import page_of, result_of, sensors, walkers
from tests.video import films

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on the PATH")
MARKUP = "</script><img src=x.png>&amp;{{ 1 }}"
CENTRE = "c => c.getContext('2d').getImageData(c.width / 2, c.height / 2, 1, 1).data[0]"


@pytest.fixture(scope="module")
def tab():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        yield browser.new_page(offline=True, reduced_motion="reduce")  # which starts it paused
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    """Opens a page of some results, which must log no error and ask for no other file."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error.stack),
        # Chromium remarks on the tests' own reading of pixels, which the page never does.
        "console": lambda message: "getImageData" in message.text or faults.append(message.text),
        "request": lambda r: r.url.endswith("/a.html") or faults.append(r.url),
    }

    def show(*arguments, width=1100, **options):
        tab.set_viewport_size({"width": width, "height": 600})
        tab.goto(page_of(tmp_path / "a.html", *arguments, **options).as_uri())
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield show
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


def click_at(page, share):
    """Click the time line, whose titles take 72 pixels, and give the frame that then shows."""
    width = page.locator("#lanes").bounding_box()["width"]
    page.click("#lanes", position={"x": 72 + share * (width - 72), "y": 20})
    return int(re.search(r"frame (\d+)", page.inner_text("#moment"))[1])


def test_figures_play_turn_and_lead_to_their_moment_on_a_phone(show):
    page = show(*walkers(), width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("header")).to_contain_text("excerpts of your data")
    canvas = page.locator(".examples canvas").first
    canvas.scroll_into_view_if_needed()
    expect(canvas).not_to_have_attribute("width", "1")
    for act in (lambda: page.select_option("#view", "above"), lambda: page.click("#pause")):
        before = canvas.evaluate("c => c.toDataURL()")
        act()
        page.wait_for_function(
            "old => document.querySelector('.examples canvas').toDataURL() != old", arg=before
        )
    page.click("#pause")
    page.locator(".state").nth(2).locator("a", has_text="walker1").first.click()
    expect(page.locator("#current")).to_contain_text("walker1")
    expect(page.locator("#moment")).to_contain_text("state 2 at 0:09.00, frame 270")


def test_typed_names_reach_the_plots_and_a_shell_as_they_are(show):
    names = ['it\'s $HOME `pwd` \\ "x" !*', "slow walk; rest", "slow walk; rest"]
    result = replace(sensors(), state_names=["old", "", ""])
    page = show([result], model_path="-my model.etcic", digest="0f")
    page.get_by_label("Name of state 0").fill("")
    assert shlex.split(page.text_content("#command"))[3] == "0="
    for state, name in enumerate(names):
        page.get_by_label(f"Name of state {state}").fill(name)
    echo = f'etcic() {{ printf "%s\\n" "$@"; }}; {page.text_content("#command")}'
    words = subprocess.check_output(["sh", "-c", echo], text=True).splitlines()
    pairs = [f"{state}={name}" for state, name in enumerate(names)]
    options = ["--save-model", "named.etcic", "--digest", "0f"]
    assert words == ["name", "./-my model.etcic", *pairs, *options]
    for part in ("#usage", "#lengths", "#switches", "#legend"):
        expect(page.locator(part)).to_contain_text("slow walk")


def test_names_from_files_stay_text_and_groups_are_shown(show):
    result = replace(sensors(), name=MARKUP, notes=[MARKUP], state_names=[MARKUP, "", ""])
    result.feature_names[-1], result.truth = MARKUP, np.full(900, MARKUP)
    comparison = pd.DataFrame({MARKUP: [MARKUP], "p": [0.0123456], "low": [np.nan]})
    groups = {MARKUP: MARKUP, "one": "control"}
    page = show([result, sensors()], notes=[MARKUP], groups=groups, comparison=comparison)
    assert page.locator("img").count() == 0 and page.locator("script").count() == 2
    assert page.get_by_label("Name of state 0").input_value() == MARKUP
    assert page.locator("#comparison td").all_inner_texts() == [MARKUP, "0.01235", ""]
    assert page.locator("#recordings h3").all_inner_texts() == [MARKUP, "control"]
    assert page.inner_text("#notes").count(MARKUP) == 3
    assert page.locator("#usage rect").count() == page.locator("#usage circle").count() == 6


def test_the_time_line_zooms_from_hours_to_frames_and_says_what_it_left_out(show, monkeypatch):
    monkeypatch.setattr("etcic.report.page.glimpses.REELS_BUDGET", 50_000)
    result = sensors(400_000, 1000, 1)
    result.recording.values[200_000:200_100] = np.nan
    page = show([result])
    expect(page.locator("#kept")).to_contain_text("only a sample of this recording: 8.")
    assert abs(click_at(page, 0.5) - 200_000) < 2000
    for _ in range(10):
        page.keyboard.press("+")
    first, last = click_at(page, 0.02), click_at(page, 0.98)
    assert 0 < last - first <= 10
    page.keyboard.press("ArrowLeft")
    state, seconds = result.labels[last - 1], (last - 1) / 50
    clock = f"1:{seconds // 60 % 60:02.0f}:{seconds % 60:05.2f}"
    expect(page.locator("#moment")).to_contain_text(f"state {state} at {clock}, frame {last - 1}")


def test_times_and_gaps_are_the_recordings_own_across_a_pause(show):
    result = sensors(100, 25)
    result.recording.values[75:, :2] = np.nan
    result.recording.breaks = np.array([50])
    result.recording.times = np.arange(100) / 50 + 60 * (np.arange(100) >= 50)
    page = show([result])
    assert click_at(page, 0.805) == 80
    expect(page.locator("#moment")).to_contain_text("1:01.60, frame 80 confidence 0.80, 25% miss")


def test_a_click_shows_that_moment_of_a_video(show, tmp_path):
    shades = 2 * np.arange(100, dtype=np.uint8)
    path = films.write(tmp_path / "a.avi", np.tile(shades[:, None, None], (1, 32, 48)))
    recording = Recording(shades[:, None] * 1.0, ["shade"], 25.0, "video", source=path)
    page = show([result_of(recording, np.arange(100) // 50)])
    assert click_at(page, 0.905) == 90
    page.wait_for_function(
        f"() => Math.abs(({CENTRE})(document.querySelector('#player canvas')) - 180) < 4"
    )
