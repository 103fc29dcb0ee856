// Registers module hooks under `node --import`. The fragment of this module's own address holds theirs, and their data.
import { register } from "node:module";

const { hooks, ...data } = Object.fromEntries(new URLSearchParams(new URL(import.meta.url).hash.slice(1)));
register(hooks, { data });
