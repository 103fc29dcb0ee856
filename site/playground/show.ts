import { byId, element } from "../assets/dom.js";
import type { Files, Line, Played, Problem } from "./play.js";

const MARKS: Record<string, string> = { pass: "✓", fail: "✗", unevaluable: "?", gone: "–" };
const TONES: Record<string, string> = { 1: "strong", 2: "dim", 31: "bad", 32: "good", 33: "unsure" };
const ESCAPE = "\u001b[";

/** One at a time, since a pasted output can have more parts than a call can have arguments. */
function joined(parts: (Node | string)[]): Node {
  const fragment = document.createDocumentFragment();
  for (const part of parts) fragment.append(part);
  return fragment;
}

/** The library takes control characters out of users' text, so each colour code here is its own. */
function coloured(text: string): Node {
  const [first = "", ...rest] = text.split(ESCAPE);
  const spans = rest.map((part) => {
    const end = part.indexOf("m");
    return element("span", TONES[part.slice(0, end)] ?? "", part.slice(end + 1));
  });
  return joined([first, ...spans]);
}

function withMarkers(text: string): Node {
  const parts = text.split(/(\[redacted:[\w-]+\])/);
  return joined(parts.map((part, index) => (index % 2 ? element("mark", "", part) : part)));
}

function itemOf({ assertion, kind, status, state, blocks, messages }: Line): HTMLElement {
  const head = element(
    "div",
    "head",
    element("code", "assertion", assertion),
    element("span", "tag kind", kind),
    ...(blocks ? [element("span", "tag blocks", "blocks")] : []),
    element("span", "state", state),
  );
  const mark = Object.assign(element("span", "mark", MARKS[status] ?? ""), { ariaHidden: "true" });
  const notes = messages.map((message) => element("p", "", message));
  return element("li", `${status}${blocks ? " blocking" : ""}`, mark, element("div", "", head, ...notes));
}

function fill(view: string, caption: string, content: Node): void {
  byId(`${view}-caption`).textContent = caption;
  byId(view).replaceChildren(content);
}

export function show(outcome: Played | Problem): void {
  const { exitCode, verdict } = outcome;
  const isProblem = "problem" in outcome;
  byId("gate").dataset.exit = String(exitCode ?? "none");
  byId("exit-code").textContent = exitCode === undefined ? "no exit code" : `exit ${exitCode}`;
  byId("verdict").textContent = verdict;
  byId("problem").hidden = !isProblem;
  byId("problem").textContent = isProblem ? outcome.problem : "";
  byId<HTMLButtonElement>("accept").disabled = isProblem;
  byId("results").ariaBusy = "false";
  if (isProblem) return;

  function fillFile(view: string, [file]: Files, folder: string): void {
    fill(view, file ? `${folder}/${file[0]}` : "There is no such file yet.", withMarkers(file?.[1] ?? ""));
  }
  byId("verdicts").replaceChildren(...outcome.lines.map(itemOf));
  fill("terminal", "What the command prints", coloured(outcome.terminal));
  fill("audit", "replaygate audit", coloured(outcome.audit));
  byId("audit-gist").replaceChildren(coloured(outcome.auditVerdict));
  byId("recording-gist").replaceChildren(withMarkers(outcome.recorded));
  fillFile("recording", outcome.recordings, outcome.folder);
  fillFile("baseline", outcome.baselines, outcome.folder);
}
