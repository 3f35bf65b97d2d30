"""The exports that we know, as data: which column has which role, and each system's habits."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

# A role's column is the one that has a name of the first rank, or else of the next. Two columns
# of one rank are an error. Names are patterns over plain_name(); ranks are separated by " > ",
# and a rank that starts with "first " takes the leftmost name.
PUPILS = "(pupil|student|user|learner)"
EXERCISES = "(exercise|item|problem|question)"
SKILLS = "(skill|kc|concept|knowledgecomponent)"
CORRECT = "(is|was)?correct|answeredcorrectly|correctness"
USUAL_NAMES = {
    "pupil": f"(anon)?{PUPILS}(id)? > {PUPILS}(no|number|uuid|code)|uid|username > {PUPILS}name",
    "exercise": f"exercise|{EXERCISES}id > {EXERCISES}(no|number|code)?|qid|(task|content)id"
    f" > {EXERCISES}name",
    "correct": f"{CORRECT} > outcome|result|success > score|marks?|points|grade",
    "skill": f"{SKILLS}(ids?|s)? > {SKILLS}names? > (tag|topic)(ids?|s|name)?",
    "time": "(time|timestamp|datetime)(utc)?|(answered|submitted|created|started)at"
    "|(submit|start)time|timedone|dateanswered|timestampms > ts|endtime|date",
    "order": "orderid",
    "answer_id": "(row|log|answer|attempt|event|interaction)id > id",
    "mode": "mode",
    "session": "session > sessionid",
    "split": "split",
    "arm": "arm",
    "probability": "probability",
}


@dataclass(frozen=True)
class Format:
    """An export with fixed column names. Besides the roles of `logs.columns` there are:

    given, key: the option that the pupil chose, and the right one.
    kind: a row is an answer only where this column equals `answers_are`.
    repeat: 1 where a row only adds a skill to the answer before it.
    spare_time: the time of a row that lacks one.
    """

    name: str
    signature: Sequence[str]  # A table with all these columns has this format.
    roles: Mapping[str, str]  # As in USUAL_NAMES; " + " joins columns. Absent ones are left out.
    answers_are: str = ""
    others_are: str = ""
    missing: str = ""  # What stands for an empty cell.
    skill_separator: str = ";"  # A pattern.
    time_unit: str | None = None
    row_per_skill: bool = False  # Rows that share their `order` are one answer.
    lists: bool = False  # A row holds one pupil, and lists of all else.
    pupil_is_file: bool = False
    quotes: bool = True
    companions: Sequence[str] = ()  # Published beside the logs, and not needed.


PLAIN = Format("answer table", (), USUAL_NAMES)

_ASSISTMENTS = Format(
    "ASSISTments 2009",
    ("orderid", "userid", "problemid", "correct"),
    {
        "pupil": "userid",
        "exercise": "problemid",
        "correct": "correct",
        "skill": "(list)?skillids? > skill(name)?|listskills",
        "order": "orderid > problemlogid",
        "answer_id": "orderid > problemlogid",
        "time": "starttime > " + USUAL_NAMES["time"],
        "kind": "original",
    },
    answers_are="1",
    others_are="scaffolding",
    skill_separator=r"(?<=\d)[_,](?=\d)|;",
    row_per_skill=True,
)
_DATASHOP = Format(
    "DataShop student-step",
    ("anonstudentid", "problemname", "stepname", "firstattempt"),
    {
        "pupil": "anonstudentid",
        "exercise": "problemname + stepname",
        "correct": "(correct)?firstattempt",
        "skill": "kcdefault > first kc(?!category).+",
        "time": "firsttransactiontime > stepstarttime",
        "spare_time": "stepstarttime",
    },
    missing=".",
    skill_separator="~~",
    quotes=False,
)
_PYKT = Format(
    "pyKT sequences",
    ("uid", "concepts", "responses"),
    {
        "pupil": "uid",
        "exercise": "questions",
        "correct": "responses",
        "skill": "concepts",
        "time": "timestamps",
        "kind": "selectmasks",
        "repeat": "isrepeat",
    },
    answers_are="1",
    others_are="repeated for context",
    missing="-1",
    skill_separator="_",
    lists=True,
    companions=("keyid2idx",),
)

# What the lines of one pupil's block can be.
BLOCKS = (
    ("first line", "concepts", "responses"),
    ("first line", "questions", "concepts", "responses"),
    ("first line", "questions", "concepts", "responses", "timestamps", "durations"),
)

FORMATS = (
    _ASSISTMENTS,
    replace(
        _ASSISTMENTS,
        name="ASSISTments 2012",
        signature=("problemlogid", "userid", "problemid", "correct"),
    ),
    _DATASHOP,
    replace(
        _DATASHOP,
        name="KDD Cup 2010",
        signature=("anonstudentid", "problemname", "stepname", "correctfirstattempt"),
    ),
    replace(
        _DATASHOP,
        name="DataShop transactions",
        signature=("anonstudentid", "problemname", "stepname", "attemptatstep", "outcome"),
        roles={**_DATASHOP.roles, "correct": "outcome", "time": "time", "kind": "attemptatstep"},
        answers_are="1",
        others_are="not the first attempt at a step",
    ),
    Format(
        "EdNet KT1",
        ("timestamp", "solvingid", "questionid", "useranswer"),
        {"pupil": USUAL_NAMES["pupil"], "exercise": "questionid", "given": "useranswer"}
        | {"key": "correctanswer", "correct": CORRECT, "skill": "tags", "time": "timestamp"},
        missing="-1",
        pupil_is_file=True,
        companions=("lectures", "coupons", "payments"),
    ),
    Format(
        "Riiid",
        ("userid", "contentid", "contenttypeid", "answeredcorrectly"),
        {"pupil": "userid", "exercise": "contentid", "correct": "answeredcorrectly"}
        | {"time": "timestamp", "answer_id": "rowid", "kind": "contenttypeid", "skill": "tags"},
        skill_separator="[; ]",
        answers_are="0",
        others_are="lecture",
        time_unit="ms",
        companions=("lectures", "example_test", "example_sample_submission"),
    ),
    _PYKT,
    replace(
        _PYKT,
        name="blocks of lines",
        signature=("firstline", "concepts", "responses"),
        roles={**_PYKT.roles, "pupil": "firstline"},
    ),
    Format(
        "FORGET-SE",
        ("userid", "qid", "sequenceid", "logid", "correct"),
        {"pupil": "userid", "exercise": "qid", "correct": "correct"}
        | {"skill": "sequenceid", "time": "logid"},
        companions=("forget_se_exam",),
    ),
)

# Tables that say nothing of pupils, and give each exercise its skills or its right option.
EXERCISE_TABLES = (
    Format(
        "EdNet or Riiid questions",
        ("questionid", "bundleid", "correctanswer", "tags"),
        {"exercise": "questionid", "skill": "tags", "key": "correctanswer"},
        missing="-1",
        skill_separator="[; ]",
    ),
    Format(
        "exercise table",
        (),
        {"exercise": USUAL_NAMES["exercise"] + " > id", "skill": USUAL_NAMES["skill"]}
        | {"key": "correctanswer"},
    ),
)


@lru_cache(maxsize=4096)
def plain_name(column: str) -> str:
    """The same for "Student ID", "student_id" and "studentId"."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", column).casefold())


def format_of(header: Sequence[str], among: Sequence[Format] = (*FORMATS, PLAIN)) -> Format:
    names = set(map(plain_name, header))
    return next(known for known in among if names.issuperset(known.signature))


def never_quotes(header: Sequence[str]) -> bool:
    return not format_of(header).quotes
