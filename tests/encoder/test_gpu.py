import numpy as np
import pytest

from taxotui.models.encoder.embedding.embedder import Embedder
from taxotui.models.encoder.embedding.loading import load_encoder
from taxotui.models.encoder.embedding.runtime import CUDA, provider_for
from taxotui.models.encoder.serving.opening import open_classifier
from taxotui.models.encoder.serving.predictor import Predictor
from taxotui.models.encoder.settings import DEFAULT_ENCODER
from tests.encoder.support import TEST_TEXTS, trained

needs_cuda = pytest.mark.skipif(provider_for("auto") != CUDA, reason="needs a CUDA device")


@needs_cuda
def test_cuda_embeds_as_the_cpu_does():
    on_gpu, on_cpu = (Embedder(load_encoder(), device=device, cached=False) for device in ("cuda", "cpu"))
    assert on_gpu.provider == CUDA
    np.testing.assert_allclose(on_gpu.embed(TEST_TEXTS), on_cpu.embed(TEST_TEXTS), atol=1e-4)


@needs_cuda
def test_cuda_classifies_in_fp16_as_the_cpu_does_in_fp32(bundle):
    on_gpu, texts = Predictor(open_classifier(bundle)), ["", "pan " * 2000, *TEST_TEXTS]
    on_cpu = Predictor(open_classifier(bundle, precision="fp32"), device="cpu")
    assert (on_gpu.precision, on_gpu.provider) == ("fp16", CUDA)
    np.testing.assert_allclose(on_gpu.probabilities(texts), on_cpu.probabilities(texts), atol=0.03)


@pytest.mark.parametrize("recipe", ["tuned", "paper"])
@pytest.mark.parametrize("device", ["cuda", "mps"])
def test_fine_tuning_on_a_gpu_lowers_the_loss(tmp_path, device, recipe):
    torch = pytest.importorskip("torch")
    if not getattr(torch, device).is_available():
        pytest.skip(f"needs {device.upper()}")
    run = trained(tmp_path / "run", recipe=recipe, device=device, encoder=DEFAULT_ENCODER, steps=100)
    assert run.result().provider == device
    assert run.curve()[-1].values["loss"] < run.curve()[1].values["loss"]
