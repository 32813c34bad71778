"""Tables laid out as statistics offices publish them. The figures are made up."""

import calendar
import shlex

import numpy as np
import pytest

from penumbral import read_series
from penumbral.errors import InputError
from penumbral.jobs import JOBS
from penumbral.options.option import flag
from penumbral.options.spelling import spelled
from penumbral.tables.read import read_table
from penumbral.tables.series.likeness import looks_like_series
from tests.tables.saving import upload
from tests.tables.series.support import ahead

MONTHS = [(year, month) for year in (2021, 2022, 2023) for month in range(1, 13)]
FIGURES = [100 + (step * 7) % 23 + 0.5 for step in range(len(MONTHS))]
ROWS = [(y, m, calendar.month_abbr[m], v) for (y, m), v in zip(MONTHS, FIGURES, strict=True)]
YEARS = {year: FIGURES[12 * at : 12 * at + 12] for at, year in enumerate((2021, 2022, 2023))}


def lines(*parts):
    return "\n".join(line for part in parts for line in ([part] if isinstance(part, str) else part))


def joined(cells, separator=","):
    return separator.join(map(str, cells))


MONTHLY = {
    "facts above stacked frequencies": lines(
        '"Title","CPI ANNUAL RATE 00: ALL ITEMS 2015=100"\n"CDID","D7G7"',
        '"PreUnit",""\n"Unit","%"\n"Release date","17-01-2024"\n"Next release","14 February 2024"',
        '"Important notes",',
        (f'"{year}","1.5"' for year in range(1948, 2024)),
        (f'"{y} Q{m // 3}","2.5"' for y, m, _, _ in ROWS if m % 3 == 0),
        (f'"{y} {name.upper()}","{v}"' for y, _, name, v in ROWS),
    ),
    "a date and a code": lines(
        "observation_date,UNRATE", "2020-12-01,.", (f"{y}-{m:02}-01,{v}" for y, m, _, v in ROWS)
    ),
    "one row an observation, with its release": lines(
        "DATAFLOW,LAST UPDATE,freq,unit,geo,TIME_PERIOD,OBS_VALUE,OBS_FLAG,CONF_STATUS",
        (
            f"UNE(1.0),01/02/24 11:00:00,M,I15,{geo},{y}-{m:02},{v + more},{'p' * (m > 10)},"
            for geo, more in (("AT", 0), ("BE", 9))
            for y, m, _, v in ROWS
        ),
    ),
    "keys in one cell, flags after figures": lines(
        "freq,unit,geo\\TIME_PERIOD\t2020-12 \t"
        + joined((f"{y}-{m:02} " for y, m in MONTHS), "\t"),
        (
            f"M,I15,{geo}\t: c\t"
            + joined((f"{v + more} {'p' * (m > 10)}" for _, m, _, v in ROWS), "\t")
            for geo, more in (("AT", 0), ("BE", 9))
        ),
    ),
    "many dimensions and codes": lines(
        "REF_DATE,GEO,DGUID,Sex,UOM,UOM_ID,VECTOR,COORDINATE,VALUE,STATUS,DECIMALS",
        (
            f"{y}-{m:02},{geo},2016A{g},{sex},Persons,249,v2{g}{s},{g}.{s},{v + g + 2 * s},,1"
            for y, m, _, v in ROWS
            for g, geo in enumerate(("Canada", "Ontario"))
            for s, sex in enumerate(("Males", "Females"))
        ),
    ),
    "eight rows of facts": lines(
        ",Employed total ;  Persons ;,Employed total ;  Persons ;,Unemployment rate ;  Persons ;",
        "Unit,000,000,Percent\nSeries Type,Trend,Original,Trend\nData Type,STOCK,STOCK,PERCENT",
        "Frequency,Month,Month,Month\nSeries Start,Jan-2021,Jan-2021,Jan-2021",
        "Series End,Dec-2023,Dec-2023,Dec-2023\nNo. Obs,36,36,36\nSeries ID,A8442L,A8443X,A8444T",
        (f"{name}-{y},{v},{v + 1},{v / 20}" for y, _, name, v in ROWS),
    ),
    "year, period and label": lines(
        "Series ID,Year,Period,Label,Value",
        (f"LNS140,{y},M{m:02},{y} {name},{v}{'(P)' * (m > 11)}" for y, m, name, v in ROWS),
    ),
    "year and period, with yearly averages": lines(
        "series_id\tyear\tperiod\tvalue\tfootnote_codes",
        (
            f"CUUR0\t{year}\tM{month:02}\t{value}\t"
            for year, values in YEARS.items()
            for month, value in enumerate([*values, 111.1], 1)
        ),
    ),
    "years by months, below facts": lines(
        "Prices\nSeries Id:,CUUR0\nNot Seasonally Adjusted\nYears:,2021 to 2024\n",
        f"Year,{joined(calendar.month_abbr[1:])},Annual,HALF1,HALF2",
        (f"{year},{joined(values)},1.5,2.5,3.5" for year, values in YEARS.items()),
        "2024" + "," * 15,
    ),
    "years by numbered months": lines(
        f"Jahr;{joined(range(1, 13), ';')}",
        (f"{year};{joined(values, ';').replace('.', ',')}" for year, values in YEARS.items()),
    ),
    "months by years": lines(
        "Month,2021,2022,2023",
        (f"{calendar.month_name[at + 1]},{joined(FIGURES[at::12])}" for at in range(12)),
        "Total,1,2,3",
    ),
    "a month and its code, with notes below": lines(
        '"Notes"\t"Month"\t"Month Code"\tDeaths\tPopulation\tCrude Rate',
        (
            f'\t"{name}., {y}"\t"{y}/{m:02}"\t{v}\tNot Applicable\tNot Applicable'
            for y, m, name, v in ROWS
        ),
        f'"Total"\t\t\t{sum(FIGURES)}\tNot Applicable\tNot Applicable',
        '"---"\n"Dataset: Underlying Cause of Death, 2018-2023"\n"Query Parameters:"\n"---"',
    ),
    "titles, spanned headings and short months": lines(
        ",Title:,A&E Attendances\n,Summary:,Monthly figures\n,Published:,11th January 2024\n",
        ",,A&E attendances,,,Emergency Admissions,",
        ",Period,Type 1,Type 2,Total Attendances,Via A&E,Other",
        (f',{name}-{y % 100},{v},{m},"1,{100 + m}",{m + 3},{m + 9}' for y, m, name, v in ROWS),
    ),
    "the year once, month names, and signs for not yet known": lines(
        "Tabelle: 61111-0002\nPreise: Deutschland, Monate;;;\n;;Preisindex;Veränderung",
        ";;2020=100;in (%)",
        (f"{y};{calendar.month_name[m]};{str(v).replace('.', ',')};+{m},1" for y, m, _, v in ROWS),
        "2024;January;...;...\n__________\n© Statistisches Bundesamt, 2024",
    ),
    "periods as codes": lines(
        "ID;Perioden;CPI_1",
        (f"{12 * y + m};{y}MM{m:02};{v}" + f"\n{y};{y}JJ00;5.5" * (m == 12) for y, m, _, v in ROWS),
    ),
    "a date and its period": lines(
        '"DATE","TIME PERIOD","HICP - Overall index (ICP.M.U2)"',
        (f'"{y}-{m:02}-01","{y}{name}","{v}"' for y, m, name, v in ROWS),
    ),
    "numbered shops and items": lines(
        "date,store,item,sales",
        (
            f"{y}-{m:02}-01,{store},{item},{v * store * item}"
            for y, m, _, v in ROWS
            for store in (1, 2)
            for item in (1, 2, 3)
        ),
    ),
    "months as 01/21": lines("month,sales", (f"{m:02}/{y % 100},{v}" for y, m, _, v in ROWS)),
    "months as 21-01": lines("period,sales", (f"{y % 100}-{m:02},{v}" for y, m, _, v in ROWS)),
}
YEARLY = {
    "a row a country, with its indicator": lines(
        '"Data Source","World Development Indicators",\n\n"Last Updated Date","2024-03-28",\n',
        '"Country Name","Country Code","Indicator Name","Indicator Code",'
        + joined(f'"{year}"' for year in range(1987, 2025))
        + ",",
        (
            f'"{name}","{name[:3].upper()}","GDP (US$)","NY.GDP","",{joined(FIGURES)},"",'
            for name in ("Aruba", "Korea, Rep.")
        ),
    ),
    "a row a country and indicator": lines(
        "Country Name,Country Code,Series Name,Series Code,"
        + joined(f"{year} [YR{year}]" for year in range(1987, 2024)),
        (
            f"{name},{name[:3].upper()},{series},{series[:2]}.X,..,{joined(FIGURES)}"
            for name in ("Aruba", "Chad")
            for series in ("Population", "Exports")
        ),
        ",,,\n,,,\nData from database: World Development,,,\nLast Updated: 03/28/2024,,,",
    ),
    "entity, code and year": lines(
        "Entity,Code,Year,Life expectancy",
        (
            f"{name},{code},{year},{value}"
            for name, code in (("Chad", "TCD"), ("World", ""))
            for year, value in enumerate(FIGURES, 1988)
        ),
    ),
}


