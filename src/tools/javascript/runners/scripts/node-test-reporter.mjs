// Our reporter for node:test. It writes each event as one line of JSON.
export default async function* (events) {
  for await (const { type, data } of events) {
    const { name, file, skip, todo, message, details } = data ?? {};
    const event = { type, name, file, skip, todo, message, is: details?.type, why: details?.error?.failureType };
    if (/^test:(pass|fail|stderr)$/.test(type)) yield `${JSON.stringify(event)}\n`;
  }
}
