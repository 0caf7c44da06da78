"""Groups runs that differ only in their seed, and tests each group against the first."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bioevent.experiments.runs import SavedRun
from bioevent.scoring.bootstrap import Comparison, compare
from bioevent.scoring.counts import Counts

# Runs that differ only in these settings are one variant. The corpus's name stands for its download.
IGNORED = ("seed", "output", "resume", "cores", "trainer.logger", "trainer.logger_options", "corpus.download")


@dataclass
class Variant:
    """`settings` are those that tell it from the other variants.

    `comparison` is with the first variant, if both were scored on the same gold.
    """

    runs: list[SavedRun]
    settings: dict[str, Any]
    comparison: Comparison | None


def group_runs(runs: Sequence[SavedRun]) -> list[Variant]:
    """In the order of the runs. A repeated seed starts a new variant, since something else has changed."""
    groups: list[list[SavedRun]] = []
    for run in runs:
        group = next((group for group in groups if all(_is_other_seed(run, other) for other in group)), None)
        if group:
            group.append(run)
        else:
            groups.append([run])

    settings = [_settings(group[0]) for group in groups]
    # A setting that only some runs have came with a later release.
    shared = [key for key in settings[0] if all(key in each for each in settings)]
    differing = [key for key in shared if any(each[key] != settings[0][key] for each in settings)]
    shown = [{key: each[key] for key in differing} for each in settings]
    if any(shown.count(each) > 1 for each in shown):
        shown = [
            {"first run": str(group[0].folder)} | each for group, each in zip(groups, shown, strict=True)
        ]
    return [
        Variant(group, each, _compare(group, groups[0])) for group, each in zip(groups, shown, strict=True)
    ]


def _settings(run: SavedRun) -> dict[str, Any]:
    return {key: value for key, value in run.settings.items() if ".".join(key.split(".")[:2]) not in IGNORED}


def _gold(run: SavedRun) -> object:
    """Equal for runs that were scored on the same gold annotations by the same rules."""
    return run.rules, run.kind, run.event_types, {id: counts.gold for id, counts in run.documents.items()}


def _is_other_seed(run: SavedRun, other: SavedRun) -> bool:
    is_alike = _settings(run) == _settings(other) and _gold(run) == _gold(other)
    return is_alike and run.settings.get("seed") != other.settings.get("seed")


def _compare(group: list[SavedRun], first: list[SavedRun]) -> Comparison | None:
    ids = list(first[0].documents)
    if group is first or not ids or _gold(group[0]) != _gold(first[0]):
        return None

    def counts(runs: list[SavedRun]) -> list[list[Counts]]:
        return [[run.documents[id] for id in ids] for run in runs]

    return compare(counts(group), counts(first))
