"""Snowflake's Python connector against the server that .ci/suites/drivers.sh has started."""

import json
import math
import os
import random
import time
import unittest
from datetime import UTC, date, datetime, timedelta, timezone
from datetime import time as time_of_day
from decimal import Decimal
from typing import Any

import snowflake.connector
from snowflake.connector.errors import DatabaseError, ProgrammingError


def connect(**more: Any) -> Any:
    settings = {
        "host": "127.0.0.1",
        "port": int(os.environ["FIRN_PORT"]),
        "protocol": "http",
        "account": "firn",
        "user": "admin",
        "password": os.environ["FIRN_PASSWORD"],
        "platform_detection_timeout_seconds": 0.0,
        "disable_ocsp_checks": True,
        "paramstyle": "qmark",
    }
    return snowflake.connector.connect(**(settings | more))


# A column's type, and a value that must come back equal.
KINDS: list[tuple[str, Any]] = [
    ("NUMBER(38,2)", Decimal("-12345678901234567890123456.78")),
    ("NUMBER(9,3)", Decimal("0.125")),
    ("INT", 10**30),
    ("FLOAT", -2.5e-300),
    ("VARCHAR", "snø ❄ 🎿 'quoted' \\ ?"),
    ("BOOLEAN", True),
    ("BINARY", b"\x00\xff\x10"),
    ("DATE", date(1911, 12, 14)),
    ("TIME", time_of_day(23, 59, 58, 250001)),
    ("TIME(0)", time_of_day(1, 2, 3)),
    ("TIMESTAMP_NTZ", datetime(2031, 2, 3, 4, 5, 6, 789012)),
    ("TIMESTAMP_NTZ(3)", datetime(1969, 7, 20, 20, 17, 40, 125000)),
    ("TIMESTAMP_LTZ", datetime(2031, 7, 1, 12, 0, 0, 500000, UTC)),
    ("TIMESTAMP_TZ", datetime(2031, 2, 3, 4, 5, 6, 789012, timezone(timedelta(hours=-3.5)))),
    ("TIMESTAMP_TZ(3)", datetime(1999, 2, 3, 4, 5, 6, 500000, timezone(timedelta(hours=5.75)))),
]


SEED = int(os.environ.get("FIRN_TEST_SEED", "20310704"))


def samples(chance: random.Random) -> dict[str, list[Any]]:
    """Edge and random values by type. The connector binds times through a float, which is exact only near 1970."""

    def walls(edges: list[datetime]) -> list[datetime]:
        start = datetime(1900, 1, 1)
        return edges + [start + timedelta(microseconds=chance.randrange(200 * 365 * 86400 * 10**6)) for _ in range(20)]

    def offset() -> timezone:
        return timezone(timedelta(minutes=15 * chance.randrange(-48, 56)))

    near = [datetime(1970, 1, 1), datetime(1970, 1, 2), datetime(1969, 12, 31, 23, 59, 58, 999999)]
    return {
        "NUMBER(38,10)": [Decimal(f"{chance.randrange(-(10**38) + 1, 10**38)}e-10") for _ in range(20)],
        "INT": [0, 10**38 - 1, 45296000000000, 1700000000000],
        "FLOAT": [5e-324, 1e23, -math.inf] + [chance.random() * 10.0 ** chance.randrange(-300, 300) for _ in range(20)],
        "VARCHAR": ["", "45296000000000"] + ["".join(chance.choices("a '\\\r\n\x03é🎿", k=6)) for _ in range(20)],
        "BINARY": [b""] + [chance.randbytes(5) for _ in range(20)],
        "BOOLEAN": [True, False],
        "DATE": [date(1970, 1, 1), date(1970, 1, 21), date(1, 1, 1), date.max] + [wall.date() for wall in walls([])],
        "TIME": [time_of_day.min, time_of_day.max, time_of_day(12, 34, 56)] + [wall.time() for wall in walls([])],
        "TIMESTAMP_NTZ": walls(near),
        "TIMESTAMP_LTZ": [wall.replace(tzinfo=UTC) for wall in walls(near)],
        "TIMESTAMP_TZ": [wall.replace(tzinfo=offset()) for wall in walls(near)],
    }


