"""A site goes into a folder without harm to anything else there."""

import hashlib
import json
from pathlib import PurePosixPath

import pytest

from argsmith.diagnostics import BadInput
from argsmith.render.site.install import RECORD, install


def put(out, **pages):
    install({PurePosixPath(f"{name}.html"): data for name, data in pages.items()}, out)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_rebuild_drops_its_own_stale_pages_and_nothing_else(tmp_path):
    (tmp_path / "CNAME").write_bytes(b"mine")
    put(tmp_path, index=b"1", old=b"\xff", edited=b"1")
    (tmp_path / "edited.html").write_bytes(b"now mine")
    put(tmp_path, index=b"2")
    found = contents(tmp_path)
    del found[RECORD]
    assert found == {"CNAME": b"mine", "index.html": b"2", "edited.html": b"now mine"}


@pytest.mark.parametrize("obstacle", ["file", "edit", "folder", "link", "dangling link", "record"])
def test_nothing_is_written_if_something_is_in_the_way(tmp_path, obstacle):
    out = tmp_path / "site"
    put(out, index=b"1", gone=b"1")
    (tmp_path / "outside").write_bytes(b"mine")
    match obstacle:
        case "file":
            (out / "new.html").write_bytes(b"mine")
        case "edit":
            (out / "index.html").write_bytes(b"mine")
        case "folder":
            (out / "new.html").mkdir()
        case "link":
            (out / "new.html").symlink_to(tmp_path / "outside")
        case "dangling link":
            (out / "new.html").symlink_to(tmp_path / "nothing")
        case "record":
            (out / RECORD).write_bytes(b"[mine")
    before = contents(tmp_path)
    with pytest.raises(BadInput, match="choose another --out"):
        put(out, index=b"2", new=b"2")
    assert contents(tmp_path) == before


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "site").write_bytes(b"mine")
    with pytest.raises(BadInput, match="is not a folder"):
        put(tmp_path / "site", index=b"1")


def test_a_record_cannot_reach_outside_its_folder(tmp_path):
    out, outside = tmp_path / "site", tmp_path / "outside"
    out.mkdir()
    outside.write_bytes(b"mine")
    (out / "up").symlink_to(tmp_path)
    names = ["../outside", str(outside), "up/outside", "nul\0"]
    record = dict.fromkeys(names, hashlib.sha256(b"mine").hexdigest()) | {"up": "", "x": None}
    (out / RECORD).write_text(json.dumps({"argsmith-site": record}), encoding="utf-8")
    put(out, index=b"1")
    assert outside.read_bytes() == b"mine"
    assert (out / "up").is_symlink()
