import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { setImmediate as tick } from "node:timers/promises";
import { canonical } from "../../core/basics/json.js";
import { createRedactor } from "../../core/redaction/redact.js";
import { redactExchanges } from "./exchanges/redact.js";
import { isExchange } from "./exchanges/stored-response.js";
import { createRecorder } from "./recorder.js";
import { createReplayer } from "./replayer.js";

const KEY = "live-Zx9Qw3Er7Ty1Ui5";
const ADDRESS = "maria.keller@gmail.com";
const CHAT = "http://model.test/v1/chat/completions";
const redactor = createRedactor(() => [["MODEL_KEY", KEY]]);
const services = { "shop.test": "record", "*.logs.test": "ignore", "other.test:81": "record" };
const ports = { sha256: (text) => createHash("sha256").update(text).digest("hex") };
const optionsWith = (key) => ({ ports, redactor, services, credentials: () => [["MODEL_KEY", key]] });

const json = (value, status = 200) => ({
  status,
  headers: { "content-type": "application/json", "set-cookie": "session=private" },
  body: Buffer.from(typeof value === "string" ? value : JSON.stringify(value)),
});
const says = (content) => json({ id: "1", choices: [{ message: { role: "assistant", content } }] });
const piece = (delta) => ({ id: "chatcmpl-1", choices: [{ index: 0, delta }] });
const words = (...texts) => texts.map((content) => piece({ content }));

