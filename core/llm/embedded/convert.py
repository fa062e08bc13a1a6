"""Turning published SmolLM weights into the GGUF file that llama.cpp runs, with numpy alone."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Precision
from numpy.typing import NDArray

# Four bits ruin a tiny model and would save little.
_TINY_MODEL_WEIGHTS = 500_000_000
_ROWS_AT_ONCE = 128

# SmolLM3's own template starts with the date, which would change close votes from day to day.
_ANSWER = "<|im_start|>assistant\n<think>\n\n</think>\n"
_WITHOUT_THINKING = (
    "{% for message in messages %}"
    "{{ ANSWER if message.role == 'assistant' else '<|im_start|>' + message.role + '\n' }}"
    "{{ message.content + '<|im_end|>\n' }}"
    "{% endfor %}"
    "{{ ANSWER if add_generation_prompt else '' }}"
).replace("ANSWER", repr(_ANSWER))


class Unconvertible(Exception):
    """The weights are not of a kind that we know how to convert."""


@dataclass(frozen=True)
class Family:
    architecture: gguf.MODEL_ARCH
    pre_tokenizer: str
    chat_template: str | None = None


@dataclass(frozen=True)
class Tensor:
    name: str
    bfloat16: NDArray[np.uint16]


def family_of(config: dict[str, Any]) -> Family:
    """Recognise a model by its config.json. Other Llamas split text differently from SmolLM2."""
    match config:
        case {"model_type": "smollm3"}:
            return Family(gguf.MODEL_ARCH.SMOLLM3, "smaug-bpe", _WITHOUT_THINKING)
        case {"model_type": "llama", "vocab_size": 49152}:
            return Family(gguf.MODEL_ARCH.LLAMA, "smollm")
    raise Unconvertible("only SmolLM2 and SmolLM3 can be converted")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def convert(folder: Path, target: Path, report: Callable[[int, int], None]) -> None:
    """Write one tensor at a time, reporting the weights done and the weights in all."""
    config = read_json(folder / "config.json")
    family = family_of(config)
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[family.architecture])
    _describe_network(writer, config)
    _describe_tokenizer(writer, folder, config, family)

    tensors = [t for shard in sorted(folder.glob("*.safetensors")) for t in _tensors_in(shard)]
    total = sum(tensor.bfloat16.size for tensor in tensors)
    names = gguf.get_tensor_name_map(family.architecture, config["num_hidden_layers"])
    for tensor in tensors:
        name = names.get_name(tensor.name, try_suffixes=(".weight",))
        if name is None:
            raise Unconvertible(f"the tensor {tensor.name} is unknown")
        shape, precision = tensor.bfloat16.shape, _precision_of(tensor, total)
        size = int(np.prod(gguf.quant_shape_to_byte_shape(shape, precision)))
        writer.add_tensor_info(name, shape, np.dtype(np.float32), size, precision)

    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        done = 0
        for tensor in tensors:
            weights = _in_rotary_order(tensor, config)
            writer.write_tensor_data(_quantize(weights, _precision_of(tensor, total)))
            done += weights.size
            report(done, total)
    finally:
        writer.close()


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])


def _describe_tokenizer(
    writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any], family: Family
) -> None:
    tokenizer = read_json(folder / "tokenizer.json")
    options = read_json(folder / "tokenizer_config.json")
    tokens = [""] * config["vocab_size"]
    kinds = [gguf.TokenType.NORMAL] * len(tokens)
    for text, index in tokenizer["model"]["vocab"].items():
        tokens[index] = text
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]], kinds[added["id"]] = added["content"], kind
    merges = [m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]]

    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(family.pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges(merges)
    writer.add_add_bos_token(False)
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(tokens.index(options["eos_token"]))
    writer.add_chat_template(
        family.chat_template
        or options.get("chat_template")
        or (folder / "chat_template.jinja").read_text("utf-8")
    )


def _tensors_in(shard: Path) -> Iterator[Tensor]:
    """Map a safetensors file: the header's length, a JSON header, then the numbers."""
    content = np.asarray(np.memmap(shard, np.uint8, "r"))
    header_end = 8 + int.from_bytes(content[:8].tobytes(), "little")
    header = json.loads(content[8:header_end].tobytes())
    header.pop("__metadata__", None)
    for name, entry in header.items():
        if entry["dtype"] != "BF16":
            raise Unconvertible(f"its weights are {entry['dtype']}, not BF16")
        start, end = (header_end + offset for offset in entry["data_offsets"])
        yield Tensor(name, content[start:end].view(np.uint16).reshape(entry["shape"]))


def _precision_of(tensor: Tensor, model_weights: int) -> Precision:
    if tensor.bfloat16.ndim == 1:
        return Precision.F32
    if "embed_tokens" in tensor.name or model_weights < _TINY_MODEL_WEIGHTS:
        return Precision.Q8_0
    return Precision.Q4_0


def _in_rotary_order(tensor: Tensor, config: dict[str, Any]) -> NDArray[np.uint16]:
    """Interleave the two halves of each query and key head, as llama.cpp pairs them."""
    weights = tensor.bfloat16
    if tensor.name.endswith("q_proj.weight"):
        heads = config["num_attention_heads"]
    elif tensor.name.endswith("k_proj.weight"):
        heads = config["num_key_value_heads"]
    else:
        return weights
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def _quantize(bfloat16: NDArray[np.uint16], precision: Precision) -> NDArray[Any]:
    rows = np.atleast_2d(bfloat16)
    batches = (rows[i : i + _ROWS_AT_ONCE] for i in range(0, len(rows), _ROWS_AT_ONCE))
    # A bfloat16 is the upper half of a float32.
    floats = ((batch.astype(np.uint32) << 16).view(np.float32) for batch in batches)
    return np.concatenate([gguf.quantize(batch, precision) for batch in floats])