def read_as_advised(source):
    """Read a file, with the first remedy of one message typed in as the command would take it."""
    try:
        return read_series(source)
    except InputError as error:
        remedy = spelled(error.message).split(" Otherwise")[0].split(", or name several")[0]
    words = shlex.split(remedy[remedy.index(" --") :].rstrip("."))
    known = {flag(entry.name): entry for entry in JOBS["forecast"].options}
    pairs = zip(words[::2], words[1::2], strict=True)
    return read_series(source, **{known[key].name: known[key].value(text) for key, text in pairs})


@pytest.mark.parametrize("remarks", [False, True])
@pytest.mark.parametrize("layout", [*MONTHLY, *YEARLY])
def test_a_download_reads_untouched_or_after_one_message(layout, remarks):
    source = upload((MONTHLY | YEARLY)[layout])
    assert looks_like_series(read_table(source))
    if remarks:
        frame = read_table(source).frame
        source = frame.with_columns(Remarks=np.where(np.arange(len(frame)) == 1, "12", ""))
    table = read_as_advised(source)
    assert table.values[: table.offsets[1]].tolist() == FIGURES
    assert ahead(table, 1) == ["2024-01-01" if layout in MONTHLY else "2024"] * len(table)
    assert not table.origin.skipped


def test_series_are_named_in_words():
    assert (
        read_as_advised(upload(MONTHLY["many dimensions and codes"])).ids[1] == "Canada / Females"
    )
    assert read_series(upload(YEARLY["a row a country and indicator"])).ids[1] == "Aruba / Exports"


