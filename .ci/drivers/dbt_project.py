"""Builds a copy of docs/examples/dbt with the real dbt-snowflake, and checks what later runs leave alone."""

import json
import re
import sys
import unittest
from pathlib import Path
from typing import Any

from dbt.cli.main import dbtRunner
from python_connector import connect

PROJECT = Path(sys.argv[1])
DYNAMIC_DDL = re.compile(r"\b(create|alter|drop)\s+(or\s+replace\s+)?(transient\s+)?dynamic\s+table\b", re.IGNORECASE)


class Project(unittest.TestCase):
    def dbt(self, *arguments: str) -> list[str]:
        """Runs dbt, and gives the statements that it sent about dynamic tables' definitions."""
        sent: list[str] = []

        def listen(event: Any) -> None:
            if event.info.name == "SQLQuery" and DYNAMIC_DDL.search(event.data.sql):
                sent.append(" ".join(re.sub(r"/\*.*?\*/", "", event.data.sql, flags=re.DOTALL).lower().split()))

        place = ["--project-dir", str(PROJECT), "--profiles-dir", str(PROJECT), "--log-path", str(PROJECT / "logs")]
        outcome = dbtRunner(callbacks=[listen]).invoke([*arguments, *place, "--quiet"])
        self.assertTrue(outcome.success, outcome.exception)
        return sent

    def test_builds_and_then_changes_only_what_changed(self) -> None:
        connection = self.enterContext(connect())

        def rows(sql: str) -> Any:
            return connection.cursor().execute(sql).fetchall()

        def dynamic_tables() -> Any:
            return rows('SHOW DYNAMIC TABLES IN SCHEMA resort ->> SELECT "name", "created_on" FROM $1')

        self.assertEqual(len(self.dbt("build")), 2)
        self.assertEqual(rows("SELECT area, skiers FROM resort.area_traffic ORDER BY 1"), [("east", 9), ("west", 11)])
        created = dynamic_tables()

        with (PROJECT / "seeds" / "gate_scans.csv").open("a") as seed:
            seed.write("7,Summit,2031-01-06 09:00:00,5\n")
        self.assertEqual(self.dbt("build"), [])
        rows("ALTER DYNAMIC TABLE resort.area_traffic REFRESH")
        self.assertEqual(rows("SELECT area, skiers FROM resort.area_traffic ORDER BY 1"), [("east", 14), ("west", 11)])
        rebuilds = """SELECT name, refresh_trigger FROM TABLE(information_schema.dynamic_table_refresh_history())
                      WHERE schema_name = 'RESORT' AND refresh_action = 'REINITIALIZE' ORDER BY name"""
        self.assertEqual(rows(rebuilds), [("AREA_TRAFFIC", "CREATION"), ("DAILY_TRAFFIC", "CREATION")])

        (alter,) = self.dbt("run", "--select", "daily_traffic+", "--vars", "{lag: 5 minutes}")
        self.assertRegex(alter, r"^alter dynamic table \S*area_traffic\S* set target_lag = '5 minutes'")
        self.assertEqual(dynamic_tables(), created)

        self.dbt("docs", "generate", "--no-compile")
        catalog = json.loads((PROJECT / "target" / "catalog.json").read_text())["nodes"]["model.resort.area_traffic"]
        self.assertEqual(catalog["metadata"]["type"], "DYNAMIC TABLE")
        self.assertEqual(catalog["columns"]["AREA"]["comment"], "The side of the mountain.")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], warnings="ignore")
