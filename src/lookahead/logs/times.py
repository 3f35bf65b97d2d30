"""Times, however they are written, as UTC without a zone.

What 03/04/2024 or 45350 means depends on the other rows. So `time_parts` takes a batch as far
as it can alone, and `settle_times` finishes the whole log.
"""

import re
from datetime import datetime, timedelta

import polars as pl
from dateutil import parser

from lookahead.logs.cells import EMPTY, as_text, each_distinct
from lookahead.logs.ledger import Ledger, quoted

TIME = pl.Datetime("us")
CLOCKS = ("%H:%M:%S%.f", "%H:%M:%S%.f%#z", "%H:%M", "%H:%M%#z", "%I:%M:%S%.f %p", "%I:%M %p")
ISO = ("%Y-%m-%d %H:%M:%S", *(f"%Y-%m-%d{gap}{clock}" for clock in CLOCKS for gap in " T"))
DAY_AND_CLOCK = r"^(?<day>.*?)(?:(?:T|,?\s+(?:at )?)(?<clock>\d\d?:\d\d.*?)(?: ?(?:UTC|GMT))?)?$"
ORDERS = {"day-first": "day", "month-first": "month", "year-first": "year"}
EPOCH = datetime(1970, 1, 1)
FIRST_REAL_TIME = datetime(1990, 1, 1)  # Earlier ones count from the start of something.
MICROSECONDS = {"ns": 1e-3, "us": 1.0, "ms": 1e3, "s": 1e6}
FURTHEST_MICROSECONDS = 3e16  # About a thousand years.
SPREADSHEET_EPOCH = 25_569  # The serial number of 1 January 1970.
NOT_A_TIME = "which is not a time. Name another column with logs.columns.time, or [] for none."


def time_parts(column: pl.Series, unit: str | None) -> tuple[pl.DataFrame, pl.Series]:
    """Some of `time`, `day` (text, to be added to it) and `number`; and what is no time at all."""
    if column.dtype in (pl.Datetime, pl.Date):
        return column.cast(TIME).to_frame("time"), pl.Series([False])
    if column.dtype == pl.Duration:
        column, unit = column.dt.total_microseconds(), "us"
    if not column.dtype.is_numeric():
        column = as_text(column)
    number = column.cast(pl.Float64, strict=False).alias("number")
    if number.null_count() == column.null_count():
        parts, unread = [number.fill_nan(None)], pl.Series([False])
    else:
        parts, unread = _parts_of_text(column)
    table = pl.DataFrame(parts)
    if unit and "number" in table:
        table = _with_numbers_as(table, _times_of(table["number"], unit))
    return table, unread


def _parts_of_text(text: pl.Series) -> tuple[list[pl.Series], pl.Series]:
    time = _iso(text)
    if time.null_count() == text.null_count():
        return [time], pl.Series([False])
    rest = text.set(time.is_not_null() | text.is_in(list(EMPTY)), None)
    number = rest.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False).alias("number")
    dated = rest.set(number.is_not_null(), None)
    day, clock = dated.str.extract_groups(DAY_AND_CLOCK).struct.unnest()
    clock = clock.fill_null("00:00").str.replace(r"\s+", " ").set(day.is_null(), None)
    time = time.fill_null(_iso("1970-01-01 " + clock))
    unread = rest.is_not_null() & time.is_null() & number.is_null()
    return [time, *(part for part in (day.cast(pl.Categorical), number) if part.count())], unread


def _iso(text: pl.Series) -> pl.Series:
    """Each layout reads what those before it have left, until none fits the next unread value."""
    time = _parsed(text, ISO[0]).alias("time")
    while time.null_count() > text.null_count():
        unread = text.filter(time.is_null()).drop_nulls()[:1]
        if not (layout := next((each for each in ISO if _parsed(unread, each).count()), None)):
            break
        time = time.fill_null(_parsed(text, layout))
    return time


def _parsed(text: pl.Series, layout: str) -> pl.Series:
    time = text.str.to_datetime(layout, time_unit="us", strict=False, cache=False).cast(TIME)
    # A short year would pass for one of the first century.
    return time.set(time < datetime(1000, 1, 1), None)


