// A pair's configuration, where the project's own may be an ES module.
import { pathToFileURL } from "node:url";
import pair from "./jasmine-pair.cjs";

export default pair.forPair((await import(pathToFileURL(pair.configPath))).default);
