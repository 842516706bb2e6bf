"""A failed download names its own cause."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from arde import ArdeError
from arde.core.published import encoder_file

ENCODER = {"name": "not/cached", "revision": "main"}


class Forbidding(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_error(403)


def test_offline_mode_is_named():
    with pytest.raises(ArdeError, match="HF_HUB_OFFLINE forbids"):
        encoder_file(ENCODER, "tokenizer.json")


def test_a_mirrors_refusal_is_named(tmp_path):
    with HTTPServer(("127.0.0.1", 0), Forbidding) as mirror:
        threading.Thread(target=mirror.serve_forever, args=(0.01,), daemon=True).start()
        settings = {
            "HF_ENDPOINT": f"http://127.0.0.1:{mirror.server_port}",
            "HF_HOME": str(tmp_path),
            "HF_HUB_OFFLINE": "0",
            "HF_TOKEN": "",
            "no_proxy": "*",
        }
        program = f"import arde.core.published as p; p.encoder_file({ENCODER}, 'tokenizer.json')"
        run = subprocess.run(
            [sys.executable, "-c", program],
            env=os.environ | settings,
            capture_output=True,
            text=True,
        )
        mirror.shutdown()
    assert "answered with status 403" in run.stderr
