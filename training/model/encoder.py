"""The published int8 MiniLM in PyTorch, with a low-rank change to each of its matrices."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn
from torch.nn import functional

from sail_core.readers.tuning import LEVELS

RANK = 32
ATTENTION_HEADS = 12
WORDS = "embeddings.word_embeddings.weight_quantized"
_GAIN = 2.0


class Published:
    """The tensors in the model's file."""

    def __init__(self, path: Path) -> None:
        self.file = path.read_bytes()
        graph = onnx.load_from_string(self.file).graph
        self.tensors = {each.name: to_array(each) for each in graph.initializer}
        self.matrices = {
            node.name.removesuffix("/MatMul_quant")[1:].replace("/", "."): node.input[1]
            for node in graph.node
            if node.op_type == "MatMulInteger"
        }
        self.depth = len(self.matrices) // 6

    def __getitem__(self, name: str) -> Tensor:
        return torch.tensor(self.tensors[name]).float()

    def place(self, name: str) -> int:
        return self.file.index(self.tensors[name].tobytes())

    def embeddings(self, kind: str) -> Tensor:
        name = f"embeddings.{kind}_embeddings.weight_"
        return (self[name + "quantized"] - self[name + "zero_point"]) * self[name + "scale"]

    def norm(self, name: str) -> nn.LayerNorm:
        weight, bias = self[f"{name}.LayerNorm.weight"], self[f"{name}.LayerNorm.bias"]
        norm = nn.LayerNorm(len(weight), eps=1e-12)
        norm.load_state_dict({"weight": weight, "bias": bias})
        return norm.requires_grad_(False)


class _Product(torch.autograd.Function):
    """Multiplies by the rounded matrix, and passes the gradient to the factors of its change."""

    @staticmethod
    def forward(context, rows, matrix, bias, down, up):
        context.save_for_backward(rows, matrix, down, up)
        return torch.addmm(bias, rows, matrix)

    @staticmethod
    def backward(context, slope):
        rows, matrix, down, up = context.saved_tensors
        return slope @ matrix.T, None, None, rows.T @ (slope @ up.T), (rows @ down).T @ slope


class _Tuned(nn.Module):
    def __init__(self, model: Published, name: str) -> None:
        super().__init__()
        matrix = model.matrices[name]
        self.place, self.levels = model.place(matrix), model[matrix]
        self.step = model[matrix.replace("quantized", "scale")]
        self.bias = model[f"{name}.bias"].bfloat16()
        rows, columns = self.levels.shape
        self.down = nn.Parameter(torch.randn(rows, RANK) / (3 * rows) ** 0.5)
        self.up = nn.Parameter(torch.zeros(RANK, columns))

    def forward(self, rows: Tensor) -> Tensor:
        up = _GAIN * self.up
        with torch.no_grad():  # Just as the reader will round it.
            levels = torch.addmm(self.levels, self.down, up / self.step).round_()
            matrix = levels.clamp_(-LEVELS, LEVELS).mul_(self.step).bfloat16()
        return _Product.apply(rows, matrix, self.bias, self.down.bfloat16(), up.bfloat16())

    def arrays(self) -> dict[str, Tensor]:
        return {f"down{self.place}": self.down, f"up{self.place}": _GAIN * self.up / self.step}


class _Layer(nn.Module):
    def __init__(self, model: Published, name: str) -> None:
        super().__init__()
        parts = ("query", "key", "value")
        self.attend = nn.ModuleList(_Tuned(model, f"{name}.attention.self.{p}") for p in parts)
        self.gather = _Tuned(model, f"{name}.attention.output.dense")
        self.widen = _Tuned(model, f"{name}.intermediate.dense")
        self.narrow = _Tuned(model, f"{name}.output.dense")
        self.first_norm = model.norm(f"{name}.attention.output")
        self.second_norm = model.norm(f"{name}.output")

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        shape = len(mask), mask.shape[-1], ATTENTION_HEADS, -1
        query, key, value = (each(tokens).view(shape).transpose(1, 2) for each in self.attend)
        # PyTorch's own attention takes twice as long as all the rest, in bfloat16 on a CPU.
        seen = ((query / query.shape[-1] ** 0.5) @ key.mT).add_(mask).softmax(-1) @ value
        tokens = self.first_norm(tokens + self.gather(seen.transpose(1, 2).reshape(tokens.shape)))
        return self.second_norm(tokens + self.narrow(functional.gelu(self.widen(tokens))))


class Encoder(nn.Module):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.published = model = Published(path)
        self.words = model.embeddings("word") + model.embeddings("token_type")[0]
        self.positions, self.norm = model.embeddings("position"), model.norm("embeddings")
        self.layers = nn.ModuleList(_Layer(model, f"encoder.layer.{n}") for n in range(model.depth))

    def forward(self, ids: Tensor, positions: Tensor, text: Tensor) -> Tensor:
        """A vector for each token. Several texts share a row, and each sees only itself."""
        mask = (text[:, :, None] != text[:, None, :])[:, None].bfloat16() * -1e4
        tokens = self.norm(self.words[ids] + self.positions[positions]).flatten(0, 1).bfloat16()
        for layer in self.layers:
            tokens = layer(tokens, mask)
        return tokens.float()

    def arrays(self) -> dict[str, np.ndarray]:
        tuned = [each for each in self.modules() if isinstance(each, _Tuned)]
        factors = {name: half(value) for each in tuned for name, value in each.arrays().items()}
        words = self.published.place(WORDS), *self.published.tensors[WORDS].shape
        return factors | {"places": np.array([each.place for each in tuned]), "words": words}


def half(values: Tensor) -> np.ndarray:
    return values.detach().numpy().astype(np.float16, order="C")
