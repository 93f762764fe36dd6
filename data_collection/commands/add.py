"""`rewriter-collect add`."""

from argparse import Namespace
from collections.abc import Iterable
from itertools import chain

from tqdm import tqdm

from data_collection.commands.terminal import counted, tell
from data_collection.intake.adding import add_tasks
from data_collection.intake.check_files import read_checks
from data_collection.intake.logs import read_logs
from data_collection.intake.selection import Candidate, Tally, by_confidence, find_candidates, take_first
from data_collection.store.study import Study
from data_collection.store.tasks import MAX_UTTERANCE_LENGTH
from rewriter import InputError, Rewriter

_MOST_ROWS_NAMED = 50


class _BadRows:
    count = 0

    def report(self, problem: str) -> None:
        self.count += 1
        if self.count <= _MOST_ROWS_NAMED:
            tell(problem)


def run(arguments: Namespace) -> int:
    _check_options(arguments)
    bad_rows, logs, checks = _BadRows(), Tally(), Tally()
    if arguments.logs:
        _store(arguments, _chosen_turns(arguments, bad_rows, logs), logs)
        print(f"Added {counted(logs.added, 'task')} from {counted(logs.conversations, 'conversation')}.")
    if arguments.checks:
        found = find_candidates(read_checks(arguments.checks, bad_rows.report), arguments.mask, checks)
        _store(arguments, found, checks)
        print(f"Added {counted(checks.added, 'check task')}.")
    if known := logs.already_there + checks.already_there:
        print(f"Already in the study: {counted(known, 'turn')}.")
    if too_long := logs.too_long + checks.too_long:
        print(f"Left out for being over {MAX_UTTERANCE_LENGTH:,} characters: {counted(too_long, 'turn')}.")
    if masked := logs.masked_later + checks.masked_later:
        print(f"Masked {counted(masked, 'conversation')} added earlier. Answers already given are as they were.")
    if bad_rows.count:
        raise InputError(
            f"Left out {counted(bad_rows.count, 'bad row')}, and any conversation that may have lost a turn so. "
            "Mend the file and add it again: nothing is added twice."
        )
    if not logs.added + checks.added + known:
        raise InputError("Found no task. Give logs in which a user's turn follows an earlier turn.")
    return 0


def _check_options(arguments: Namespace) -> None:
    if not arguments.logs and not arguments.checks:
        raise InputError("Nothing to add. Give the study and then the logs: add study.db logs.jsonl")
    if arguments.model and not arguments.least_confident:
        raise InputError("--model is used only with --least-confident. Add that, or leave it out.")
    for path in filter(None, [*arguments.logs, arguments.checks]):
        if str(path) != "-":
            path.stat()  # a mistyped name stops the command before it has changed anything


def _chosen_turns(arguments: Namespace, bad_rows: _BadRows, tally: Tally) -> Iterable[Candidate]:
    conversations = chain.from_iterable(read_logs(path, bad_rows.report) for path in arguments.logs)
    candidates: Iterable[Candidate] = find_candidates(conversations, arguments.mask, tally)
    if arguments.least_confident:
        candidates = by_confidence(candidates, Rewriter.load(arguments.model))
    candidates = tqdm(candidates, unit=" turns", delay=2, disable=None, leave=False)
    return take_first(candidates, arguments.sample) if arguments.sample else candidates


def _store(arguments: Namespace, candidates: Iterable[Candidate], tally: Tally) -> None:
    """Files that hold no task leave no empty study behind."""
    rest = iter(candidates)
    if first := next(rest, None):
        with Study.open(arguments.study, create=True) as study:
            add_tasks(study, chain([first], rest), tally, arguments.mask)
