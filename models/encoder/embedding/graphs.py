"""Adding steps before and after an ONNX graph. The steps are written in ONNX's own text syntax."""

from collections.abc import Mapping, Sequence

import onnx
from onnx import TensorProto, helper
from onnx.compose import add_prefix
from onnx.parser import parse_graph

OPSET = 18
_IR_VERSION = 9
_INPUTS = ("input_ids", "attention_mask")


def wrap(
    inner: onnx.ModelProto,
    before: str,
    feeds: Mapping[str, str],
    result: str,
    after: str,
    output: str,
    constants: Sequence[TensorProto] = (),
) -> onnx.ModelProto:
    """A graph from token ids to `output`, which uses up `inner`.

    `feeds` names the value for each input of `inner`, whose first output the steps `after` know as `result`.
    """
    scope = f"{result}/"
    graph = add_prefix(inner, scope, inplace=True).graph
    nodes = [
        *_steps(before),
        *(helper.make_node("Identity", [value], [scope + name]) for name, value in feeds.items()),
        *graph.node,
        helper.make_node("Identity", [graph.output[0].name], [result]),
        *_steps(after),
    ]
    whole = helper.make_graph(
        nodes,
        output,
        [helper.make_tensor_value_info(name, TensorProto.INT64, ["texts", "tokens"]) for name in _INPUTS],
        [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["texts", output])],
        [*graph.initializer, *constants],
    )
    versions = {"ai.onnx.ml": 2} | {entry.domain: entry.version for entry in inner.opset_import}
    opsets = [helper.make_opsetid(domain, version) for domain, version in versions.items()]
    return helper.make_model(whole, opset_imports=opsets, ir_version=max(_IR_VERSION, inner.ir_version))


def _steps(text: str) -> list[onnx.NodeProto]:
    return list(parse_graph(f"steps () => () {{ {text} }}").node)