def test_a_weekly_report_by_region_needs_one_message():
    weeks = [(2014, week) for week in range(40, 54)] + [(2015, week) for week in range(1, 20)]
    source = upload(
        lines(
            "PERCENTAGE OF VISITS FOR INFLUENZA-LIKE-ILLNESS REPORTED BY SENTINEL PROVIDERS",
            "REGION TYPE,REGION,YEAR,WEEK,% WEIGHTED ILI,AGE 25-49,ILITOTAL",
            (
                f"HHS Regions,Region {region},{year},{week},{1 + week / 8},X,{900 + week}"
                for year, week in weeks
                for region in (1, 2)
            ),
        )
    )
    table = read_as_advised(source)
    assert (table.ids, ahead(table, 1)[0]) == (("Region 1", "Region 2"), "2015-05-17")
    assert [unit.whole for unit in table.units] == [100, 100]


@pytest.mark.parametrize("form", ["2024-03-{day:02} 10:{minute:02}:11", "2024-03-{day:02}"])
@pytest.mark.parametrize("answers", ["12345", ["Agree", "Neutral", "Disagree"]])
def test_a_survey_with_a_timestamp_is_no_series(form, answers):
    random = np.random.default_rng(0)
    rows = (
        [
            form.format(day=1 + row // 4, minute=row * 7 % 60),
            20 + row,
            *random.choice([*answers], 4),
        ]
        for row in range(60)
    )
    assert not looks_like_series(
        read_table(upload(lines("Timestamp,Age,A,B,C,D", map(joined, rows))))
    )


def test_a_survey_is_not_forecast_unasked_and_its_rows_can_be_counted():
    seconds = np.sort(np.random.default_rng(0).integers(0, 10 * 86_400, 200))
    times = np.datetime64("2024-03-01T00:00:00") + seconds
    rows = ((time, row % 5, "AB"[row % 2], "xyz"[row % 3]) for row, time in enumerate(times))
    table = read_as_advised(upload(lines("Timestamp,Rating,Team,Choice", map(joined, rows))))
    assert table.values.tolist() == np.bincount(seconds // 86_400).tolist()
