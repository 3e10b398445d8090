import pytest

from taxotui.models.encoder.serving.export import export
from tests.encoder.support import model_cache, private_cache, trained  # noqa: F401


@pytest.fixture(scope="session")
def quick_run(model_cache, tmp_path_factory):  # noqa: F811
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TAXOTUI_CACHE", str(model_cache))
        run = trained(tmp_path_factory.mktemp("runs") / "quick")
        export(run, run.folder.with_name("bundle"))
    return run


@pytest.fixture
def bundle(quick_run):
    return quick_run.folder.with_name("bundle")
