"""Finding the model: once, without the network after that, and with one clear error."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from sail_core.errors import ModelError
from sail_core.readers import default_reader
from sail_core.readers.model_files import from_hub

CLAIM = "I think heavier objects always fall faster"


@pytest.fixture
def folder(tmp_path):
    files = from_hub()
    shutil.copy(files.model, tmp_path / "model_quantized.onnx")
    shutil.copy(files.vocabulary, tmp_path / "tokenizer.json")
    return tmp_path


def run(program, **environment):
    return subprocess.run(
        [sys.executable, "-c", program],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )


def test_threads_get_one_reader_from_a_folder_and_it_reads_alike(folder):
    with ThreadPoolExecutor(4) as pool:
        [reader] = set(pool.map(default_reader, [folder, str(folder)] * 2))
    assert reader.read(CLAIM) == default_reader().read(CLAIM)


@pytest.mark.parametrize("name", ["model_quantized.onnx", "tokenizer.json"])
def test_a_file_with_one_byte_more_is_refused(folder, name):
    with (folder / name).open("ab") as file:
        file.write(b" ")
    with pytest.raises(ModelError, match=f"{name} is damaged.*SAIL_MODEL.*RuleReader"):
        default_reader(folder)


def test_the_environment_names_the_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SAIL_MODEL", str(tmp_path / "nowhere"))
    with pytest.raises(ModelError, match=r"nowhere holds no encoder.*SAIL_MODEL.*RuleReader"):
        default_reader()


def test_no_download_is_one_error(tmp_path):
    program = "from sail_core.readers import default_reader; default_reader()"
    failed = run(program, HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1", SAIL_MODEL="")
    last = failed.stderr.splitlines()[-1]
    assert all(part in last for part in ("ModelError", "downloaded", "SAIL_MODEL", "RuleReader"))


def test_importing_loads_no_model_and_a_later_start_opens_no_socket():
    default_reader()
    program = """if True:
        import sys
        used = []
        sys.addaudithook(lambda event, _: event in (
            "socket.connect", "socket.getaddrinfo") and used.append(event))
        import sail_core.readers
        print({"onnxruntime", "tokenizers", "huggingface_hub"} & set(sys.modules))
        print(sail_core.readers.default_reader().read("why?").asks, used)
    """
    assert run(program).stdout.splitlines() == ["set()", "True []"]
