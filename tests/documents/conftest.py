import shutil
import subprocess

import pytest

import dragoman


@pytest.fixture(scope="session")
def t5():
    return dragoman.Translator.load("google-t5/t5-small", "en", "fr", threads=1)


@pytest.fixture(scope="session")
def convert(tmp_path_factory):
    if not (shutil.which("soffice") and shutil.which("pdftotext")):
        pytest.skip("LibreOffice and poppler are not installed: run .ci/install-system-packages")
    folder = tmp_path_factory.mktemp("office")

    def run(path, format):
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", format, "--outdir", folder, path]
        subprocess.run(command, check=True, capture_output=True, timeout=300)
        return folder / f"{path.stem}.{format}"

    return run
