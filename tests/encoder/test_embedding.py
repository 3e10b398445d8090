import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from threading import Event

import numpy as np
import pytest

from taxotui.models.encoder import errors
from taxotui.models.encoder.embedding.cache import EmbeddingCache
from taxotui.models.encoder.embedding.embedder import Embedder
from taxotui.models.encoder.embedding.hub import HubSource, torch_folder
from taxotui.models.encoder.embedding.loading import fetched_encoder, load_encoder
from taxotui.models.encoder.embedding.runtime import CPU, provider_for
from taxotui.models.encoder.errors import CancelledError, DeviceError, MissingExtraError, ModelError
from taxotui.models.encoder.settings import DEFAULT_ENCODER
from taxotui.models.encoder.watch import UNWATCHED, Watch

TEXTS = ["A cast iron skillet", "", "word " * 2000, "茶", "A cast iron skillet"]


def embedded_count(embedder, texts):
    seen = []
    embedder.embed(texts, Watch(seen.append))
    return seen[-1].total if seen else 0


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    encoder = load_encoder()
    monkeypatch.setenv("TAXOTUI_CACHE", str(tmp_path / "cache"))
    return encoder


def user_folder(tmp_path, pooling, prompt=""):
    """MiniLM's weights as a user's own encoder, with another pooling."""
    folder = tmp_path / "mine"
    shutil.copytree(torch_folder(DEFAULT_ENCODER, load_encoder().revision, UNWATCHED), folder)
    (folder / "1_Pooling/config.json").write_text(
        json.dumps({"word_embedding_dimension": 384, pooling: True})
    )
    prompts = {"prompts": {"any": prompt}, "default_prompt_name": "any"}
    (folder / "config_sentence_transformers.json").write_text(json.dumps(prompts))
    return folder


def reference(name):
    library = pytest.importorskip("sentence_transformers")
    return library.SentenceTransformer(str(name), device="cpu").encode(TEXTS, normalize_embeddings=True)


def test_vectors_are_those_of_sentence_transformers_alone_and_in_a_batch():
    embedder, expected = Embedder(load_encoder(), cached=False), reference(DEFAULT_ENCODER)
    np.testing.assert_allclose(embedder.embed(TEXTS), expected, atol=1e-4)
    np.testing.assert_allclose([embedder.embed([text])[0] for text in TEXTS], expected, atol=1e-4)
    assert embedder.embed([]).shape == (0, 384)
    assert np.isfinite(embedder.embed(["half a pair \ud83d"])).all()


def test_ready_weights_get_the_folders_pooling_and_prefix_without_torch(tmp_path, monkeypatch):
    folder = user_folder(tmp_path, "pooling_mode_cls_token", "query: ")
    expected = reference(folder)
    shutil.copy(HubSource("Xenova/all-MiniLM-L6-v2", None, UNWATCHED).path("onnx/model.onnx"), folder)
    monkeypatch.setattr(errors, "find_spec", lambda module: None)
    np.testing.assert_allclose(Embedder(load_encoder(str(folder))).embed(TEXTS), expected, atol=1e-4)


def test_other_encoders_are_exported_by_the_train_extra(tmp_path, monkeypatch):
    folder = user_folder(tmp_path, "pooling_mode_max_tokens")
    with monkeypatch.context() as patch:
        patch.setattr(errors, "find_spec", lambda module: None)
        with pytest.raises(MissingExtraError, match=r"pip install '\.\[train\]'"):
            load_encoder(str(folder))
    expected = reference(folder)
    np.testing.assert_allclose(Embedder(load_encoder(str(folder))).embed(TEXTS), expected, atol=1e-4)


def test_only_new_texts_are_embedded_and_other_keys_share_nothing(own_cache):
    assert embedded_count(Embedder(own_cache), ["tea", "milk", "tea"]) == 2
    assert embedded_count(Embedder(own_cache), ["milk", "sugar"]) == 1
    fresh = Embedder(own_cache, cached=False).embed(["milk", "tea"])
    np.testing.assert_allclose(Embedder(own_cache).embed(["milk", "tea"]), fresh, atol=1e-6)
    assert embedded_count(Embedder(own_cache, precision="int8"), ["tea"]) == 1
    for change in ({"revision": "next"}, {"name": "other"}, {"max_tokens": 9}):
        assert embedded_count(Embedder(type(own_cache)(**vars(own_cache) | change)), ["tea"]) == 1


def test_a_damaged_or_unwritable_cache_only_costs_time(own_cache):
    embedder, file = Embedder(own_cache), EmbeddingCache(own_cache, "fp32").file
    embedder.embed(["tea"])
    file.write_bytes(b"not a database" * 100)
    assert [embedded_count(embedder, ["tea"]) for _ in range(2)] == [1, 0]
    shutil.rmtree(file.parent)
    file.parent.touch()
    assert [embedded_count(embedder, ["tea"]) for _ in range(2)] == [1, 1]


def test_embedding_can_be_cancelled(own_cache):
    cancel, seen = Event(), []

    def stop_once_started(progress):
        seen.append(progress)
        if progress.done:
            cancel.set()

    with pytest.raises(CancelledError):
        Embedder(own_cache).embed([f"text {n}" for n in range(2000)], Watch(stop_once_started, cancel))
    assert 0 < seen[-1].done < seen[-1].total
    assert seen[-1].seconds_left is not None


@pytest.mark.skipif(provider_for("auto") != CPU, reason="this machine has a GPU")
def test_cuda_without_a_gpu_is_an_error_and_auto_is_silent(capfd):
    with pytest.raises(DeviceError, match="CUDA"):
        Embedder(load_encoder(), device="cuda")
    assert Embedder(load_encoder()).provider == CPU
    assert capfd.readouterr().err == ""


def test_a_download_reports_its_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    seen = []
    file = HubSource(DEFAULT_ENCODER, None, Watch(seen.append)).path("tokenizer.json")
    assert (seen[-1].stage, seen[-1].done) == (f"Downloading {DEFAULT_ENCODER}", file.stat().st_size)


def test_without_a_network_a_fetched_encoder_works_and_another_says_what_to_do():
    assert load_encoder() == fetched_encoder()
    assert fetched_encoder("someone/else") is None
    code = (
        "from taxotui.models.encoder.embedding.loading import load_encoder\n"
        "print(load_encoder().dimension); load_encoder('someone/else')"
    )
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        done = python(code, HF_ENDPOINT=f"http://127.0.0.1:{deaf.getsockname()[1]}", NO_PROXY="127.0.0.1")
    assert done.stdout == "384\n"
    assert "DownloadError: Cannot download someone/else" in done.stderr
    assert "taxotui model fetch" in done.stderr


def test_a_mistyped_folder_is_named():
    with pytest.raises(ModelError, match="neither a folder nor"):
        load_encoder("./no/such/folder")


def test_the_quick_path_needs_no_torch_and_the_runtime_reports_to_nobody(tmp_path, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    code = f"""
import os, sys
from pathlib import Path
sys.path.insert(0, {str(Path(__file__).parents[2])!r})
sys.modules.update(torch=None, transformers=None, sentence_transformers=None, ray=None, sklearn=None)
from tests.encoder.support import FEW_PRODUCTS, trained
from taxotui.models.encoder.serving.export import export
print(*export(trained(Path("run"), FEW_PRODUCTS), Path("model")).parity, os.environ["ORT_DISABLE_TELEMETRY"])
"""
    done = python(code, TAXOTUI_CACHE=str(tmp_path / "empty"))
    assert (done.stdout, done.stderr) == ("fp32 int8 fp16 1\n", "")
