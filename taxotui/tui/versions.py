"""A taxonomy's versions, as options to choose from."""

from taxotui.tui.app import Workbench
from taxotui.workflows import history


async def version_options(app: Workbench) -> dict[int, str]:
    return {v.version: f"v{v.version}  {v.message}" for v in await app.desk.run(history.log)}
