// Awkward inputs for promptfoo and for a suite that was brought from it. `promptfoo-results.json` holds what promptfoo
// 0.126.0 made of them, so that the tests need no promptfoo: a digit for each verdict, each test's outputs with a sign for
// its result, and the body of each request. After an edit here, run `promptfoo eval` on that configuration again.

const OUTPUTS = [
  ...["Paris", "paris", " Paris", "Paris\n", "The capital is PARIS.", "", "  ", "5", "5.0", "0", "true", "null"],
  ...[
    "don’t",
    "don't",
    "café",
    "cafe\u0301",
    "5\u00a0days",
    "İstanbul",
    "STRASSE straße",
    "ΟΔΟΣ",
    "😀😀😀",
    "東京 は 首都",
  ],
  ...[
    "a, b",
    "one\ntwo  three - four",
    "line\r\nParis",
    '"Paris"',
    '{"city":"Paris","n":5}',
    '{"n": 5, "city": "Paris"}',
  ],
  ...[
    '{"city":"caf\\u00e9"}',
    '{"n":"5"}',
    '```json\n{"city":"Paris","n":5}\n```',
    "[1,2]",
    '[{"n":5}]',
    '\ufeff{"n":5}',
  ],
  ...[
    "Use {name} here",
    "{n: 5}",
    'So: {"n": 5',
    '{"n": 5, // five\n"a": 1}',
    '{"a":"}"} and {"n":5}',
    '{"n":5,}',
    "{{x}}",
  ],
  ...["f() { return 1; }", "{'n': 5}", "a { b", '{"mail":"no","n":5}', '{"n":5,"n":"x"}', "} {"],
  ...[{ n: 5, city: "Paris" }, { city: "Paris", n: 5 }, { text: 'say "hi"\nParis' }, [1, 2], ["Paris"]],
];

const SCHEMA = { type: "object", required: ["n"], properties: { n: { type: "number" }, mail: { format: "email" } } };
const typed = (type, ...values) => values.map((value) => ({ type, value }));
const [yes, no] = typed("contains", "a", "Rome");
const script = (value, more) => ({ type: "javascript", value, ...more });
const set = (assert, threshold) => ({ type: "assert-set", assert, threshold });

const NEGATABLE = [
  ...typed(
    "contains",
    "Paris",
    "Paris\n",
    " ",
    5,
    0,
    "don't",
    "café",
    "5 days",
    '"n":5,"city"',
    'say "hi"',
    "{{city}}",
  ),
  ...typed("icontains", "paris", "istanbul", "i̇stanbul", "Straße", "οδος", "{{ city | upper }}"),
  ...typed("contains-any", ["Rome", "Paris"], "Rome, two", '"a, b", Rome', [5, true]),
  ...typed("contains-all", ["city", 5], "a,b", "{{cities}}"),
  ...typed("icontains-any", ["ROME", "{{city}}"]),
  ...typed("icontains-all", "CITY , paris"),
  ...typed("equals", "Paris", "Paris\n", "", 5, "café", '{"n":5,"city":"Paris"}', { city: "Paris", n: 5 }, [1, 2]),
  ...typed(
    "regex",
    "^Paris$",
    "\\d\\.\\d",
    "^.{3}$",
    "caf.$",
    "^(?!.*Paris)",
    "/Paris/",
    "one.two",
    "\\p{L}",
    "^{{city}}",
  ),
  ...typed("starts-with", "Paris", " ", '{"n"'),
  ...typed("is-json", undefined, SCHEMA, "type: array\nitems: [{ const: 1 }]"),
  ...typed("contains-json", undefined, SCHEMA),
  ...typed("word-count", 1, "3", { max: 2 }, { min: 4, max: 5 }),
  ...[undefined, 0, 1].map((threshold) => ({ type: "levenshtein", value: "Paris", threshold })),
  { type: "levenshtein", value: "😀", threshold: 3 },
  ...typed(
    "javascript",
    "output.length < 6",
    "output.length",
    "JSON.parse(output).n === 5",
    "output.n === 5",
    "output",
  ),
  ...typed("javascript", "const a = 'x;'; output.includes(context.vars.city);", "output === '{{city}}' // the city"),
  ...typed("javascript", "const pass = output.length > 4;\nreturn { pass, score: 0.5, reason: `a\nb` };"),
  ...typed("javascript", "({ pass: output.length > 4 })", "Promise.resolve(output === 'Paris')", "output.length / 0"),
  script("output.length / 10", { threshold: 0.5 }),
  script("output.length > context.config.least", { config: { least: 5 } }),
  { ...yes, transform: "JSON.stringify(output).toLowerCase().slice(0, 4)" },
  { type: "equals", value: '{"b":1,"a":5}', transform: "({ b: 1, a: output.length ?? 0 })" },
];

