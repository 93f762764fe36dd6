"""`rewriter-collect serve`."""

import secrets
import socket
from argparse import Namespace
from typing import Any
from urllib.parse import urlencode

from sqlalchemy import exists, select

from data_collection.settings import SETTING_NAMES
from data_collection.store.review import change_settings, renew_secret
from data_collection.store.schema import CHECK, tasks
from data_collection.store.study import Study
from data_collection.web.app import study_app
from rewriter import InputError, Rewriter
from rewriter.serving.running import is_loopback, listen, run_server, url_of


def run(arguments: Namespace) -> None:
    changes = _changed_settings(arguments)
    with Study.open(arguments.study) as study, listen(arguments.host, arguments.port) as listener:
        with study.read() as transaction:
            before = transaction.settings
        suggests = changes.get("suggestions", before.suggestions)
        if arguments.model and not suggests:
            raise InputError("--model is used only with --suggestions. Add that, or leave it out.")
        rewriter = Rewriter.load(arguments.model) if suggests else None
        # Whoever can join can read the logs.
        is_exposed = arguments.allow_host or not is_loopback(listener)
        if is_exposed and not changes.get("access_code", before.access_code):
            changes["access_code"] = secrets.token_urlsafe(12)
        change_settings(study, **changes)
        if arguments.new_secret:
            renew_secret(study)
        _announce(study, _address(listener, arguments.allow_host))
        run_server(study_app(study, rewriter), listener, arguments.allow_host)


def _changed_settings(arguments: Namespace) -> dict[str, Any]:
    changes = {name: value for name in SETTING_NAMES if (value := getattr(arguments, name)) is not None}
    if path := arguments.instructions_file:
        try:
            changes["instructions"] = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8 text. Save it as plain text in UTF-8.") from None
    return {name: value.strip() if isinstance(value, str) else value for name, value in changes.items()}


def _address(listener: socket.socket, public_names: list[str]) -> str:
    if public_names:
        return f"https://{public_names[0]}"
    host, port = listener.getsockname()[:2]
    return f"http://{socket.gethostname()}:{port}" if host in ("0.0.0.0", "::") else url_of(listener)


def _announce(study: Study, address: str) -> None:
    with study.read() as transaction:
        settings, secret = transaction.settings, transaction.secret
        has_checks = transaction.connection.scalar(select(exists().where(tasks.c.state == CHECK)))
    code = f"?{urlencode({'code': settings.access_code})}" if settings.access_code else ""
    lines = [
        f"Workers' link:    {address}/{code}",
        f"Owner's link:     {address}/owner?secret={secret}",
        f"Completion code:  {settings.completion_code}",
        f"Workers per task: {settings.workers_per_task}",
        f"Tasks per worker: {settings.tasks_per_worker}",
        f"Check tasks:      {f'one in {settings.check_every}' if has_checks else 'none (see add --checks)'}",
        f"Suggestions:      {'on' if settings.suggestions else 'off'}",
    ]
    print("\n".join(lines), flush=True)
