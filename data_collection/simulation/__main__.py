"""`python -m data_collection.simulation`."""

import argparse
import sys
from pathlib import Path

from data_collection.simulation.logs import write_logs
from data_collection.simulation.workers import SimulatedWorker, read_key, work_together
from rewriter.console import positive_int, probability, run_command


def _logs(arguments: argparse.Namespace) -> None:
    write_logs(arguments.folder, arguments.conversations)
    print(f"Wrote logs.jsonl, checks.jsonl and key.jsonl to {arguments.folder}.")


def _workers(arguments: argparse.Namespace) -> None:
    key = read_key(arguments.key)
    workers = [
        SimulatedWorker(arguments.link, f"simulated-{number}", key, arguments.error_rate, patience=20)
        for number in range(1, arguments.workers + 1)
    ]
    work_together(workers)
    print(f"The simulated workers gave {sum(len(worker.receipts) for worker in workers):,} answers.")


parser = argparse.ArgumentParser(prog="python -m data_collection.simulation", description="Rehearse a study.")
commands = parser.add_subparsers(required=True, metavar="COMMAND")

logs = commands.add_parser("logs", help="write made-up chat logs, check tasks and their answer key")
logs.add_argument("folder", type=Path)
logs.add_argument("--conversations", type=positive_int, default=100, metavar="N", help="default: 100")
logs.set_defaults(run=_logs)

answers = commands.add_parser("workers", help="answer a running study's tasks with simulated workers")
answers.add_argument("link", help="the workers' link")
answers.add_argument("key", type=Path, help="a pair file with the right answers")
answers.add_argument("--workers", type=positive_int, default=20, metavar="N", help="default: 20")
answers.add_argument("--error-rate", type=probability, default=0.05, metavar="P", help="default: 0.05")
answers.set_defaults(run=_workers)

sys.exit(run_command(parser))
