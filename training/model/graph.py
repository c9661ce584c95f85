"""Writes the ONNX graph that the reader runs. It has none of the encoder's matrices in it.

The published graph spends a quarter of its time on batches, masks and reshaping. This one takes
one text, and works out each layer's queries, keys and values in a single product.
"""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from training.model.encoder import ATTENTION_HEADS, WORDS, Published

_RUNTIME = "com.microsoft"
_OF_THE_RUNTIME = {"DynamicQuantizeMatMul", "FusedMatMul", "Gelu"}


def graph(model: Published) -> bytes:
    built = _Graph(model)
    tokens = built.embeddings("input_ids")
    for n in range(model.depth):
        tokens = built.layer(tokens, f"encoder.layer.{n}")
    whole = helper.make_graph(
        built.nodes,
        "reader",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])],
        [helper.make_tensor_value_info(tokens, TensorProto.FLOAT, None)],
        built.tensors,
    )
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    return helper.make_model(whole, opset_imports=versions, ir_version=8).SerializeToString()


class _Graph:
    """Each method adds some nodes, and gives the name of their result."""

    def __init__(self, model: Published) -> None:
        self.model = model
        self.width = len(model["embeddings.LayerNorm.bias"])
        self.nodes, self.tensors = [], []

    def embeddings(self, ids: str) -> str:
        positions = self._op("Range", self._ours(0), self._op("Size", ids), self._ours(1))
        kind = self._looked_up("token_type", self._ours([0]))
        words = self._op("Add", self._looked_up("word", ids), kind)
        return self._norm(words, self._looked_up("position", positions), "embeddings")

    def layer(self, tokens: str, name: str) -> str:
        seen = self._dense(self._attend(tokens, name), f"{name}.attention.output.dense")
        tokens = self._norm(seen, tokens, f"{name}.attention.output")
        wide = self._op("Gelu", self._dense(tokens, f"{name}.intermediate.dense"))
        return self._norm(self._dense(wide, f"{name}.output.dense"), tokens, f"{name}.output")

    def _attend(self, tokens: str, name: str) -> str:
        size, parts = self.width // ATTENTION_HEADS, ("query", "key", "value")
        mixed = self._dense(tokens, *(f"{name}.attention.self.{part}" for part in parts))
        mixed = self._op("Reshape", mixed, self._ours([-1, 3 * ATTENTION_HEADS, size]))
        by_head = self._op("Transpose", mixed, perm=[1, 0, 2])
        query, key, value = outputs = [f"{by_head}.{part}" for part in parts]
        self.nodes.append(helper.make_node("Split", [by_head], outputs))
        scores = self._op("FusedMatMul", query, key, transB=1, alpha=size**-0.5)
        seen = self._op("MatMul", self._op("Softmax", scores), value)
        by_token = self._op("Transpose", seen, perm=[1, 0, 2])
        return self._op("Reshape", by_token, self._ours([1, -1, self.width]))

    def _dense(self, rows: str, *names: str) -> str:
        matrices = [self.model.matrices[name] for name in names]
        matrix = self._op("Concat", *map(self._theirs, matrices), axis=1)
        scales = (name.replace("quantized", "scale") for name in matrices)
        scale = self._op("Concat", *map(self._theirs, scales), axis=0)
        bias = self._op("Concat", *(self._theirs(f"{name}.bias") for name in names), axis=0)
        return self._op("DynamicQuantizeMatMul", rows, matrix, scale, "", bias)

    def _norm(self, change: str, tokens: str, name: str) -> str:
        weights = (self._theirs(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        summed = self._op("Add", change, tokens)
        return self._op("LayerNormalization", summed, *weights, epsilon=1e-12)

    def _looked_up(self, kind: str, ids: str) -> str:
        name = f"embeddings.{kind}_embeddings.weight_"
        rows = self._op("Gather", self._theirs(name + "quantized"), ids)
        scaling = (self._ours(self.model.tensors[name + part]) for part in ("scale", "zero_point"))
        return self._op("DequantizeLinear", rows, *scaling)

    def _op(self, kind: str, *inputs: str, **settings: object) -> str:
        name, domain = f"n{len(self.nodes)}", _RUNTIME if kind in _OF_THE_RUNTIME else ""
        self.nodes.append(helper.make_node(kind, inputs, [name], domain=domain, **settings))
        return name

    def _ours(self, values: object) -> str:
        self.tensors.append(numpy_helper.from_array(np.asarray(values), f"t{len(self.tensors)}"))
        return self.tensors[-1].name

    def _theirs(self, name: str) -> str:
        """A small tensor is copied. The reader supplies each large one, named by its place."""
        values = self.model.tensors[name]
        if name != WORDS and name not in self.model.matrices.values():
            return self._ours(values)
        kind = helper.np_dtype_to_tensor_dtype(values.dtype)
        tensor = TensorProto(name=str(self.model.place(name)), data_type=kind, dims=values.shape)
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="supplied")
        self.tensors.append(tensor)
        return tensor.name
