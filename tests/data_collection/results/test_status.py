import json

import pytest

from data_collection.cli import main


def test_status_figures(make_study, worker, location, capsys):
    study = make_study(3, access_code="keep-out")
    first, second = worker(study, "a\x1b[2J"), worker(study, "b")
    for answers in (("Messi?", "Lionel Messi?"), ("Messi?", None), (None, None)):
        study.wait(10)
        for one, rewrite in zip((first, second), answers, strict=True):
            one.answer(rewrite or "", "rewritten" if rewrite else "complete")
    capsys.readouterr()
    main(["status", location, "--json"])
    printed = capsys.readouterr().out
    status = json.loads(printed)
    assert "keep-out" not in printed
    assert (status["tasks"], status["answers"], status["pairs"], status["states"]["disputed"]) == (3, 6, 2, 1)
    assert status["agreement"] == pytest.approx({"needs_rewrite_alpha": 1 - 5 / 9, "added_words_f1": 2 / 3})
    figures = [status["workers"][0][name] for name in ("answers", "median_seconds", "agreement")]
    assert figures == pytest.approx([3, 10, 2 / 3])

    main(["status", location])
    printed = capsys.readouterr().out
    assert "3 (2 agreed, 1 disputed)" in printed
    assert "\x1b" not in printed
