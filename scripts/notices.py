"""Writes NOTICES.txt from Cargo.lock: the licences of the crates in the binary, the wheel and the page.

With --check it writes nothing, and fails if that file is out of date.
"""

import json
import os
import re
import subprocess
import sys
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
OUTPUT = ROOT / "NOTICES.txt"
RULE = "\n\n" + "=" * 80 + "\n"
LICENCE_FILE = re.compile(r"(licen[sc]e|copying|copyright|notice|unlicense)", re.IGNORECASE)
# Nothing in these is compiled in.
UNUSED_FOLDERS = {"tests", "test", "examples", "benches", "fuzz", "docs", ".github"}
CODE = {".rs", ".py", ".toml", ".tpl", ".hbs"}
PREFACE = """HARE holds the work of others, under the terms below. Each crate's source is at
https://crates.io/crates/NAME/VERSION, and is used unchanged. Where a crate offers the MIT licence among others, HARE
takes that one. HARE also holds Rust's standard library, which is copyright The Rust Project Contributors, under the MIT
licence."""

Package = dict[str, Any]


def cargo(*arguments: str) -> str:
    command = [os.environ.get("CARGO", "cargo"), *arguments, "--locked"]
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def shipped_packages() -> list[Package]:
    """Those of others that are linked on any platform that HARE is released for."""
    targets = tomllib.loads((ROOT / "deny.toml").read_text("utf-8"))["graph"]["targets"]
    options = ["--workspace", "--exclude=hare-page-builder", "--edges=normal,no-proc-macro", "--prefix=none"]
    tree = cargo("tree", *options, *(f"--target={target}" for target in targets))
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    shipped = [own for own in packages if own["source"] and (own["name"], f"v{own['version']}") in linked]
    return sorted(shipped, key=lambda own: (own["name"], own["version"]))


def licence_files(package: Package) -> list[Path]:
    """With those of the C code, fonts and tables that a crate brings in its folders."""
    folder = Path(package["manifest_path"]).parent
    named = [path for path in folder.rglob("*") if LICENCE_FILE.match(path.name) or path.parent.name == "LICENSES"]
    texts = [path for path in named if path.is_file() and path.suffix not in CODE]
    files = sorted(path for path in texts if UNUSED_FOLDERS.isdisjoint(path.relative_to(folder).parts))
    has_choice = " AND " not in (package["license"] or "")
    if has_choice and any(path.parent == folder and "MIT" in path.name.upper() for path in files):
        others = re.compile("APACHE|UNLICENSE|ZLIB|0BSD|BOOST", re.IGNORECASE)
        return [path for path in files if path.parent != folder or not others.search(path.name)]
    return files


def terms(package: Package) -> list[str]:
    texts = [path.read_text("utf-8", errors="replace") for path in licence_files(package)]
    if not texts:
        authors = ", ".join(author.split(" <")[0] for author in package["authors"]) or "its authors"
        return [f"Copyright {authors}. The crate has no licence file, and names its licence as {package['license']}."]
    return ["\n".join(line.rstrip() for line in text.splitlines()).strip("\n") for text in texts]


def notices() -> str:
    """Crates with the same text share it."""
    texts: dict[str, str] = {}
    holders: dict[str, list[str]] = defaultdict(list)
    for package in shipped_packages():
        for text in terms(package):
            words = " ".join(text.split())
            texts.setdefault(words, text)
            holders[words].append(f"{package['name']} {package['version']}")
    sections = ["\n".join(dict.fromkeys(holders[words])) + "\n\n" + text for words, text in texts.items()]
    return RULE.join([PREFACE, *sections]) + "\n"


def main() -> None:
    if "--check" not in sys.argv:
        OUTPUT.write_text(notices(), "utf-8", newline="\n")
    elif OUTPUT.read_text("utf-8") != notices():
        sys.exit("NOTICES.txt is out of date. Run scripts/notices.py.")


if __name__ == "__main__":
    main()
