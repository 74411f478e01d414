import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from dragoman.errors import DragomanError
from dragoman.models.tensor_files import read_tensors


@pytest.fixture(params=[True, False], ids=["zip", "stream"])
def save(request, tmp_path):
    def save(content):
        torch.save(content, tmp_path / "pytorch_model.bin", _use_new_zipfile_serialization=request.param)
        return tmp_path / "pytorch_model.bin"

    return save


def test_views_parameters_and_every_float_type_are_read(save):
    table = torch.randn(6, 4)
    tensors = torch.nn.Linear(2, 3).state_dict()
    tensors |= {
        "whole": table,
        "turned": table.T,
        "part": table[2:5, 1:],
        "parameter": torch.nn.Parameter(table),
    }
    tensors |= {
        "half": table.half(),
        "bf16": table.bfloat16(),
        "long": torch.arange(3),
        "scalar": torch.tensor(2.5),
    }
    found = read_tensors([save(tensors)], "m")
    assert found.keys() == tensors.keys()
    for name, tensor in tensors.items():
        np.testing.assert_array_equal(found[name], tensor.detach().float().numpy())


def test_code_in_a_checkpoint_is_refused_and_not_run(save, tmp_path):
    class Touch:
        def __reduce__(self):
            return open, (str(tmp_path / "touched"), "w")

    with pytest.raises(DragomanError, match="more than tensors"):
        read_tensors([save({"weight": torch.ones(2), "extra": Touch()})], "m")
    assert not (tmp_path / "touched").exists()


def test_a_file_cut_short_is_told_as_damage(save):
    path = save({"weight": torch.ones(1000)})
    path.write_bytes(path.read_bytes()[:-500])
    with pytest.raises(DragomanError, match="damaged"):
        read_tensors([path], "m")


def test_bf16_safetensors(tmp_path):
    table = torch.randn(3, 2).bfloat16()
    save_file({"table": table}, tmp_path / "model.safetensors")
    np.testing.assert_array_equal(read_tensors([tmp_path / "model.safetensors"], "m")["table"], table.float())
