// Makes the message of an error safe to store.

import { errorMessage } from "../basics/errors.js";
import { oneLine, shorten } from "../basics/text.js";
import type { Ports } from "../ports.js";
import type { Redactor } from "./redact.js";

/** Gives an error's message as it may be stored: with no secret, no folder of this machine, and a bounded length. */
export function describeError(error: unknown, ports: Ports, redactor: Redactor): string {
  const message = oneLine(ports.relativize(redactor.text(errorMessage(error))));
  // A long message keeps its start and its end, because a traceback says most at its end.
  return message.length <= 600 ? message : `${shorten(message, 250)} ${message.slice(-350).replace(/^\S*\s/, "")}`;
}
