import pytest

from typed.importing import import_script


@pytest.fixture
def imported(tmp_path):
    def run_import(files, name="", **options):
        return import_script(tmp_path, files, name, **options)

    return run_import
