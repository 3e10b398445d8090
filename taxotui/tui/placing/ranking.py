"""The ranker for the open taxonomy. It is made once, and then follows the edits."""

import threading
from dataclasses import dataclass, field, replace

from taxotui.models.encoder.errors import CancelledError
from taxotui.models.encoder.watch import Watch
from taxotui.models.placement import duplicates
from taxotui.models.placement.ranker import Ranker, prior
from taxotui.models.placement.ranking.network import Network
from taxotui.models.placement.records import Term
from taxotui.tui.app import Workbench
from taxotui.tui.encoding import lens_of, waited_for
from taxotui.workflows.consulting import Consultant
from taxotui.workflows.expanding import fit_ranker

_SOON_ADAPTED = 400


@dataclass
class Placing:
    ranker: Ranker | None = None
    network: Network = field(default_factory=prior)
    learning: threading.Thread | None = None
    consultant: Consultant | None = None
    has_asked: bool = False
    """Whether the user has said if a language model may be consulted."""

    def current(self) -> Ranker:
        assert self.ranker
        return replace(self.ranker, network=self.network)

    def adapted(self, watch: Watch) -> Ranker:
        """Waits until it has learnt from the taxonomy."""
        while self.learning and self.learning.is_alive():
            watch.report("Learning from the taxonomy")
            self.learning.join(0.1)
        return self.current()


async def ready(app: Workbench) -> Placing | None:
    """Usable at once with the prior, while it learns from the taxonomy in the background."""
    project, taxonomy, lens = app.desk.project, app.frame.tree_tab.taxonomy, lens_of(app)
    placing = app.frame.placing = app.frame.placing or Placing()
    known = placing.ranker if placing.ranker and placing.ranker.language == lens.language else None

    def prepare(watch: Watch) -> Ranker:
        if known:
            return known.following(taxonomy, watch)
        ranker = fit_ranker(project, taxonomy, lens, watch, adapt=taxonomy.size <= _SOON_ADAPTED)
        duplicates.prepare(taxonomy)
        ranker.suggest(Term(f"Warming up {project.id}"))
        return ranker

    if (ranker := await waited_for(app, "Reading the taxonomy", prepare)) is None:
        return None
    placing.ranker = ranker
    if not known:
        placing.network = ranker.network
        if taxonomy.size > _SOON_ADAPTED:
            placing.learning = threading.Thread(target=_adapt, args=(placing, ranker, app.leaving))
            placing.learning.start()
    return placing


def _adapt(placing: Placing, ranker: Ranker, cancel: threading.Event) -> None:
    try:
        placing.network = ranker.adapted(Watch(cancel=cancel)).network
    except CancelledError:
        return
