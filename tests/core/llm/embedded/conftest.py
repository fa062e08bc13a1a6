import json
import shutil
from types import SimpleNamespace

import huggingface_hub
import numpy as np
import pytest

WIDTH, VOCABULARY = 64, 259
CONFIG = {
    "model_type": "smollm3",
    "vocab_size": VOCABULARY,
    "hidden_size": WIDTH,
    "intermediate_size": WIDTH,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "num_key_value_heads": 2,
    "max_position_embeddings": 8192,
    "rms_norm_eps": 1e-6,
    "rope_theta": 10000.0,
    "bos_token_id": 257,
}


def write_weights(path):
    """One layer in which every number of a row is the row's index."""
    matrices = [f"self_attn.{name}_proj" for name in "qkvo"]
    matrices += [f"mlp.{name}_proj" for name in ("gate", "up", "down")]
    shapes = {"embed_tokens": (VOCABULARY, WIDTH), "norm": (WIDTH,)}
    shapes |= {f"layers.0.{name}": (WIDTH, WIDTH) for name in matrices}
    shapes |= {f"layers.0.{name}_layernorm": (WIDTH,) for name in ("input", "post_attention")}
    header, numbers = {"__metadata__": {}}, b""
    for name, shape in shapes.items():
        data = (np.indices(shape)[0].astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)
        span = [len(numbers), len(numbers) + data.nbytes]
        header[f"model.{name}.weight"] = {"dtype": "BF16", "shape": shape, "data_offsets": span}
        numbers += data.tobytes()
    described = json.dumps(header).encode()
    path.write_bytes(len(described).to_bytes(8, "little") + described + numbers)


@pytest.fixture
def repository(tmp_path):
    """A folder laid out as SmolLM3 is published, with a model of a few kilobytes."""
    folder = tmp_path / "repository"
    folder.mkdir()
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    tokens = [*map(chr, [*printable, *range(256, 256 + 256 - len(printable))]), "hi"]
    tokenizer = {
        "model": {"vocab": {text: n for n, text in enumerate(tokens)}, "merges": [["h", "i"]]},
        "added_tokens": [
            {"id": 257, "content": "<|im_start|>", "special": True},
            {"id": 258, "content": "<|im_end|>", "special": True},
        ],
    }
    (folder / "config.json").write_text(json.dumps(CONFIG))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "tokenizer_config.json").write_text(json.dumps({"eos_token": "<|im_end|>"}))
    write_weights(folder / "model.safetensors")
    return folder


@pytest.fixture
def hub(repository, tmp_path, monkeypatch):
    """Serve that folder in place of Hugging Face, into a cache of the test's own."""
    hub = SimpleNamespace(downloads=[], broken=None, cache=tmp_path / "cache" / "models")

    def model_info(name, revision):
        files = sorted(repository.iterdir())
        return SimpleNamespace(siblings=[SimpleNamespace(rfilename=file.name) for file in files])

    def metadata(url):
        return SimpleNamespace(size=(repository / url.rpartition("/")[2]).stat().st_size)

    def download(name, file, revision, local_dir):
        local_dir.mkdir(exist_ok=True)
        if file == hub.broken:
            raise ConnectionError("The line dropped.")
        hub.downloads.append(file)
        shutil.copy(repository / file, local_dir)

    monkeypatch.setattr(huggingface_hub, "model_info", model_info)
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", metadata)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: hub.cache.parent)
    return hub
