import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from sqlalchemy import select

from data_collection.simulation.logs import make_chats
from data_collection.simulation.server import ServerProcess
from data_collection.simulation.workers import SimulatedWorker, read_key, work_together
from data_collection.store.schema import assignments, workers

WORKERS, TASKS_EACH, WORKERS_PER_TASK = 200, 3, 3


def test_no_acknowledged_answer_is_lost_or_doubled_when_the_server_is_killed(make_study, location, tmp_path):
    pairs = [pair for chat in islice(make_chats(), 48) for pair in chat.pairs]  # a few too few for everyone
    study = make_study(pairs, workers_per_task=WORKERS_PER_TASK, tasks_per_worker=TASKS_EACH)
    key = read_key(tmp_path / "logs.jsonl")
    with ServerProcess(location) as server, ThreadPoolExecutor(1) as background:
        crowd = [SimulatedWorker(server.worker_link, f"simulated-{n}", key) for n in range(WORKERS)]
        run = background.submit(work_together, crowd)
        for answers_so_far in (100, 300):
            while sum(len(one.receipts) for one in crowd) < answers_so_far and not run.done():
                time.sleep(0.01)
            server.kill()
            assert not run.done(), run.exception()
            server.start()
        run.result()

    query = select(workers.c.name, assignments).join_from(assignments, workers)
    with study.read() as transaction:
        stored = transaction.connection.execute(query.where(assignments.c.state == "answered")).all()
    acknowledged = [(one.name, *receipt[:3]) for one in crowd for receipt in one.receipts]
    assert sum(one.retries > 0 for one in crowd) > WORKERS / 2
    assert sorted(acknowledged) == sorted((row.name, row.number, row.verdict, row.rewrite) for row in stored)
    assert len({(row.name, row.task_id) for row in stored}) == len(stored)
    answers_per_task = Counter(row.task_id for row in stored)
    assert len(answers_per_task) == len(pairs)
    assert max(answers_per_task.values()) == WORKERS_PER_TASK
    assert max(Counter(row.name for row in stored).values()) == TASKS_EACH
