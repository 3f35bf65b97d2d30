import pytest

from benchmarks import harness
from benchmarks.harness import Case, Race, measure


def test_a_case_of_several_races_reports_geometric_means(monkeypatch):
    monkeypatch.setattr(harness, "_time", lambda work: work())
    timing = measure(
        Case("cells", lambda: [Race(lambda: 1, lambda: 2), Race(lambda: 4, lambda: 32)])
    )
    assert (timing.ours, timing.peer, timing.ratio) == pytest.approx((2, 8, 4))


def test_work_without_a_peer_has_a_time_and_no_ratio(monkeypatch):
    monkeypatch.setattr(harness, "_time", lambda work: work())
    timing = measure(Case("alone", lambda: [Race(lambda: 3)]))
    assert (timing.ours, timing.peer, timing.ratio) == (pytest.approx(3), None, None)


def test_results_that_differ_get_no_timing():
    def same(ours, peer):
        assert ours == peer

    with pytest.raises(AssertionError):
        measure(Case("unequal", lambda: [Race(lambda: 1, lambda: 2, same)]))
