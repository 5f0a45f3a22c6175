"""Pages in headless Chromium, without a driver: a script runs beside the page and prints its answer."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--allow-file-access-from-files"),
]
_HARNESS = """<!DOCTYPE html><meta charset="utf-8"><pre id="answer"></pre>
<script>
function probe(window, document) {{ const $ = (selector) => document.querySelector(selector); {script} }}
function run(frame) {{
  let answer;
  try {{ answer = probe(frame.contentWindow, frame.contentDocument); }}
  catch (error) {{ answer = {{error: String(error)}}; }}
  document.getElementById("answer").textContent = JSON.stringify(answer);
}}
</script>
<iframe src="{page}" width="{width}" height="700" style="border:0" onload="run(this)"></iframe>
"""


def chromium():
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    if not found and os.environ.get("CI"):
        pytest.fail("chromium is not installed")
    return found or pytest.skip("needs chromium")


def ask(page, script, width=1200, fragment=""):
    """What `script` returns once the page has loaded at that width. It has `window`, `document` and `$`."""
    harness = page.with_name("harness.html")
    harness.write_text(_HARNESS.format(page=page.name + fragment, script=script, width=width), encoding="utf-8")
    as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    profile = f"--user-data-dir={page.with_name('profile')}"
    command = [chromium(), *_FLAGS, *as_root, profile, "--dump-dom", harness.as_uri()]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", timeout=120, check=False)
    answer = re.search(r'<pre id="answer">(.+?)</pre>', done.stdout, re.S)
    assert answer, done.stderr
    return json.loads(html.unescape(answer[1]))
