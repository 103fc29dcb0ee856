// What passes between the server and a job's process.
import type { Variables } from "../../core/ports.js";
import type { Host, ProjectOptions } from "../../project/open.js";
import type { Refusal } from "../refusal.js";
import type { LimiterRequest } from "../remote-limiter.js";
import type { Settings } from "../settings.js";

export interface Order {
  job: string;
  input: unknown;
  settings: Settings;
  isStrangers: boolean;
  /** The job's own, and empty. */
  folder: string;
  /** The server's environment, of which a stranger's job inherits little. */
  variables: Variables;
}

export type Word = { progress: string } | { result: unknown } | { refusal: Refusal } | { limiter: LimiterRequest };

export interface JobContext extends Pick<Order, "settings" | "folder" | "variables"> {
  host: Host;
  /** For whatever makes calls. */
  calling: Pick<ProjectOptions, "install" | "onCall" | "onNotice">;
}
