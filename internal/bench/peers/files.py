"""Peers for the tasks csv and scan."""

from typing import TYPE_CHECKING

from harness import Timing, main, measure, path

if TYPE_CHECKING:
    import pandas

SCORES = ["NU_NOTA_CN", "NU_NOTA_CH", "NU_NOTA_LC", "NU_NOTA_MT", "NU_NOTA_REDACAO"]
SCHOOLING = {"A": 0, "B": 2, "C": 5, "D": 9, "E": 12, "F": 16, "G": 18}
EXAM_FILES = "MICRODADOS_ENEM_*.csv"


def mean_cell(table: "pandas.DataFrame") -> float:
    numbers = table.drop(columns="CO_ESCOLA", errors="ignore").select_dtypes("number").astype("float64")
    return float(numbers.sum().sum() / numbers.count().sum())


def csv_pyarrow() -> Timing:
    from pyarrow import csv

    return measure(lambda: csv.read_csv(path("students.csv")), lambda table: mean_cell(table.to_pandas()))


def csv_polars() -> Timing:
    import polars

    return measure(
        lambda: polars.read_csv(path("students.csv"), infer_schema_length=1000),
        lambda table: mean_cell(table.to_pandas()),
    )


def scan_polars() -> Timing:
    import polars
    from polars import col

    def years(name: str) -> polars.Expr:
        return col(name).replace_strict(SCHOOLING, default=None, return_dtype=polars.Float64)

    def panel() -> polars.DataFrame:
        return (
            polars.scan_csv(path(EXAM_FILES), separator=";", quote_char=None)
            .filter(
                col("CO_ESCOLA").is_not_null(),
                col("TP_ST_CONCLUSAO") == 2,
                col("TP_ENSINO") == 1,
                col("TP_DEPENDENCIA_ADM_ESC").is_in([2, 3]),
                col("NU_IDADE").is_between(17, 19),
            )
            .with_columns(score=sum(map(col, SCORES)) / 5, father=years("Q001"), mother=years("Q002"))
            .group_by("NU_ANO", "CO_ESCOLA", "SG_UF_ESC")
            .agg(
                polars.len(),
                col("score", "Q005").median(),
                col("father", "mother", "NU_IDADE").mean(),
                col("TP_COR_RACA").mode().min(),
                (col("TP_SEXO") == "F").mean(),
            )
            .sort("NU_ANO", "CO_ESCOLA")
            .collect(engine="streaming")
        )

    return measure(panel, lambda table: mean_cell(table.to_pandas()))


def scan_duckdb() -> Timing:
    import duckdb

    def years(name: str) -> str:
        return f"case {name} " + " ".join(f"when '{code}' then {n}" for code, n in SCHOOLING.items()) + " end"

    # mode() breaks ties by chance, so the least of the commonest is taken from a histogram.
    query = f"""
        select * exclude (races), map_keys(races)[list_position(map_values(races), list_max(map_values(races)))] as race
        from (
            select NU_ANO, CO_ESCOLA, SG_UF_ESC, count(*) as n, median(({" + ".join(SCORES)}) / 5) as score,
                avg({years("Q001")}) as father, avg({years("Q002")}) as mother, avg(NU_IDADE) as age,
                median(Q005) as household, histogram(TP_COR_RACA) as races, avg((TP_SEXO = 'F')::int) as girls
            from read_csv(?, delim = ';', header = true, types = {{'TP_SEXO': 'varchar'}})
            where CO_ESCOLA is not null and TP_ST_CONCLUSAO = 2 and TP_ENSINO = 1
                and TP_DEPENDENCIA_ADM_ESC in (2, 3) and NU_IDADE between 17 and 19
            group by all
        )
        order by NU_ANO, CO_ESCOLA"""
    connection = duckdb.connect()
    connection.execute("set enable_progress_bar = false")
    return measure(lambda: connection.execute(query, [str(path(EXAM_FILES))]).df(), mean_cell)


main(csv_pyarrow=csv_pyarrow, csv_polars=csv_polars, scan_polars=scan_polars, scan_duckdb=scan_duckdb)