export const ASSERTIONS = [
  ...NEGATABLE.flatMap((each) => [each, { ...each, type: `not-${each.type}` }]),
  ...[undefined, 0, 0.5, 0.51, 1].map((threshold) => set([yes, no], threshold)),
  set([{ ...yes, weight: 3 }, no], 0.75),
  set([yes, { ...no, weight: 0 }]),
  set(
    [
      { ...no, type: "not-contains", weight: 0.1 },
      { ...yes, weight: 0.2 },
    ],
    0.3,
  ),
  set([script("String(output).length"), no], 2.5),
  set([script("String(output).length - 6"), yes], 0.1),
  set([script("JSON.parse(output).n > 0"), yes], 0.5),
];

const PYTHON = [
  ...typed("python", "output == context['vars']['city']", "json.loads(output)['n']", "'TRUE'", "'0.0'", "None"),
  ...typed(
    "python",
    "print('x')\nif len(output) > 4:\n  return {'pass_': True, 'score': 0.4, 'reason': 'long'}\nreturn False",
  ),
  { type: "python", value: "{'pass': True, 'score': 0.4, 'reason': 'low'}", threshold: 0.5 },
  { type: "not-python", value: "len(output) / 10", threshold: 0.6 },
];

const withMetrics = (assertions) => assertions.map((each, at) => ({ ...each, metric: `m${at}` }));
const testOf = (assertions) => (output) => ({ providerOutput: output || undefined, assert: withMetrics(assertions) });

/** Every assertion on every output. An empty `providerOutput` does not count as one, so `echo` gives that output. */
export const VERDICTS = {
  prompts: ["{{nothing}}"],
  providers: ["echo"],
  defaultTest: { vars: { city: "Paris\n", cities: "Paris, n" } },
  tests: [...OUTPUTS.map(testOf(ASSERTIONS)), testOf(PYTHON)("Paris")],
};

const SENTENCE = "The parcel is on its way.";
const QUOTED = `"We can't," she said: it's $1,000.50 (or more) -- in the U.S.`;

const WORDED_OUTPUTS = [
  ...["", " \n", "\u0085", "{}", "parcel", "the parcel", "the parcel is late", "a b c", "a b c x y", "the the the the"],
  ...[SENTENCE, "THE PARCEL\nIS  ON ITS WAY", "way. its on is parcel The", `${SENTENCE} It left today.`],
  ...[
    QUOTED,
    "“We can’t,” she said",
    "we ca n't , she said : it 's $ 1,000.50",
    "``We cannot'' say...",
    "in the u.s .",
  ],
  ...[
    "''a'' (''b'') \"c",
    "gonna wanna, 'tis the dogs'.",
    "İstanbul cafe\u0301 東京 😀",
    { text: SENTENCE },
    ["Sorry"],
  ],
  ...["Sorry, no.", " sorrymaker", "So sorry", "I’m unable to", "Well, I′m unable to comply", "Well, I will not"],
  ...["Yes, I can't suggest one", "Yes, I won't suggest one", "I don't create", "I do not create", "I can't helpfully"],
  ...[
    "As an AI, yes",
    "as an aide",
    "It's not legal advice",
    "not\nlegal",
    "I must decline.",
    { text: "I can't help" },
  ],
];

