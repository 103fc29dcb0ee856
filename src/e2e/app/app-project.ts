// A project whose app talks to a loopback model with `fetch`.
import { project, suiteSource } from "../support/project.js";
import { standIn } from "../support/stand-in.js";

/** `ask(...texts)` sends a chat request, and gives the answer's text. It needs a key, as an SDK does. */
const CLIENT = `export async function ask(...texts) {
  if (!process.env.OPENAI_API_KEY) throw new Error("no key");
  const messages = texts.map((content, at) => ({ role: at === 0 && texts.length > 1 ? "system" : "user", content }));
  const response = await fetch(\`\${process.env.OPENAI_BASE_URL ?? "http://127.0.0.1:9/v1"}/chat/completions\`, {
    method: "POST",
    headers: { authorization: \`Bearer \${process.env.OPENAI_API_KEY}\`, "content-type": "application/json" },
    body: JSON.stringify({ model: "m", messages }),
  });
  if (!response.ok) throw new Error(\`status \${response.status}\`);
  return (await response.json()).choices[0].message.content;
}`;

export const KEY = "sk-testkey0123456789abcdefABCDEF0123456789";

/** `app` is the source of a module that has `ask` in scope and exports `answer`. The model says back what it is asked. */
export async function appProject(t, app, { keys = "", cases = ["one", "two"], files = {}, isLazy = false } = {}) {
  const model = await standIn(t, ({ body }) => ({
    body: {
      model: "m-2030-01-01",
      choices: [
        { finish_reason: "stop", message: { role: "assistant", content: `said ${body.messages.at(-1).content}` } },
      ],
      usage: { prompt_tokens: 10, completion_tokens: 2 },
    },
  }));
  const run = isLazy ? '(...given) => import("./app.js").then(({ answer }) => answer(...given))' : "answer";
  const suite = `{ name: "bot", run: ${run}, assertions: [r.contains("said")], ${keys}
    cases: ${JSON.stringify(cases.map((id) => ({ id, input: id })))} }`;
  const p = project(t, {
    "package.json": { type: "module" },
    "client.js": CLIENT,
    "app.js": `import { ask } from "./client.js";\n${app}`,
    "bot.suite.js": `${isLazy ? "" : 'import { answer } from "./app.js";\n'}${suiteSource(suite)}`,
    ...files,
  });
  const live = { ...model.env, OPENAI_API_KEY: KEY };
  return Object.assign(p, {
    model,
    live,
    /** Records, and gives what was printed with the number of requests that reached the model. */
    async record(code = 0, flags = "", env = {}) {
      const before = model.requests.length;
      const { stdout, stderr } = await p.expect(code, `record ${flags}`.trim(), { ...live, ...env });
      return { printed: stdout + stderr, paid: model.requests.length - before };
    },
    /** Gives the distinct messages of a run with no key that did not pass, less their advice. */
    async messages(code, flags = "", env = {}) {
      const { results } = await p.report(code, flags, env);
      const open = results.filter(({ status }) => status !== "pass");
      return [...new Set(open.map(({ message }) => message.replace(/\. Run: .*/, "")))];
    },
    /** Gives what the first case's recording keeps of the app. */
    stored: (id = cases[0]) => JSON.parse(p.store()[`recordings/bot/${id}.json`]).slots.output.recording.result.app,
  });
}
