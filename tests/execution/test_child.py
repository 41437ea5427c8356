"""The launcher of child processes."""

import pytest

from argsmith.execution.child import Child


def test_it_works_in_a_scratch_folder_that_goes_away():
    with Child() as child:
        child.start(["-c", "open('made', 'w').close(); raise SystemExit(3)"])
        assert child.wait(30) == 3
        assert (child.work / "made").exists()
        assert child.failure() == "exit status 3"
    assert not child.folder.exists()


def test_lines_go_both_ways_and_a_failure_is_explained():
    with Child() as child:
        child.start(
            ["-c", "print(input().upper(), flush=True); import pytest"], site=False, pipes=True
        )
        child.write_line("word")
        assert child.read_line(30) == "WORD\n"
        assert child.read_line(30) == ""
        assert child.failure() == "ModuleNotFoundError: No module named 'pytest'"


def test_a_silent_child_times_out_and_is_ended():
    with Child() as child:
        child.start(["-c", "import time; time.sleep(600)"], pipes=True)
        with pytest.raises(TimeoutError):
            child.read_line(0.05)
        with pytest.raises(TimeoutError):
            child.wait(0.05)
    assert child.wait(0) != 0