class Connector(unittest.TestCase):
    connection: Any

    @classmethod
    def setUpClass(cls) -> None:
        cls.connection = connect()
        cls.addClassCleanup(cls.connection.close)
        cls.connection.execute_string("CREATE DATABASE python")

    def sql(self, text: str, *values: Any, **options: Any) -> Any:
        return self.connection.cursor().execute(text, values, **options)

    def test_pipeline(self) -> None:
        self.sql("CREATE TABLE rides (lift VARCHAR, skiers INT, day DATE)")
        self.sql("""CREATE DYNAMIC TABLE traffic TARGET_LAG = '1 hour'
                    AS SELECT lift, SUM(skiers) AS skiers, MAX(day) AS day FROM rides GROUP BY lift""")
        rides = [(("chair", "gondola")[i % 2], 1 + i % 2, date(2031, 1, 1 + i % 30)) for i in range(5000)]
        self.assertEqual(
            self.connection.cursor().executemany("INSERT INTO rides VALUES (?, ?, ?)", rides).rowcount, 5000
        )
        self.assertEqual(self.sql("DELETE FROM rides WHERE day = ?", date(2031, 1, 30)).rowcount, 166)
        self.sql("ALTER DYNAMIC TABLE traffic REFRESH")
        self.assertEqual(
            self.sql("SELECT * FROM traffic ORDER BY lift").fetchall(),
            [("chair", 2500, date(2031, 1, 29)), ("gondola", 4668, date(2031, 1, 28))],
        )

    def test_every_type(self) -> None:
        values = tuple(value for _, value in KINDS)
        bound = [(kind.split("(")[0], value) if kind.startswith("TIMESTAMP") else value for kind, value in KINDS]
        self.sql(f"CREATE TABLE kinds ({', '.join(f'c{i} {kind}' for i, (kind, _) in enumerate(KINDS))})")
        self.sql(f"INSERT INTO kinds VALUES ({', '.join('?' * len(KINDS))})", *bound)
        self.sql("INSERT INTO kinds (c0) VALUES (NULL)")
        # By default the connector writes the values into the text.
        with connect(paramstyle="pyformat", database="python") as inline:
            inline.cursor().execute(f"INSERT INTO kinds VALUES ({', '.join(['%s'] * len(KINDS))})", values)

        for form in ("JSON", "ARROW"):
            with self.subTest(form):
                self.sql(f"ALTER SESSION SET PYTHON_CONNECTOR_QUERY_RESULT_FORMAT = '{form}'")
                rows = self.sql("SELECT * FROM kinds ORDER BY c0 NULLS LAST").fetchall()
                self.assertEqual(rows, [values, values, (None,) * len(KINDS)])
                self.assertEqual([cell.utcoffset() for cell in rows[0][-2:]], [v.utcoffset() for v in values[-2:]])
                row = self.sql("SELECT PARSE_JSON(?), {'k': 1}, [1, 'x'], '-inf'::FLOAT", '{"a": [null]}').fetchone()
                self.assertEqual([json.loads(cell) for cell in row[:3]], [{"a": [None]}, {"k": 1}, [1, "x"]])
                self.assertEqual(row[3], -math.inf)

        frame = self.sql("SELECT * FROM kinds WHERE c0 IS NOT NULL LIMIT 1").fetch_pandas_all()
        for i, (kind, value) in enumerate(KINDS):
            with self.subTest(kind):
                self.assertEqual(frame[f"C{i}"][0], value)

    def test_values_come_back_equal_or_are_refused(self) -> None:
        chance = random.Random(SEED)
        for kind, values in samples(chance).items():
            self.sql(f"CREATE OR REPLACE TABLE samples (id INT, x {kind})")
            # With a None among them, the connector sends the values without their type.
            batches = [values, values + [None]] + [[None, value] for value in values[:8]]
            kept: list[Any] = []
            for batch in batches:
                zoned = kind.endswith(("_LTZ", "_TZ"))
                rows = [(len(kept) + i, (kind, x) if zoned and x else x) for i, x in enumerate(batch)]
                try:
                    self.connection.cursor().executemany("INSERT INTO samples VALUES (?, ?)", rows)
                    kept += batch
                except ProgrammingError as refused:
                    self.assertIn("isoformat", str(refused))
                    self.assertTrue(None in batch and kind.startswith(("DATE", "TIMESTAMP_")), kind)
            for form in ("JSON", "ARROW"):
                with self.subTest(kind=kind, form=form, seed=SEED):
                    self.sql(f"ALTER SESSION SET PYTHON_CONNECTOR_QUERY_RESULT_FORMAT = '{form}'")
                    self.assertEqual([x for (x,) in self.sql("SELECT x FROM samples ORDER BY id")], kept)

    def test_times_beside_none_keep_their_type(self) -> None:
        self.sql("CREATE TABLE shifts (id INT, t TIME, d DATE, ntz TIMESTAMP_NTZ, code VARCHAR)")
        row = (1, time_of_day(12, 34, 56), date(2031, 2, 3), datetime(2031, 2, 3, 4, 5, 6, 7), "45296000000000")
        self.connection.cursor().executemany(
            """MERGE INTO shifts USING (SELECT ? AS id, ? AS t, ? AS d, ? AS ntz, ? AS code) s ON shifts.id = s.id
               WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.t, s.d, s.ntz, s.code)""",
            [row, (2, None, None, None, None)],
        )
        self.assertEqual(self.sql("SELECT * FROM shifts WHERE id = 1").fetchall(), [row])

    def test_pandas_keeps_nanoseconds(self) -> None:
        frame = self.sql("SELECT '2031-02-03 04:05:06.123456789'::TIMESTAMP_NTZ AS t").fetch_pandas_all()
        self.assertEqual(frame["T"][0].isoformat(), "2031-02-03T04:05:06.123456789")

    def test_pandas(self) -> None:
        frame = self.sql(
            "SELECT SEQ8() AS n, 'row ' || n AS s FROM TABLE(GENERATOR(ROWCOUNT => 200000))"
        ).fetch_pandas_all()
        self.assertEqual((len(frame), frame["N"].sum(), frame["N"].dtype.name), (200000, 19999900000, "int64"))
        self.assertEqual(list(self.sql("SELECT 1 AS n WHERE FALSE").fetch_pandas_all().columns), ["N"])

    def test_ten_million_rows_stream(self) -> None:
        cursor = self.sql("SELECT SEQ8() AS n, REPEAT('x', 40) AS s FROM TABLE(GENERATOR(ROWCOUNT => 10000000))")
        total = sum(int(batch["N"].to_numpy().sum()) for batch in cursor.fetch_arrow_batches())
        self.assertEqual((cursor.rowcount, total), (10**7, 10**7 * (10**7 - 1) // 2))

    def test_describe_runs_nothing(self) -> None:
        self.sql("CREATE TABLE described (price NUMBER(7,2))")
        self.connection.cursor().describe("INSERT INTO described VALUES (1)")
        (column,) = self.connection.cursor().describe("SELECT * FROM described")
        self.assertEqual((column.name, column.precision, column.scale), ("PRICE", 7, 2))
        self.assertEqual(self.sql("SELECT * FROM described").fetchall(), [])

    def test_several_statements(self) -> None:
        cursor = self.sql("SET n = 4; SELECT $n; SELECT $n * 2", num_statements=3)
        self.assertEqual([cursor.nextset().fetchone(), cursor.nextset().fetchone()], [(4,), (8,)])

    def test_background_and_cancel(self) -> None:
        cursor = self.connection.cursor()
        cursor.execute_async("SELECT 6 * 7")
        cursor.get_results_from_sfqid(cursor.sfqid)
        self.assertEqual(cursor.fetchall(), [(42,)])

        self.sql("CREATE TABLE contested AS SELECT 1 AS n")
        with connect(database="python", autocommit=False) as holder:
            holder.cursor().execute("DELETE FROM contested")
            cursor.execute_async("DELETE FROM contested")
            self.assertTrue(self.connection.is_still_running(self.connection.get_query_status(cursor.sfqid)))
            self.assertTrue(cursor.abort_query(cursor.sfqid))
            with self.assertRaisesRegex(ProgrammingError, "604"):
                while self.connection.is_still_running(self.connection.get_query_status_throw_if_error(cursor.sfqid)):
                    time.sleep(0.05)
            holder.rollback()
        self.assertEqual(self.sql("SELECT n FROM contested").fetchall(), [(1,)])

    def test_failures(self) -> None:
        with self.assertRaisesRegex(ProgrammingError, r"002003 \(42S02\).*NOWHERE"):
            self.sql("SELECT * FROM nowhere")
        with self.assertRaisesRegex(DatabaseError, "Incorrect username or password"):
            connect(password="guess")


if __name__ == "__main__":
    unittest.main()