def settle_times(rows: pl.DataFrame, order: str | None, ledger: Ledger) -> pl.DataFrame:
    if "day" in rows and rows["day"].count():
        days = _days(rows, order, ledger)
        since_epoch = each_distinct(rows["day"], lambda day: days[day] - EPOCH, pl.Duration("us"))
        rows = rows.with_columns(pl.col("time") + since_epoch.fill_null(timedelta())).drop("day")
    if "number" in rows:
        time = _numbers_by_size(rows)
        if (absurd := time.is_null() & rows["number"].is_not_null()).any():
            ledger.refuse(
                rows, absurd, f"the time is {rows['number'].filter(absurd)[0]}, {NOT_A_TIME}"
            )
        rows = _with_numbers_as(rows, time)
    return rows


def _days(rows: pl.DataFrame, order: str | None, ledger: Ledger) -> dict[str, datetime]:
    texts = rows["day"].unique(maintain_order=True).drop_nulls().to_list()
    readings: dict[str, dict[str, datetime]] = {each: {} for each in ([order] if order else ORDERS)}
    for text in texts:
        for each in list(readings):
            if day := _day(text, each):
                readings[each][text] = day
            else:
                del readings[each]
        if not readings:
            complaint = NOT_A_TIME
            if any(_day(text, each) for each in ORDERS):
                others = "logs.date_order says" if order else "the dates before it have"
                complaint = f"whose day and month are not in the order that {others}."
            ledger.refuse(rows, rows["day"] == text, f"the date is {quoted(text)}, {complaint}")
    # 27/02/24 could be a day of 2027. That is a rival only if it makes the log shorter.
    spans = {each: max(days.values()) - min(days.values()) for each, days in readings.items()}
    year_first = spans.pop("year-first", None)
    if year_first is not None and spans and year_first >= min(spans.values()):
        del readings["year-first"]
    days, *rivals = readings.values()
    for text in texts:
        if any(rival[text] != days[text] for rival in rivals):
            ledger.refuse(
                rows,
                rows["day"] == text,
                f"the date {quoted(text)} could be {' or '.join(readings)}, and no other date "
                "settles it.\nSay which with logs.date_order in params.yaml.",
            )
    return days


def _day(text: str, order: str) -> datetime | None:
    """None unless the text is a whole date that can have this order."""
    numbers = re.search(r"(?<![\d/.-])(\d\d?)[/. -]+\d\d?[/. -]+\d+", text)
    lead = ORDERS[order]
    hints = {"dayfirst": lead == "day", "yearfirst": lead == "year"} if numbers else {}
    try:
        day, other = (
            parser.parse(text, parser.parserinfo(**hints), default=default, ignoretz=True)
            for default in (EPOCH, datetime(1971, 3, 3))
        )
    except ValueError, OverflowError:
        return None
    # dateutil fills in what is missing, and swaps day and month where only that makes a date.
    swapped = numbers and int(numbers[1]) != getattr(day, lead) % 100
    return None if day != other or swapped else day


def _numbers_by_size(rows: pl.DataFrame) -> pl.Series:
    spans = rows.group_by("file").agg(low=pl.min("number"), high=pl.max("number")).drop_nulls()
    units = {file: _unit(low, high) for file, low, high in spans.rows()}
    first, *others = set(units.values()) or {"s"}
    time = _times_of(rows["number"], first)
    for other in others:
        elsewhere = rows["file"].is_in([file for file in units if units[file] != other])
        time = time.zip_with(elsewhere, _times_of(rows["number"], other))
    return time


def _unit(low: float, high: float) -> str:
    """The unit that puts the times in our own era; seconds for those too small to be dates."""
    if low > 32_874 and high < 73_051:  # 1990 to 2100, as spreadsheets count days.
        return "days"
    if low > 1990e10 and high < 2100e10:
        return "digits"
    return "s" if high < 1e11 else "ms" if high < 1e14 else "us" if high < 1e17 else "ns"


def _times_of(number: pl.Series, unit: str) -> pl.Series:
    """Null where a number is too large to be a time."""
    if unit == "digits":
        return _parsed(number.cast(pl.Int64, strict=False).cast(pl.String), "%Y%m%d%H%M%S")
    if unit == "days":  # Rounded to seconds, since a serial number holds little more.
        number, unit = ((number - SPREADSHEET_EPOCH) * 86_400).round(), "s"
    microseconds = (number * MICROSECONDS[unit]).round()
    microseconds = microseconds.set(microseconds.abs() > FURTHEST_MICROSECONDS, None)
    return microseconds.cast(pl.Int64, strict=False).cast(TIME)


def _with_numbers_as(rows: pl.DataFrame, time: pl.Series) -> pl.DataFrame:
    time = rows["time"].fill_null(time) if "time" in rows else time
    return rows.drop("number").with_columns(time=time)
