"""Check that the base install needs no compiler on any supported Python and platform.

Run it with the Python of an environment that has arde. Resolving for each target in turn would
take minutes, so pip is asked once for the files of each compiled dependency.
"""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distribution, requires
from itertools import chain, product
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from packaging import tags
from packaging.requirements import Requirement
from packaging.utils import InvalidWheelFilename, canonicalize_name, parse_wheel_filename

PYTHONS = [(3, minor) for minor in range(11, 15)]
_LINUX = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, 29))]
PLATFORMS = {
    "Linux x86_64": [f"{tag}_x86_64" for tag in _LINUX],
    "Linux aarch64": [f"{tag}_aarch64" for tag in _LINUX],
    "macOS arm64": list(tags.mac_platforms((14, 0), "arm64")),
    "Windows x64": ["win_amd64"],
}


def dependencies(project):
    """Return the versions allowed of each package that a project needs, directly or not."""
    allowed, waiting = {}, [project]
    while waiting:
        for needed in map(Requirement, requires(waiting.pop()) or ()):
            if needed.marker is None or needed.marker.evaluate({"extra": ""}):
                name = canonicalize_name(needed.name)
                waiting += [name] * (name not in allowed)
                allowed[name] = needed.specifier & allowed.get(name, "")
    return allowed


def wheel_tags(name, versions):
    """Return the tags of the wheels that the index has of these versions."""
    with TemporaryDirectory() as folder:
        # pip's log names every file, whether it suits this machine or not.
        path = Path(folder, "log")
        command = [sys.executable, "-m", "pip", "index", "versions", "-qq", "--log", path, name]
        subprocess.run([*command, "--disable-pip-version-check"], check=True)
        log = path.read_text(encoding="utf-8")
    found = set()
    for file in set(re.findall(r"/([^/\s]+\.whl)", log)):
        try:
            _, version, _, own = parse_wheel_filename(unquote(file))
        except InvalidWheelFilename:  # which pip would pass over too
            continue
        if version in versions and not version.is_prerelease:
            found |= own
    return found


def faults(name, versions):
    found = wheel_tags(name, versions)
    for python, (platform, own) in product(PYTHONS, PLATFORMS.items()):
        abi = "cp{}{}".format(*python)
        suited = [*tags.cpython_tags(python, [abi], own), *tags.compatible_tags(python, abi, own)]
        if found.isdisjoint(suited):
            yield f"{name}{versions} has no wheel for {abi} on {platform}."


def main():
    compiled = {
        name: versions
        for name, versions in dependencies("arde").items()
        if "-none-any" not in distribution(name).read_text("WHEEL")
    }
    with ThreadPoolExecutor(2) as pool:
        missing = list(chain(*pool.map(lambda pair: list(faults(*pair)), compiled.items())))
    if missing:
        sys.exit("\n".join(missing))
    print(f"These have wheels for every target: {', '.join(sorted(compiled))}.")


if __name__ == "__main__":
    main()
