// Loads a project's configuration of Stryker, and writes it to a file as JSON.
import { writeFileSync } from "node:fs";

// The arguments are taken away, since a configuration may look at them.
const [address, copy] = process.argv.splice(1);
const { default: config } = await import(address);
writeFileSync(copy, JSON.stringify(config ?? null));
