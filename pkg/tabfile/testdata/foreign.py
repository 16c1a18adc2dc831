"""Writes foreign.parquet with pyarrow and foreign.xlsx with openpyxl. Run it in this folder."""

from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
from openpyxl.utils.datetime import CALENDAR_MAC_1904

table = pa.table(
    {
        "id_student": pa.array([7, 8, 9], pa.int32()),
        "long": pa.array([12345678901234567, 5, None], pa.int64()),
        "town": pa.array(["Cádiz", "cádiz ", None]).dictionary_encode(),
        "mark": pa.array([6.5, None, 7], pa.float32()),
        "fee": pa.array([Decimal("-12.50"), Decimal("900.25"), None], pa.decimal128(9, 2)),
        "debtor": [True, False, None],
        "start": [date(2021, 9, 1), None, date(1969, 12, 31)],
        "seen": pa.array([datetime(2021, 9, 1, 6, 30), None, None], pa.timestamp("ns")),
    }
)
pq.write_table(table, "foreign.parquet", row_group_size=2, compression="zstd")

book = openpyxl.Workbook()
book.epoch = CALENDAR_MAC_1904
book.active.title = "Read me"
book.active["A1"] = "Marks of the first term"
sheet = book.create_sheet("Año 2021")
sheet["B2"] = "Marks"
rows = [
    ["key", "mid", "final", "start", "share", "debtor"],
    [7, 6.125, None, 44440, 0.07, True],
    [12, "6,5", 9, None, 0.455, False],
    [13, "#N/A"],
]
for i, row in enumerate(rows):
    for j, value in enumerate(row):
        sheet.cell(4 + i, 2 + j, value).number_format = ["000", "0.0", "General", "dd/mm/yy", "0%", "General"][j]
hidden = book.create_sheet("Codes")
hidden.sheet_state = "hidden"
for row in rows:
    hidden.append(row)
book.save("foreign.xlsx")
