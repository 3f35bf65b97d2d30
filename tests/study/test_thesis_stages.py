"""The thesis's stages from the log to thesis.json, on logs that are small and odd."""

import json
from types import SimpleNamespace

import numpy as np
import pytest

from lookahead.agents.td3bc_settings import TD3BCSettings
from lookahead.agents.wolpertinger import Wolpertinger
from lookahead.logs.log import Part
from lookahead.logs.target import choose_target
from lookahead.pupils.kt import KT
from lookahead.stages import (
    thesis_agents,
    thesis_experience,
    thesis_gains,
    thesis_results,
    thesis_starts,
    thesis_task2,
    thesis_train,
    thesis_train_mended,
)
from lookahead.study.thesis_settings import Task1Settings, Task2Settings
from tests.thesis_cases import make_kt, make_log

LENGTHS = [1, 1, 1, *[25] * 34]
PARTS = np.resize([*Part], 37)
TRAINING = TD3BCSettings(hidden=8, batch=8), Task1Settings(steps=20, episodes=2), "cpu"


@pytest.fixture
def study(tmp_path, monkeypatch):
    """Runs the stages, with KT as every pupil model and with no picture written."""
    monkeypatch.setattr("lookahead.pupils.dkt.DKT.load", KT.load)
    monkeypatch.setattr("lookahead.pupils.logistic.Logistic.load", KT.load)
    notes = {}

    def keep_note(figure, stem, note):
        notes[stem.name] = note

    monkeypatch.setattr(thesis_results, "save_figure", keep_note)

    def new_folder():
        (folder := tmp_path / str(len(list(tmp_path.iterdir())))).mkdir()
        return folder

    def job(stage, *arguments):
        stage.run(out := new_folder(), *arguments)
        return out

    def run(log, horizons, rate=3e-3):
        given = new_folder()
        for thing in (log, choose_target(log.catalogue, "target"), make_kt(width=5)):
            thing.save(given)
        (given / "summary.json").write_text('{"note": "simulated"}')
        experience = job(thesis_experience, *[given] * 3, 1000)
        starts = job(thesis_starts, *[given] * 4, 400)
        gains = job(thesis_gains, *[given] * 4, 1000, None)

        def train(stage, source, horizon):
            inputs = new_folder(), experience, source, *[given] * 3
            return job(stage, *inputs, *TRAINING, horizon, rate, 1.7, 11)

        trained = [train(thesis_train, starts, horizon) for horizon in horizons]
        mended = [train(thesis_train_mended, gains, horizons[-1])]
        task2 = job(thesis_task2, *[given] * 4, trained, Task2Settings())
        results = job(thesis_results, given, starts, task2, trained, mended)
        return SimpleNamespace(
            summary=json.loads((results / "thesis.json").read_bytes()),
            tables={file.stem for file in results.glob("tables/*.csv")},
            agents=job(thesis_agents, trained, mended),
            notes=notes,
        )

    return run


def test_a_small_log_gives_every_figure_its_table_and_every_name_an_agent(study):
    done = study(make_log(LENGTHS, part=PARTS), horizons=[1, 10])
    assert list(done.notes.values()) == ["simulated"] * 5
    assert done.tables == {*done.notes, "task1_runs", "table4_growth"}
    assert all(done.summary[model]["dasp_sd"] > 0 for model in ("bp", "rl1", "rl10"))
    assert "warm-up of 400" in done.summary["notices"][0]
    stems = [done.agents / name / "seed11" for name in ("rl1", "rl10", "mended")]
    agents = [Wolpertinger.load(stem, make_kt(width=5)) for stem in stems]
    assert [agent.counts_down_from for agent in agents] == [None, None, 10]


def test_with_no_session_among_test_pupils_table_4_is_null_and_says_why(study):
    log = make_log(LENGTHS, part=PARTS)
    log.exercise[log.part[log.pupil] == Part.TEST] = 20
    summary = study(log, horizons=[1]).summary
    assert summary["bp"]["dasp_mean"] is summary["rl1"]["dasp_mean"] is None
    assert any("Task 2 has no sessions" in notice for notice in summary["notices"])


def test_when_every_run_diverges_that_is_reported_and_no_agent_is_offered(study):
    done = study(make_log(LENGTHS, part=PARTS), horizons=[3], rate=1e20)
    assert done.summary["bp"]["dasp_sd"] > 0 and done.summary["rl3"]["dasp_mean"] is None
    assert [run["agent"] for run in done.summary["diverged"]] == ["rl3", "mended"]
    assert not done.summary["winners"] and not list(done.agents.iterdir())
