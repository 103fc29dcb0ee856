// A loopback server in place of a model.
import { createServer } from "node:http";

export const completion = (content, choice = {}) => ({
  body: { choices: [{ finish_reason: "stop", message: { content, refusal: null }, ...choice }] },
});

export const scoreOf = (score, reason = "as asked") => completion(JSON.stringify({ reason, lines: [1], score }));

/** `reply` gives `{ status, headers, body }` for each request, or nothing to leave it hanging. It can be replaced. */
export async function standIn(t, reply = () => scoreOf(4)) {
  const self = { reply, requests: [] };
  const server = createServer(async (request, response) => {
    const chunks = await request.toArray();
    const text = Buffer.concat(chunks).toString();
    const received = {
      url: request.url,
      method: request.method,
      headers: request.headers,
      body: text && JSON.parse(text),
    };
    self.requests.push(received);
    const answer = await self.reply(received, self.requests.length);
    if (!answer) return;
    response.writeHead(answer.status ?? 200, answer.headers);
    response.end(
      typeof answer.body === "string" || Buffer.isBuffer(answer.body) ? answer.body : JSON.stringify(answer.body),
    );
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  return Object.assign(self, { url, env: { OPENAI_BASE_URL: url } });
}
