import { byId, element } from "../assets/dom.js";
import type { Job } from "./play.js";
import { PRESETS } from "./presets.mjs";
import { createRunner } from "./runner.js";
import { show } from "./show.js";

const output = byId<HTMLTextAreaElement>("output");
const assertions = byId<HTMLTextAreaElement>("assertions");
const strict = byId<HTMLInputElement>("strict");
const allow = byId<HTMLInputElement>("allow-unevaluable");
const submit = createRunner(show);

const radios = (name: string): HTMLInputElement[] => [
  ...document.querySelectorAll<HTMLInputElement>(`input[name=${name}]`),
];

function choose(name: string, value: string): void {
  for (const radio of radios(name)) radio.checked = radio.value === value;
}

function play(action: Job["action"]): void {
  const policy = { ...(strict.checked && { strict: true }), ...(allow.checked && { allowUnevaluable: true as const }) };
  byId("results").ariaBusy = "true";
  submit({ output: output.value, assertions: assertions.value, policy, action });
}

function openView(name: string): void {
  choose("view", name);
  for (const view of document.querySelectorAll<HTMLElement>("[data-view]")) view.hidden = view.dataset.view !== name;
}

function openPreset(wanted: string | null | undefined): void {
  const preset = PRESETS.find(({ id }) => id === wanted) ?? (PRESETS[0] as (typeof PRESETS)[number]);
  const { id, summary, next, view, base, change } = preset;
  choose("preset", id);
  openView(view);
  byId("story").replaceChildren(element("strong", "", summary), " ", next);
  output.value = change.output ?? base.output;
  assertions.value = change.assertions ?? base.assertions;
  strict.checked = false;
  allow.checked = false;
  submit({ ...base, policy: {}, action: "start" });
  play("run");
}

for (const control of [output, assertions, strict, allow]) control.addEventListener("input", () => play("run"));
for (const radio of radios("view")) radio.addEventListener("change", () => openView(radio.value));
for (const radio of radios("preset")) {
  radio.addEventListener("change", () => {
    history.replaceState(null, "", `?preset=${radio.value}`);
    openPreset(radio.value);
  });
}
byId("accept").addEventListener("click", () => play("accept"));
byId("reset").addEventListener("click", () => openPreset(radios("preset").find(({ checked }) => checked)?.value));

openPreset(new URLSearchParams(location.search).get("preset"));
