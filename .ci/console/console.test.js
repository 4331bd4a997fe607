/// <reference types="node" />
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, afterEach, before, test } from "node:test";
import { chromium } from "playwright-core";

const { FIRN_URL = "", FIRN_PASSWORD = "", CHROMIUM, SCREENSHOTS } = process.env;
const MARKUP = `<img src=x onerror="document.title='run'">&amp;`;
const NAMED = `"${MARKUP.replaceAll('"', '""')}"`;
const MANY = 200;

/** @type {import("playwright-core").Browser} */
let browser;
/** @type {import("playwright-core").Page} */
let page;
let token = "";

/** Errors of scripts, breaches of the pages' policy, dialogs, and requests to any other address. @type {string[]} */
const faults = [];

/** @type {(path: string, body: unknown) => Promise<any>} */
async function post(path, body) {
  const headers = { Authorization: `Bearer ${token}` };
  const reply = await (await fetch(FIRN_URL + path, { method: "POST", headers, body: JSON.stringify(body) })).json();
  assert.ok(reply.success, reply.message);
  return reply;
}

/** @param {string} sqlText */
async function sql(sqlText) {
  const request = `/queries/v1/query-request?requestId=${randomUUID()}`;
  while ((await post(request, { sqlText, parameters: { MULTI_STATEMENT_COUNT: 0 } })).code === "333333");
}

/** @param {string} name */
async function picture(name) {
  if (SCREENSHOTS) {
    await page.screenshot({ path: `${SCREENSHOTS}/${name}.png` });
  }
}

/** @type {(user: string, password: string) => Promise<void>} */
async function signIn(user, password) {
  await page.getByLabel("User").fill(user);
  await page.getByLabel("Password").fill(password);
  await press("Sign in");
}

const press = (/** @type {string} */ name) => page.getByRole("button", { name, exact: true }).click();
const follow = (/** @type {string} */ name) => page.getByRole("link", { name, exact: true }).click();
const see = (/** @type {string | RegExp} */ text) => page.getByText(text).first().waitFor();
const box = (/** @type {string} */ name) => page.locator(".box", { has: page.getByText(name, { exact: true }) });
const boxes = (/** @type {number} */ count) =>
  page.waitForFunction((wanted) => document.querySelectorAll(".box").length === wanted, count);

/** @param {string} text */
async function run(text) {
  await page.getByLabel("SQL").fill(text);
  await press("Run");
}

