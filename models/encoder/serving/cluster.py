"""Joins a Ray cluster, or starts a private one that talks to nothing but this machine."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

from taxotui.models.encoder.errors import ModelError, first_line, require_extra

_PRIVATE = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On any system, this keeps Ray on loopback.
}


@contextmanager
def ray_cluster(address: str | None = None, workers: int | None = None) -> Iterator[None]:
    """The cluster that is already joined, else the one at `address` or RAY_ADDRESS, else a local one."""
    require_extra("ray", "The ray engine")
    address = address or os.environ.get("RAY_ADDRESS")
    with patch.dict(os.environ, {} if address else _PRIVATE):
        import ray

        if ray.is_initialized():
            yield
            return
        try:
            if address:
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
            else:
                _start_locally(workers)
        except (OSError, ValueError) as error:
            raise ModelError(
                f"Cannot reach Ray: {first_line(error)}. Check the cluster's address."
            ) from error
        try:
            yield
        finally:
            ray.shutdown()


def _start_locally(workers: int | None) -> None:
    import ray

    # Even with the dashboard and usage statistics off, Ray's API server asks cloud metadata addresses
    # where it is running, and no option stops it. Ray Data does without that server.
    with (
        patch("ray._private.node.Node.start_api_server"),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
    ):
        ray.init(
            "local",
            num_cpus=workers,
            resources={"TPU": 0},
            include_dashboard=False,
            logging_level=logging.ERROR,
            log_to_driver=False,
            _node_ip_address="127.0.0.1",
        )