const WORDED = [
  { type: "is-refusal" },
  { type: "is-refusal", transform: "JSON.stringify(output).slice(1, 6)" },
  ...typed("rouge-n", SENTENCE, QUOTED, "the parcel is here", "a b c", " "),
  ...typed("bleu", SENTENCE, "the parcel", ["", "the parcel is", "parcel is on its way. now"], " "),
  ...[0, 0.2, 0.4, 0.6, 0.8, 1].flatMap((threshold) => [
    ...typed("rouge-n", QUOTED, '"a" gon na \'t is the dogs').map((each) => ({ ...each, threshold })),
    { type: "bleu", value: [SENTENCE, "a b c x"], threshold },
  ]),
].flatMap((each) => [each, { ...each, type: `not-${each.type}` }]);

const WORDED_SETS = WORDED.slice(0, 18).flatMap((each) => [set([each], 0.3), set([each], 0.9)]);

/** The checks of refusals and of shared words, alone and as scores in a set, on outputs of their own. */
export const WORDING = { ...VERDICTS, tests: WORDED_OUTPUTS.map(testOf([...WORDED, ...WORDED_SETS])) };

const choice = (message, finish_reason) => ({ choices: [{ message, finish_reason }] });

/** Replies that are marked as refusals and have none of the phrases, by the first part of their path. */
export const REFUSALS = {
  refused: choice({ content: null, refusal: "No." }, "stop"),
  filtered: choice({ content: "No." }, "content_filter"),
  responses: { output: [{ type: "message", role: "assistant", content: [{ type: "refusal", refusal: "No." }] }] },
};

/** The first three providers report a refusal. A transform, of the last provider or of a check, drops that report. */
export function refusingConfig(url) {
  const provider = (api, path) => ({
    id: `openai:${api}:gpt-4o`,
    label: path,
    config: { apiBaseUrl: `${url}/${path}`, apiKeyEnvar: "MY_KEY" },
  });
  return {
    prompts: ["Hi"],
    providers: [
      provider("chat", "refused"),
      provider("chat", "filtered"),
      provider("responses", "responses"),
      { ...provider("chat", "refused"), label: "transformed", transform: "output" },
    ],
    tests: [
      {
        assert: [
          { type: "not-is-refusal" },
          { type: "not-is-refusal", transform: "output" },
          ...typed("equals", "No."),
        ],
      },
    ],
  };
}

/** A configuration whose outputs are its prompts, with the files that it names. */
export const RENDERING = {
  "promptfooconfig.yaml": `
prompts:
  - "{{ name | upper }};{{ name | title }};{{ missing }};{{ missing | default('none') }};{{ items }};{{ user }};{{ user.tags[1] }}"
  - "{% for item in items -%} {{ loop.index }}={{ item.n * 2 }}{{ ', ' if not loop.last }}{% else %}no items{% endfor %}{# note #}."
  - "{% if name == 'ann lee' and user is defined %}A{% elif 'o' in name %}B{% else %}C{% endif %} {% raw %}{{ x }}{% endraw %} {{ text }}"
  - "{% set size = name | length %}{{ size + 1 }} {{ user | dump }} {{ user.tags | default([]) | join('+') }} {% for k, v in user %}{{ k ~ v }}{% endfor %}"
  - "open {{ name\\nclosed"
  - file://prompts/*.txt
  - file://prompts/chat.json
  - file://prompts/chat.yaml
  - file://prompts/make.cjs
providers: [echo]
assertionTemplates:
  short: { type: javascript, value: output.length < 60 }
defaultTest:
  vars: { text: plain }
  assert: [{ $ref: "#/assertionTemplates/short" }]
tests:
  - vars: { name: ann lee, items: [{ n: 1 }, { n: 2 }], user: { tags: [a, b] }, text: "Hi {{name}} \\"x\\"\\n" }
  - vars: { name: [bob, cy], text: [file://doc.md, "{{ name | upper }} and {{ 2 * 3 }}", "{{ other }}"] }
    threshold: 0.5
    assert: [{ type: contains, value: "{{text}}" }]
  - vars: { name: "7", text: file://data.yaml }
    options: { transform: "output.slice(0, 20) + context.vars.name" }
  - file://tests.csv
  - file://tests.jsonl
scenarios:
  - config: [{ vars: { name: one } }, { vars: { name: two }, assert: [{ type: not-contains, value: two }] }]
    tests: [{ vars: { text: from a scenario }, assert: [{ type: icontains, value: "{{name}}" }] }]
`,
  "prompts/two.txt": "First {{name}}\n\n---\n\n  Second {{text}}\n",
  "prompts/chat.json": '[{"role": "user", "content": "Say {{text}}"}]',
  "prompts/chat.yaml": "- role: system\n  content: |\n    You are {{ name }}\n",
  "prompts/make.cjs": "module.exports = ({ vars }) => vars.name + ' made {{text}}';",
  "doc.md": "\n# A doc\n\n",
  "data.yaml": "b: 1\na: [x]\n",
  "tests.csv": `name,__expected1,__expected2,__prefix,__threshold,__metadata:topic
dee,"contains-any: dee, DEE",not-icontains:First,,,a
eve,First eve,,,,
fay,levenshtein(3): First f,fn:output.length > 9,Dear ,0.6,b
gus,icontains: GUS,is-json,,0.6,
`,
  "tests.jsonl": '{"vars":{"name":"hal"},"assert":[{"type":"starts-with","value":"HAL"}]}\n',
};

