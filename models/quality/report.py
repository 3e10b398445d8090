"""Running every check, with the user's severities and waivers."""

from collections.abc import Mapping
from typing import NamedTuple

from taxotui.models.quality import links, siblings, texts
from taxotui.models.quality.catalogue import CHECKS, SEVERITIES, Severity
from taxotui.models.quality.finding import Finding, Subject
from taxotui.models.taxonomy.waivers import waivers

_FINDERS = (
    texts.unreadable_labels, texts.missing_texts, texts.clashing_synonyms, texts.catch_alls,
    siblings.namesakes, links.needless_links, links.deprecated_parents, links.odd_shapes,
)  # fmt: skip


class Report(NamedTuple):
    findings: dict[str, list[Finding]]
    """By check, the gravest first. Checks that found nothing are left out."""
    waived: list[tuple[Finding, str]]
    """Each with the reason."""
    severities: Mapping[str, Severity]

    def count(self, severity: str) -> int:
        return sum(len(found) for check, found in self.findings.items() if self.severities[check] == severity)


def run_checks(subject: Subject, configured: Mapping[str, Severity]) -> Report:
    severities = {name: configured.get(name, check.severity) for name, check in CHECKS.items()}
    found: dict[str, list[Finding]] = {n: [] for s in SEVERITIES for n in CHECKS if severities[n] == s}
    reasons, waived = waivers(subject.tree.taxonomy), []
    for finding in (finding for find in _FINDERS for finding in find(subject) if finding.check in found):
        if reasons and finding[:2] in reasons:
            waived.append((finding, reasons[finding.check, finding.concept_id]))
        else:
            found[finding.check].append(finding)
    return Report({name: findings for name, findings in found.items() if findings}, waived, severities)
