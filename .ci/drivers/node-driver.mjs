// Snowflake's Node driver against the server that .ci/suites/drivers.sh has started.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

// The driver probes cloud metadata services as it loads, unless this is set first.
process.env.SNOWFLAKE_DISABLE_PLATFORM_DETECTION = "true";
const { default: snowflake } = await import("snowflake-sdk");
snowflake.configure({ disableOCSPChecks: true, logLevel: "OFF" });

const connection = snowflake.createConnection({
  accessUrl: process.env.FIRN_URL ?? assert.fail("FIRN_URL is not set"),
  account: "firn",
  username: "admin",
  password: process.env.FIRN_PASSWORD,
});

/**
 * @param {string} sqlText
 * @param {any} [binds]
 * @returns {Promise<any[]>}
 */
function sql(sqlText, binds) {
  return new Promise((resolve, reject) => {
    connection.execute({ sqlText, binds, complete: (error, _, rows) => (error ? reject(error) : resolve(rows ?? [])) });
  });
}

before(async () => {
  await new Promise((resolve, reject) => connection.connect((error) => (error ? reject(error) : resolve(true))));
  await sql("CREATE DATABASE node");
});

after(() => new Promise((resolve) => connection.destroy(resolve)));

test("a pipeline is built, fed in a batch and refreshed", async () => {
  await sql("CREATE TABLE rides (lift VARCHAR, skiers INT)");
  await sql(`CREATE DYNAMIC TABLE traffic TARGET_LAG = '1 hour'
             AS SELECT lift, SUM(skiers) AS skiers FROM rides GROUP BY lift`);
  const rides = Array.from({ length: 5000 }, (_, i) => [i % 2 ? "gondola" : "chair", 1 + (i % 2)]);
  assert.deepEqual(await sql("INSERT INTO rides VALUES (?, ?)", rides), [{ "number of rows inserted": 5000 }]);
  await sql("ALTER DYNAMIC TABLE traffic REFRESH");
  assert.deepEqual(await sql("SELECT * FROM traffic WHERE lift = :1", ["gondola"]), [{ LIFT: "gondola", SKIERS: 5000 }]);
});

test("every type comes back as it was sent", async () => {
  await sql(`CREATE TABLE kinds (n NUMBER(9,2), f FLOAT, s VARCHAR, ok BOOLEAN, b BINARY, d DATE, t TIME,
             ntz TIMESTAMP_NTZ, ltz TIMESTAMP_LTZ, tz TIMESTAMP_TZ, v VARIANT, o OBJECT, a ARRAY)`);
  await sql("INSERT INTO kinds SELECT ?, ?, ?, ?, TO_BINARY(?), ?, ?, ?, ?, ?, PARSE_JSON(?), {'k': 1}, [1, 'x']", [
    -1234567.89,
    2.5e-300,
    "snø ❄ 🎿",
    true,
    "00FF10",
    "1911-12-14",
    "23:59:58",
    "2031-02-03 04:05:06.789",
    new Date("2031-07-01T12:00:00.500Z"),
    "2031-02-03 04:05:06.789 -0330",
    '{"deep": [null, 2.5]}',
  ]);
  await sql("INSERT INTO kinds (n) VALUES (?)", [null]);
  const [row, nulls] = await sql("SELECT * FROM kinds ORDER BY n NULLS LAST");
  assert.deepEqual(JSON.parse(JSON.stringify({ ...row, B: [...row.B] })), {
    N: -1234567.89,
    F: 2.5e-300,
    S: "snø ❄ 🎿",
    OK: true,
    B: [0, 255, 16],
    D: "1911-12-14",
    T: "23:59:58",
    NTZ: "2031-02-03 04:05:06.789",
    LTZ: "2031-07-01 05:00:00.500 -0700",
    TZ: "2031-02-03 04:05:06.789 -0330",
    V: { deep: [null, 2.5] },
    O: { k: 1 },
    A: [1, "x"],
  });
  // The driver has no class for TIME, and makes text even of its NULL.
  assert.deepEqual(Object.entries(nulls).filter(([, cell]) => cell !== null), [["T", "NULL"]]);

  await sql("ALTER SESSION SET JS_TREAT_INTEGER_AS_BIGINT = TRUE");
  assert.equal(String((await sql("SELECT 12345678901234567890123 AS n"))[0].N), "12345678901234567890123");
  await sql("ALTER SESSION SET JS_TREAT_INTEGER_AS_BIGINT = FALSE");
});

test("edge and random values come back equal", async () => {
  const seed = Number(process.env.FIRN_TEST_SEED ?? 20310705);
  let state = seed;
  const below = (/** @type {number} */ bound) => (state = (state * 48271) % 2147483647) % bound;
  const digits = (/** @type {number} */ count) => Array.from({ length: count }, () => 1 + below(9)).join("");
  const letters = [..."a '\\\r\n\u0003é🎿"];
  const edges = ["0001-01-01T00:00:00.001Z", "1969-12-31T23:59:59.999Z", "9999-12-31T23:59:59.999Z"];
  const rows = Array.from({ length: 40 }, (_, id) => ({
    ID: id,
    N: `${digits(1 + below(28))}.${digits(10)}`,
    F: Number(`${digits(17)}e${below(580) - 300}`),
    S: Array.from({ length: below(7) }, () => letters[below(letters.length)]).join(""),
    T: (edges[id] ?? new Date((below(2e9) - 1e9) * 7001).toISOString()).replace("Z", digits(6)),
  }));
  await sql("CREATE TABLE samples (id INT, n NUMBER(38,10), f FLOAT, s VARCHAR, t TIMESTAMP_NTZ)");
  await sql("INSERT INTO samples VALUES (?, ?, ?, ?, ?)", rows.map(Object.values));

  // The driver rounds a NUMBER to a double, and keeps a time's nanoseconds beside its Date.
  const found = await sql("SELECT id, n::VARCHAR AS n, f, s, t FROM samples ORDER BY id");
  const text = (/** @type {any} */ time) =>
    new Date(time.getEpochSeconds() * 1000).toISOString().slice(0, 20) + String(time.getNanoSeconds()).padStart(9, "0");
  assert.deepEqual(found.map((row) => ({ ...row, T: text(row.T) })), rows, `seed ${seed}`);
});

test("a large result arrives in chunks", async () => {
  const rows = await sql("SELECT SEQ8() AS n, REPEAT('x', 200) FROM TABLE(GENERATOR(ROWCOUNT => 60000)) ORDER BY n");
  assert.equal(rows.length, 60000);
  assert.ok(rows.every((row, i) => row.N === i));
});

test("a statement runs in the background", async () => {
  const queryId = await new Promise((resolve, reject) => {
    connection.execute({
      sqlText: "SELECT 6 * 7 AS n",
      asyncExec: true,
      complete: (error, statement) => (error ? reject(error) : resolve(statement.getQueryId())),
    });
  });
  const statement = await connection.getResultsFromQueryId({ queryId, sqlText: "" });
  assert.deepEqual(await statement.streamRows().toArray(), [{ N: 42 }]);
});

test("a failure has its code", async () => {
  await assert.rejects(sql("SELECT * FROM nowhere"), { code: "002003", sqlState: "42S02" });
});