before(async () => {
  token = (await post("/session/v1/login-request", { data: { LOGIN_NAME: "admin", PASSWORD: FIRN_PASSWORD } })).data
    .token;
  browser = await chromium.launch({
    executablePath: CHROMIUM,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
  page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => request.url().startsWith(`${FIRN_URL}/`) || faults.push(request.url()));
});

afterEach(async () => {
  assert.deepEqual(faults.splice(0), []);
  assert.equal(await page.locator("img[src=x]").count(), 0);
});

after(() => browser.close());

test("the login refuses a wrong password, and an empty account says what to do", async () => {
  await page.goto(FIRN_URL);
  await signIn("admin", "not this one");
  await page.getByRole("alert").waitFor();
  await picture("login");
  await signIn("admin", FIRN_PASSWORD);
  await see("No pipeline yet");
});

test("the graph follows what is made, and colours what is wrong", async () => {
  await sql(`
    CREATE TABLE casts (lake VARCHAR, fish INT);
    INSERT INTO casts VALUES ($$${MARKUP}$$, 2);
    CREATE DYNAMIC TABLE ${NAMED} TARGET_LAG = DOWNSTREAM AS SELECT lake AS ${NAMED}, fish FROM casts;
    CREATE DYNAMIC TABLE catches TARGET_LAG = '1 hour' AS SELECT SUM(fish) AS fish FROM ${NAMED};
    CREATE DYNAMIC TABLE resting TARGET_LAG = '1 hour' AS SELECT * FROM catches;
    ALTER DYNAMIC TABLE resting SUSPEND;
    CREATE TABLE depths (metres VARCHAR);
    CREATE DYNAMIC TABLE broken TARGET_LAG = '1 second' AS SELECT metres::INT AS metres FROM depths;
    INSERT INTO depths VALUES ($$${MARKUP}$$);
    CREATE MATERIALIZED VIEW big_casts AS SELECT lake FROM casts WHERE fish > 1;
    CREATE STREAM new_casts ON TABLE casts;
    CREATE TABLE diary (lake VARCHAR);
    CREATE TASK keep_diary SCHEDULE = '1 hour' AS INSERT INTO diary SELECT lake FROM new_casts;
    CREATE TASK tidy AFTER keep_diary AS SELECT 1`);
  await boxes(11);
  await box("BROKEN").and(page.locator(".bad")).waitFor();
  await box("RESTING").and(page.locator(".paused")).waitFor();
  await box("CATCHES").and(page.locator(".good")).waitFor();
  assert.equal(await page.locator(".box.bad").count(), 1);
  assert.equal(await page.locator(".wires path").count(), 9);

  await box("BROKEN").click();
  await page.locator(".details .notice", { hasText: MARKUP }).waitFor();
  await picture("graph");
  await press("Close");
  await box(MARKUP).click();
  assert.equal(await page.locator(".box:not(.dim)").count(), 4);
  await follow("Only its lineage");
  await boxes(4);
});

test("a table's page shows its history and plan, and its buttons work", async () => {
  await follow("Open");
  await page.getByRole("heading", { name: MARKUP }).waitFor();
  await see("First load.");
  await sql("INSERT INTO casts VALUES ('Gjende', 5)");
  await press("Refresh");
  await see("Applied the changes of FIRN.PUBLIC.CASTS.");
  await press("Verify");
  await see("Verified: the table equals its query");
  await picture("table");
  await press("Suspend");
  await press("Resume");
  await page.locator(".heading .pill", { hasText: "On target" }).waitFor();

  await press("Definition");
  await page.locator("pre", { hasText: `SELECT lake AS ${NAMED}` }).waitFor();
  await press("Plan");
  await see("Applied to the change");
  await press("Columns");
  await page.getByRole("cell", { name: MARKUP }).waitFor();
  await follow("FIRN.PUBLIC.CATCHES");
  await page.getByRole("heading", { name: "CATCHES" }).waitFor();
});

test("warehouses show credits, and nodes their state", async () => {
  await follow("Warehouses");
  await page.getByRole("heading", { name: "COMPUTE_WH" }).waitFor();
  await page.getByRole("link", { name: NAMED }).waitFor();
  await picture("warehouses");
  await follow("Nodes");
  await page.getByRole("cell", { name: "Up", exact: true }).waitFor();
  await picture("nodes");
});

test("the worksheet keeps a session, prints values as the command line does, and can cancel", async () => {
  await follow("Worksheet");
  await run(`ALTER SESSION SET TIMEZONE = 'Asia/Kolkata';
SELECT lake AS ${NAMED}, 1.50::NUMBER(5,2), NULL, TRUE, '0001-02-03'::DATE, '04:05:06'::TIME,
  '1969-12-31 23:59:59.25'::TIMESTAMP_NTZ, '2031-01-01 00:00:00 +00:00'::TIMESTAMP_LTZ,
  '2031-01-01 00:00:00 -03:30'::TIMESTAMP_TZ, {'a': 1} -- every kind
FROM casts WHERE fish = 2`);
  await page.getByRole("columnheader", { name: MARKUP }).waitFor();
  assert.deepEqual(
    await page.getByRole("cell").allTextContents(),
    [
      MARKUP,
      ["1.50", "NULL", "true", "0001-02-03", "04:05:06", "1969-12-31 23:59:59.250"],
      ["2031-01-01 05:30:00.000 +0530", "2031-01-01 00:00:00.000 -0330", '{"a":1}'],
    ].flat(),
  );
  await picture("worksheet");

  await run("BEGIN; SELECT SEQ4() FROM TABLE(GENERATOR(ROWCOUNT => 5000))");
  await see("First 1,000 of 5,000 rows");
  await see("Transaction open");
  await run(`ROLLBACK; SELECT ${NAMED} FROM casts`);
  await page.getByRole("alert").filter({ hasText: "<img src=x" }).waitFor();
  await run("SELECT SUM(HASH(SEQ8()) % 7) FROM TABLE(GENERATOR(ROWCOUNT => 1000000000000))");
  await press("Cancel");
  await see("Error 000604");
});

test(`one of ${MANY} tables is found by its name, and drawn where it can be read`, async () => {
  const parent = (/** @type {number} */ n) => (n % 20 === 0 ? "public.casts" : `t${n - 1 - Math.floor((n % 20) / 2)}`);
  const tables = Array.from(
    { length: MANY },
    (_, n) =>
      `CREATE DYNAMIC TABLE t${n} TARGET_LAG = DOWNSTREAM INITIALIZE = ON_SCHEDULE AS SELECT * FROM ${parent(n)}`,
  );
  await sql(`CREATE SCHEMA many; ${tables.join(";")}; USE SCHEMA public`);
  await follow("Pipeline");
  await boxes(MANY + 11);
  await picture("many");
  await press("Fit");

  await page.getByLabel("Search").fill("t137");
  await page.locator(".objects button").click();
  await page.waitForFunction(() => (document.querySelector(".box.selected")?.getBoundingClientRect().width ?? 0) > 150);
  await box("T137").click();
  await picture("many-found");
  await page.getByLabel("Schema").selectOption("FIRN.PUBLIC");
  await boxes(11);
});

test("another user sees and does only what their role allows", async () => {
  await sql(`
    CREATE ROLE warden; CREATE USER wim PASSWORD = 'net-and-line-7'; GRANT ROLE warden TO USER wim;
    GRANT USAGE ON DATABASE firn TO ROLE warden; GRANT USAGE ON SCHEMA public TO ROLE warden;
    GRANT MONITOR ON DYNAMIC TABLE catches TO ROLE warden`);
  await press("Sign out");
  await signIn("wim", "net-and-line-7");
  await see("No pipeline yet");
  await page.getByLabel("Role").selectOption("WARDEN");
  await boxes(1);
  await box("CATCHES").dblclick();
  await press("Refresh");
  await see("needs OPERATE");
  await follow("Nodes");
  await see("needs MONITOR NODES");
  await follow("Worksheet");
  await run("SELECT CURRENT_ROLE()");
  await page.getByRole("cell", { name: "WARDEN" }).waitFor();

  await sql("DROP USER wim");
  await follow("Pipeline");
  await see("Sign in to Firn");
});
