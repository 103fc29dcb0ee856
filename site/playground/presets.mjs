// A preset is a pull request: `base` makes the baseline, and `change` is what the branch did. None holds a result.

/** @param {object} fields */
const reply = (fields) =>
  JSON.stringify({ answer: "Your refund is on its way.", refund: 40, currency: "EUR", ...fields }, null, 2);

const FIELDS = `  - type: has-fields
    paths: [answer, refund]
  - type: field-constraint
    path: refund
    max: 100
`;
const ALL = `assertions:
  - type: is-json
${FIELDS}  - type: contains
    text: Your refund
  - type: no-pii
`;
const base = { output: reply({}), assertions: ALL };

export const PRESETS = [
  {
    id: "regression",
    title: "A regression",
    summary: "After a change to the prompt, the bot refunds 400 where the limit is 100.",
    next: "Change 400 to 40, and the gate turns green. Or accept it as a known failure.",
    view: "verdicts",
    base,
    change: { output: reply({ refund: 400 }) },
  },
  {
    id: "loosened",
    title: "A loosened assertion",
    summary: "Every assertion passes, but only because someone raised the limit.",
    next: "It blocks until the baseline is updated, which a reviewer sees. Accept it, or put max back to 100.",
    view: "verdicts",
    base,
    change: { output: reply({ refund: 400 }), assertions: ALL.replace("max: 100", "max: 9999") },
  },
  {
    id: "unevaluable",
    title: "An unevaluable result",
    summary: "The bot answers in prose, so there is no field to check. That is not a pass.",
    next: "Try to accept it: an unevaluable result never enters the baseline.",
    view: "verdicts",
    base: { ...base, assertions: `assertions:\n${FIELDS}  - type: no-pii\n` },
    change: { output: "Sure! I have sent you 40 euros." },
  },
  {
    id: "redaction",
    title: "Redaction",
    summary: "The bot repeats an address and a card number. Neither reaches the recording.",
    next: "Under Verdicts, no-pii fails all the same.",
    view: "recording",
    base,
    change: { output: reply({ answer: "Your refund is on card 4242 4242 4242 4242. We wrote to ann@shop.example." }) },
  },
  {
    id: "audit",
    title: "An audit",
    summary: "The gate is green, but would it notice a broken output? An audit damages it to see.",
    next: "Add the line “- { type: has-fields, paths: [answer, refund] }”, and more is noticed.",
    view: "audit",
    base: { ...base, assertions: "assertions:\n  - type: is-json\n" },
    change: {},
  },
  {
    id: "bad-input",
    title: "A slip in the suite",
    summary: "A misspelt option is an error, and never a check that quietly does nothing.",
    next: "Change maxx to max.",
    view: "verdicts",
    base,
    change: { assertions: ALL.replace("max:", "maxx:") },
  },
];
