import { h, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Nodes } from "./nodes.js";
import { Pipeline } from "./pipeline/page.js";
import { chooseRole, chosenRole, signOut, useData } from "./server.js";
import { Table } from "./table/page.js";
import { el, notice } from "./ui.js";
import { Warehouses } from "./warehouses.js";
import { Worksheet } from "./worksheet/page.js";

const PAGES = { pipeline: "Pipeline", warehouses: "Warehouses", nodes: "Nodes", worksheet: "Worksheet" };

/** An address is `#/page?parameters`. */
function address() {
  const url = new URL(location.hash.replace(/^#\/*/, "/"), location.origin);
  return { page: url.pathname.slice(1) || "pipeline", query: url.searchParams };
}

/** @param {ReturnType<typeof address>} at */
function page({ page, query }) {
  switch (page) {
    case "table":
      return h(Table, { key: query.get("name"), name: query.get("name") ?? "" });
    case "warehouses":
      return h(Warehouses, {});
    case "nodes":
      return h(Nodes, {});
    case "worksheet":
      return null;
    default:
      return h(Pipeline, { focus: query.get("focus") });
  }
}

function Console() {
  const [at, setAt] = useState(address);
  const { data: user, error } = useData("user");
  useEffect(() => addEventListener("hashchange", () => setAt(address())), []);
  useEffect(() => {
    document.title = `${at.query.get("name") ?? Object(PAGES)[at.page] ?? PAGES.pipeline} · Firn`;
  }, [at]);
  useEffect(() => {
    // The role that was chosen last time may have been revoked since.
    if (error && chosenRole()) {
      chooseRole("");
    }
  }, [error]);
  const current = at.page in PAGES ? at.page : "pipeline";
  return [
    el(
      "header.top",
      el("a.brand", { href: "#/pipeline" }, el("img", { src: "login/icon.svg", alt: "" }), "Firn"),
      el(
        "nav",
        Object.entries(PAGES).map(([name, title]) =>
          el("a", { href: `#/${name}`, "aria-current": name === current ? "page" : undefined }, title),
        ),
      ),
      user && account(user),
    ),
    error && el("main.page", notice("bad", error)),
    user && page(at),
    // Always there, so that a running statement and its result outlast a look at another page.
    user && h(Worksheet, { role: user.role, shown: at.page === "worksheet" }),
  ];
}

/** @param {{name: string, role: string, roles: string[]}} user */
function account({ name, role, roles }) {
  return el(
    "div.account",
    el("span", name),
    el(
      "select",
      { "aria-label": "Role", value: role, onChange: (/** @type {any} */ event) => chooseRole(event.target.value) },
      roles.map((option) => el("option", { value: option }, option)),
    ),
    el("button", { onClick: signOut }, "Sign out"),
  );
}

render(h(Console, {}), document.body);