/** A stream of server-sent events. A function among them is awaited in its place. */
const sse = (...events) => ({
  status: 200,
  headers: { "content-type": "text/event-stream" },
  body: (async function* () {
    for (const event of events)
      if (typeof event === "function") await event();
      else yield Buffer.from(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
  })(),
});
const never = () => new Promise(() => {});

async function textOf({ body }) {
  const chunks = [];
  for await (const chunk of ArrayBuffer.isView(body) ? [body] : body) chunks.push(chunk);
  return Buffer.concat(chunks).toString();
}

async function drive(tape, app, server, key) {
  const send = (body, url = CHAT) =>
    tape.answer(
      { method: "POST", url: new URL(url), headers: { authorization: key }, body: Buffer.from(JSON.stringify(body)) },
      async (signal) => server(body, signal),
    );
  const open = (content, more) => send({ model: "m", messages: [{ role: "user", content }], ...more });
  const ask = async (...given) => textOf(await open(...given));
  const output = await app({ send, open, ask, key, recorded: tape.recorded });
  return { ...tape.finish(), output };
}

const admitAll = async () => ({ settle() {} });

async function record(app, server, admit = admitAll) {
  const made = await drive(createRecorder(optionsWith(KEY), admit), app, server, KEY);
  const stored = canonical(made.exchanges);
  const exchanges = JSON.parse(stored);
  assert.ok(exchanges.every(isExchange));
  assert.equal(canonical(redactExchanges(exchanges, redactor)), stored, "a second redaction changes nothing");
  return { ...made, stored, exchanges };
}

function replay(app, { exchanges }, others = { find() {}, answered: new Set() }) {
  const tape = createReplayer(optionsWith("placeholder-key"), exchanges, others);
  return drive(tape, app, () => assert.fail("replay went live"), "placeholder-key");
}

/** Records an app, and checks that replay gives it the same. */
async function roundTrip(app, server) {
  const made = await record(app, server);
  const again = await replay(app, made);
  assert.deepEqual([made.failure, again.mismatch, again.failure], [undefined, undefined, undefined]);
  assert.deepEqual([again.output, again.toolCalls, again.requests], [made.output, made.toolCalls, made.requests]);
  return { ...made, hasMarkers: again.hasMarkers };
}

const inTurn =
  (...replies) =>
  () => {
    const reply = replies.shift();
    if (reply instanceof Error) throw reply;
    return reply;
  };

test("stores no prompt, key, cookie or host, and replays with another key", async () => {
  const { stored } = await roundTrip(
    ({ ask, key }) => ask("a private question", { api_key: key }),
    () => says("Hi"),
  );
  assert.doesNotMatch(stored, /private|live-|model\.test/);
});

test("gives back the order of keys and the digits of numbers", async () => {
  const text = '{"z":1.0,"choices":[{"message":{"role":"assistant","content":"Hi"}}],"a":12345678901234567890}';
  assert.equal(
    (
      await roundTrip(
        ({ ask }) => ask("q"),
        () => json(text),
      )
    ).output,
    text,
  );
});

test("serves equal requests in the order in which they were answered", async () => {
  const app = async ({ ask }) => [await ask("q"), await ask("q")];
  assert.match((await roundTrip(app, inTurn(says("first"), says("second")))).output[1], /second/);
});

test("gives the same bytes whichever concurrent request ends first, or is retried", async () => {
  const chain = async (ask, name) => {
    while ((await ask(name)).includes("busy"));
    return ask(`${name} again`);
  };
  const app = ({ ask }) => Promise.all([chain(ask, "b"), chain(ask, "a")]);
  const withSlow =
    (slow, refusals) =>
    async ({ messages: [{ content }] }) => {
      if (content === slow) await tick();
      return content === slow && refusals-- > 0 ? json("busy", 429) : says(content);
    };
  const tapes = await Promise.all(
    [withSlow("a", 0), withSlow("b", 0), withSlow("b", 1)].map((each) => roundTrip(app, each)),
  );
  assert.equal(new Set(tapes.map(({ stored }) => stored)).size, 1);
});

const system = (content) => ({ role: "system", content });
const user = { role: "user", content: "q" };
const called = { role: "assistant", tool_calls: [{ id: "1", function: { name: "lookup_order" } }] };
const loop =
  ({ prompt = "Be kind", result = "sent", turns = 2, again = 0, url, ...more } = {}) =>
  async ({ send }) => {
    const messages = [system(prompt), user, called, { role: "tool", tool_call_id: "1", content: result }];
    for (const length of [2, 4, 3].slice(0, turns))
      await send({ model: "m", messages: messages.slice(0, length), ...more });
    if (again) await send({ model: "m", messages });
    if (url) await send({}, url);
  };

// biome-ignore format: a row a line
const MISMATCHES = [
  [{ prompt: "Be brief" }, "the system message of request 1 changed"],
  [{ model: "other" }, "the model of request 1 changed"],
  [{ temperature: 1 }, "the settings of request 1 changed"],
  [{ tools: [] }, "the tools were added to request 1"],
  [{ result: "lost" }, "message 3 (the result of the tool lookup_order) of request 2 changed"],
  [{ turns: 3 }, "request 3 is new"],
  [{ turns: 1 }, "request 2 was recorded and never made"],
  [{ again: 1 }, "request 2 was recorded once, asked twice"],
  [{ url: "http://shop.test/orders" }, "a request to shop.test is new"],
  [{ url: "http://other.test/" }, `the app called other.test, which is not a model API. Add it to the suite's services, as "record" or "ignore"`],
  [{ prompt: "Be brief", url: "http://other.test/" }, "the system message of request 1 changed"],
];

for (const [change, expected] of MISMATCHES)
  test(`says of ${JSON.stringify(change)}, which the app swallows: ${expected}`, async () => {
    const { mismatch, hasMissed } = await replay(loop(change), await record(loop(), () => says("Hi")));
    assert.deepEqual([mismatch, hasMissed], [expected, change.turns !== 1]);
  });

test("answers a miss with a status that no SDK retries", async () => {
  const { output } = await replay(({ open }) => open("q"), { exchanges: [] });
  assert.deepEqual([output.status, output.headers["x-should-retry"]], [400, "false"]);
});

test("lets one case make a request that another recorded", async () => {
  const first = await record(
    ({ ask }) => ask("index"),
    () => says("Hi"),
  );
  const others = { find: (key) => first.exchanges.find((each) => each.key === key), answered: new Set() };
  assert.equal((await replay(({ ask }) => ask("index"), { exchanges: [] }, others)).mismatch, undefined);
  assert.match((await replay(() => {}, first, others)).mismatch, /never made/);
  const exchanges = first.exchanges.map((each) => ({ ...each, once: true }));
  const { mismatch, cached } = await replay(() => {}, { exchanges }, others);
  assert.deepEqual([mismatch, cached], [undefined, [exchanges[0].key]]);
});

const tries =
  (...models) =>
  async ({ ask }) => {
    for (const model of models) await ask("q", { model }).catch(() => {});
  };
const badKey = { error: { details: [{ reason: "API_KEY_INVALID" }] } };

// biome-ignore format: a row a line
const ATTEMPTS = [
  ["attempts that were retried", tries("m", "m", "m", "m"), () => [json({}, 429), new Error("reset"), json({}, 503), says("Hi")], 1],
  ["a fallback after a 400", tries("m", "b"), () => [json({ error: {} }, 400), says("Hi")], 2],
  ["a fallback from a model that is gone", tries("m", "b"), () => [json({}, 404), says("Hi")], 2],
  ["a fallback after an outage", tries("m", "b"), () => [json({}, 503), says("Hi")], /^request 1 failed with status 503/],
  ["a swallowed 401", tries("m"), () => [json({}, 401)], /refused with status 401/],
  ["a bad key reported as a 400", tries("m"), () => [json(badKey, 400)], /refused with status 400/],
  ["nothing but a 404", tries("m"), () => [json({}, 404)], /base URL/],
  ["a swallowed network error", tries("m"), () => [new Error("reset")], /got no answer/],
  ["an error with status 200", tries("m"), () => [json({ error: { message: "down" } })], /answered with an error/],
  ["a stream that stops early", tries("m"), () => [sse(...words("a"))], /broke off/],
  ["a stream that is reset", tries("m"), () => [sse(...words("a"), () => Promise.reject(new Error("reset")))], /broke off/],
  ["an error within a stream", tries("m"), () => [sse({ error: { message: "down" } }, "[DONE]")], /broke off/],
  ["a request that is not awaited", ({ ask }) => void ask("q"), () => [never()], /request 1 was unanswered/],
];

for (const [what, app, replies, expected] of ATTEMPTS)
  test(`${typeof expected === "number" ? "records" : "does not record"} ${what}`, async () => {
    const { failure, exchanges } = await record(app, inTurn(...replies()));
    if (typeof expected === "number") assert.deepEqual([failure, exchanges.length], [undefined, expected]);
    else assert.match(failure, expected);
  });

const reads =
  (most) =>
  async ({ open }) => {
    const seen = [];
    for await (const chunk of (await open("q")).body) if (seen.push(Buffer.from(chunk).toString()) === most) break;
    return seen;
  };

test("packs a stream, and takes it as whole at its last event although the connection stays open", async () => {
  const made = await roundTrip(reads(5), () => sse(...words("a", "b", '"c"', "d"), "[DONE]", never));
  const { events, isCut } = made.exchanges[0].response;
  assert.deepEqual([events[0].values, events[1], isCut], [["a", "b", '"c"', "d"], "data: [DONE]", undefined]);
});

test("lets an app hang up, ends the live request, and never passes the part off as the whole", async () => {
  let live: AbortSignal;
  const made = await roundTrip(reads(1), (_body, signal) => {
    live = signal;
    return sse(...words("a"), never);
  });
  assert.equal(live.aborted, true);
  const readsOn = (app) => Promise.race([reads(2)(app).catch(() => {}), tick()]);
  assert.match((await replay(readsOn, made)).mismatch, /read beyond/);
});

test("fails an app that leaves a stream open, in both modes, and closes the stream", async () => {
  const server = () => sse(...words("a"), "[DONE]");
  const leaves = async ({ open }) => (await Promise.all([open("q"), tick()]))[0];
  for (const ended of [await record(leaves, server), await replay(leaves, await record(reads(9), server))]) {
    assert.match(ended.failure, /stream of request 1 was open/);
    await assert.rejects(textOf(ended.output), /case has ended/);
  }
});

test("settles a stream that the app has not read, so that the next request may start", async () => {
  const used = [];
  let turn = Promise.resolve();
  function admit() {
    const before = turn;
    let free: () => void;
    turn = new Promise((resolve) => {
      free = resolve;
    });
    return before.then(() => ({ settle: (usage) => free(used.push(...usage)) }));
  }
  const app = async ({ open }) => Promise.all([await open("a"), await open("b")].map(textOf));
  const usage = { prompt_tokens: 3, completion_tokens: 2 };
  const made = await record(app, () => sse(...words("a"), { choices: [], usage }, "[DONE]"), admit);
  assert.deepEqual([used, made.used], Array(2).fill(Array(2).fill({ model: "m", inputTokens: 3, outputTokens: 2 })));
});

test("notes a refusal by the limits, and sends nothing", async () => {
  const made = await record(
    ({ open }) => open("q"),
    assert.fail,
    async () => ({ refused: "over the limit" }),
  );
  assert.deepEqual([made.output.status, made.failure], [400, "over the limit"]);
});

const argument = (text, first) =>
  piece({ tool_calls: [{ index: 0, ...first, function: { ...first, arguments: text } }] });
const mails = () =>
  sse(argument('{"to":"maria.k', { id: "1", name: "mail" }), argument("eller@gm"), argument('ail.com"}'), "[DONE]");

test("writes back an address that a tool's arguments echo over three chunks", async () => {
  const made = await roundTrip(async ({ ask }) => void (await ask(`Write to ${ADDRESS}`)), mails);
  assert.deepEqual([made.toolCalls, made.hasMarkers], [[{ name: "mail", args: { to: ADDRESS } }], false]);
  assert.match(made.stored, /\[redacted:email-1\]/);
  assert.doesNotMatch(made.stored, /maria|eller|ail\.com/);
});

test("writes back a value from an earlier request of the run", async () => {
  const app = async ({ ask }) => [await ask(`I am ${ADDRESS}`), await ask("Who am I?")];
  assert.doesNotMatch((await roundTrip(app, inTurn(says("Hi"), says(`You are ${ADDRESS}.`)))).stored, /maria/);
});

test("hides what no request held, also where log probabilities spell it", async () => {
  const spelled = (token) => ({
    choices: [{ index: 0, delta: { content: token }, logprobs: { content: [{ token, logprob: -1 }] } }],
  });
  const app = ({ ask }) => ask("q");
  const made = await record(app, () =>
    sse(...["Use live-Zx9", "Qw3Er7Ty1Ui5 or maria.k", "eller@gmail.com"].map(spelled), "[DONE]"),
  );
  assert.doesNotMatch(made.stored, /Zx9|Qw3|maria|eller/);
  assert.equal((await replay(app, made)).hasMarkers, true);
});

test("leaves ids, signatures and vectors whole, but not a tool's data under such keys", async () => {
  const random = "Zx9Qw3Er7Ty1Ui5Op2As8Df4Gh6Jk0Lz3Xc7Vb1Nm";
  const content = [
    { type: "thinking", signature: random },
    { type: "tool_use", id: random, name: "t", input: { user_id: KEY } },
  ];
  const app = async ({ send }) => [
    await send({ model: "m", messages: [] }, "http://model.test/v1/messages"),
    await send({ model: "m", input: "q" }, "http://model.test/v1/embeddings"),
  ];
  const data = [{ embedding: random }, { embedding: Array(20).fill(0.4111111111111111) }];
  const { stored } = await record(app, inTurn(json({ content }), json({ data })));
  assert.deepEqual([stored.split(random).length - 1, stored.match(/\[redacted:\w+/g)], [3, ["[redacted:credential"]]);
});

const PROMPT = 'A "private" prompt\nof two lines';
const repeated = { instructions: PROMPT, tools: [{ description: PROMPT }] };
// biome-ignore format: a row a line
const QUOTES = [
  ["/v1/responses", { input: "q", ...repeated }, () => json({ object: "response", ...repeated, output: [] })],
  ["/v1/responses", { input: "q", ...repeated }, () => sse({ type: "response.completed", response: { ...repeated, output: [] } })],
  ["/v1/completions", { prompt: PROMPT, echo: true }, () => json({ choices: [{ text: `${PROMPT} and more` }] })],
  ["/v1/rerank", { query: "q", documents: [PROMPT] }, () => json({ results: [{ document: { text: PROMPT } }] })],
  ["/v1/chat/completions", { messages: [system(PROMPT)] }, () => json({ error: { message: `Bad: ${PROMPT}` } }, 400)],
];

for (const [at, [path, body, server]] of QUOTES.entries())
  test(`does not store the prompt that ${path} repeats, and writes it back (${at + 1})`, async () => {
    const app = async ({ send }) => textOf(await send({ model: "m", ...body }, `http://model.test${path}`));
    assert.doesNotMatch((await roundTrip(app, server)).stored, /private/);
  });

test("drops a prompt that an error quotes with other escapes", async () => {
  const error = { message: "Bad: {'content': 'a private first line\\nand a private second'}" };
  const made = await record(
    ({ ask }) => ask("a private first line\nand a private second"),
    () => json({ error }, 422),
  );
  assert.equal(
    made.exchanges[0].response.json.error.message,
    "Bad: {'content': '[redacted:prompt]\\n[redacted:prompt]'}",
  );
});

test("drops the prompt that Ollama returns as tokens", async () => {
  const app = ({ send }) => send({ model: "m", prompt: "q" }, "http://model.test/api/generate");
  const { exchanges } = await record(app, () => json({ response: "Hi", done: true, context: [1, 2] }));
  assert.deepEqual(exchanges[0].response.json.context, []);
});

test("records a service to the byte, without the credentials in its query", async () => {
  const order =
    (id) =>
    async ({ send, key }) =>
      textOf(await send({}, `http://shop.test/o?id=${id}&key=${key}&sig=${key.length}`));
  const made = await roundTrip(order(1), () => json('{\n  "b": 1,\n  "a": 2\n}'));
  assert.equal((await replay(order(2), made)).mismatch, "the query of a request to shop.test changed");
});

test("passes on what is ignored or unlisted, and keeps neither", async () => {
  const to =
    (url) =>
    async ({ send }) =>
      textOf(await send({}, url));
  const ignored = await record(to("http://eu.logs.test/"), () => json("live"));
  assert.deepEqual([ignored.output, ignored.exchanges, ignored.unlisted], ["live", [], []]);
  const again = await replay(to("http://eu.logs.test/"), ignored);
  assert.deepEqual([again.output, again.mismatch], ["{}", undefined]);
  assert.deepEqual((await record(to("http://other.test:82/"), () => json("live"))).unlisted, ["other.test:82"]);
});

test("keeps bytes, unless they are too many or spell a secret", async () => {
  const app = async ({ send }) => [...(await send({}, "http://shop.test/")).body.subarray(0, 4)];
  const bytes = (body) => () => ({ status: 200, headers: {}, body });
  assert.deepEqual((await roundTrip(app, bytes(Uint8Array.of(0, 255)))).output, [0, 255]);
  assert.match((await record(app, bytes(new Uint8Array(3 << 20)))).obstacle, /too large/);
  assert.equal((await record(app, bytes(Buffer.from(`\0${KEY}`)))).exchanges[0].response.text, "[redacted:binary]");
});

test("gives a function's result or error in the same form in both modes", async () => {
  const app = async ({ recorded }) => [
    JSON.stringify(await recorded("row", { id: 1 }, () => ({ z: new Date(0), a: null }))),
    await recorded("save", undefined, () => {}),
    await recorded("row", { id: 2 }, () => Promise.reject(Object.assign(new RangeError("none"), { code: 7 }))).catch(
      ({ name, message, code }) => [name, message, code],
    ),
  ];
  const expected = ['{"z":"1970-01-01T00:00:00.000Z","a":null}', undefined, ["RangeError", "none", 7]];
  assert.deepEqual((await roundTrip(app)).output, expected);
});

for (const [what, action, expected] of [
  ["a result that is not JSON", () => new Map(), /type Map is not JSON data/],
  ["a database that is down", () => Promise.reject({ code: "ECONNREFUSED" }), /"row" failed with ECONNREFUSED/],
  ["a missing function", undefined, /third argument/],
])
  test(`does not record ${what}`, async () => {
    assert.match((await record(({ recorded }) => recorded("row", 1, action).catch(() => {}))).failure, expected);
  });

test("misses when a value that is redacted in a function's result goes on into a request", async () => {
  const app = async ({ recorded, ask }) => ask(`Write to ${await recorded("address", 1, () => ADDRESS)}`);
  const made = await record(app, () => says(`Sent to ${ADDRESS}`));
  assert.doesNotMatch(made.stored, /maria/);
  assert.match((await replay(app, made)).mismatch, /^request 1 holds a value that is redacted in an earlier answer/);
});

test("cleans a stored stream by a newer rule", async () => {
  const { exchanges } = await record(
    ({ ask }) => ask("q"),
    () => sse(...words("Case MR", "N-12", "34."), "[DONE]"),
  );
  const cleaned = redactExchanges(
    exchanges,
    createRedactor(() => [], { patterns: { mrn: /MRN-\d+/ } }),
  );
  assert.deepEqual(cleaned[0].response.events[0].values, ["Case [redacted:mrn]", "", "."]);
});

test("knows a damaged exchange", async () => {
  const [good] = (
    await record(
      ({ ask }) => ask("q"),
      () => says("Hi"),
    )
  ).exchanges;
  const responses = [
    {},
    { status: 200, events: ["data: 1"] },
    { status: 200, base64: "?" },
    { status: 200, echoes: { a: 1 } },
  ];
  for (const bad of [
    null,
    { ...good, key: 1 },
    { ...good, request: {} },
    ...responses.map((response) => ({ ...good, response })),
  ])
    assert.equal(isExchange(bad), false);
});
