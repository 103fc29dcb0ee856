// Finds the answer to a request that another case of the suite made. See `OtherCases` in tape.ts.
import { isRecord } from "../../core/basics/json.js";
import { once } from "../../core/basics/memo.js";
import type { Ports } from "../../core/ports.js";
import { parseCaseFile, suiteFolder } from "../../core/store/case-file.js";
import { isIntact } from "../../core/store/recording.js";
import type { Exchange, OtherCases } from "./tape.js";

export interface SuiteExchanges {
  /** Looks among the exchanges marked `once` in the suite's stored recordings, which are read on the first miss. */
  stored: OtherCases["find"];
  /** Looks in this process's live runs, and waits for those that are under way. */
  live: OtherCases["find"];
  add(running: Promise<readonly Exchange[]>): void;
}

export function suiteExchanges(ports: Ports, suite: string): SuiteExchanges {
  const stored = once(() => {
    const slots = ports.storage
      .list(suiteFolder(ports, suite))
      .flatMap((path) => Object.entries(parseCaseFile(ports.storage.read(path), path).slots));
    const exchanges = slots.flatMap(([slot, { recording }]) => {
      const app = isIntact(ports, slot, recording) && isRecord(recording.result) && recording.result.app;
      return isRecord(app) && Array.isArray(app.exchanges) ? (app.exchanges as unknown as Exchange[]) : [];
    });
    return new Map(
      exchanges
        .filter(({ once }) => once)
        .reverse()
        .map((exchange) => [exchange.key, exchange]),
    );
  });
  const made = new Map<string, Exchange>();
  const underWay = new Set<Promise<unknown>>();
  return {
    stored: (key) => stored().get(key),
    async live(key) {
      if (!made.has(key)) await Promise.all(underWay);
      return made.get(key);
    },
    add(running) {
      const noted = running
        .catch(() => [])
        .then((exchanges) => {
          for (const exchange of exchanges) if (!made.has(exchange.key)) made.set(exchange.key, exchange);
          underWay.delete(noted);
        });
      underWay.add(noted);
    },
  };
}