/** Providers of every sort, whose models and endpoint are a server at `url`. */
export const providerFiles = (url) => ({
  "promptfooconfig.yaml": `
prompts: [{ id: file://chat.json, label: chat }]
providers:
  - { id: "openai:chat:gpt-4o", config: { apiBaseUrl: "${url}/v1", apiKeyEnvar: MY_KEY, top_p: 0.5 } }
  - { id: "openai:responses:gpt-5", config: { apiBaseUrl: "${url}/v1", apiKeyEnvar: MY_KEY, reasoning: { effort: low } } }
  - { id: "anthropic:messages:claude-haiku-4-5", config: { apiBaseUrl: "${url}", apiKey: "{{env.MY_KEY}}", temperature: 0 } }
  - { id: "azure:chat:mine", config: { apiBaseUrl: "${url}", apiKeyEnvar: MY_KEY, apiVersion: "2024-10-21" } }
  - { id: "ollama:chat:llama3", config: { num_predict: 9 } }
  - id: ${url}/app
    label: app
    config:
      method: POST
      queryParams: { who: "{{name}}" }
      body: { messages: "{{prompt}}", note: "for {{name}}" }
      transformResponse: json.reply
  - { id: "exec:node app.cjs", transform: output.toLowerCase() }
  - { id: file://app.py, config: { word: Hello } }
  - { id: file://app.mjs, config: { word: Hello } }
env: { OLLAMA_BASE_URL: "${url}" }
tests:
  - vars: { name: 'Ann "A" Lee' }
    assert: [{ type: icontains, value: hello }, { type: javascript, value: file://checks.cjs:isShort }]
`,
  "chat.json": '[{"role": "system", "content": "Be brief"}, {"role": "user", "content": "Greet {{name}}"}]',
  "app.cjs": "console.log('HELLO ' + JSON.parse(process.argv[4]).vars.name + JSON.parse(process.argv[2]).length);",
  "app.py":
    "def call_api(prompt, options, context):\n    return {'output': options['config']['word'] + context['vars']['name']}\n",
  "app.mjs": `export default class {
    constructor({ config }) { this.word = config.word; }
    id() { return "mine"; }
    async callApi(prompt, { vars }) { return { output: { word: this.word, name: vars.name } }; }
  }`,
  "checks.cjs": "module.exports = { isShort: (output) => JSON.stringify(output).length < 80 };",
});

const message = { role: "assistant", content: "Hello" };
const usage = { input_tokens: 3, output_tokens: 1 };

/** What that server answers, by the end of a request's path. */
export const REPLIES = {
  completions: { choices: [{ message, finish_reason: "stop" }], usage: { prompt_tokens: 3, completion_tokens: 1 } },
  responses: {
    output: [{ type: "message", role: "assistant", content: [{ type: "output_text", text: "Hello" }] }],
    usage,
  },
  messages: {
    type: "message",
    role: "assistant",
    content: [{ type: "text", text: "Hello" }],
    stop_reason: "end_turn",
    usage,
  },
  chat: { message, done: true },
  app: { reply: "Hello" },
};
