// What a suite from `init --from` imports as `replaygate/promptfoo`.
export { assertSet, javascript, notBrought, python, transformed, withContext } from "./code-checks.js";
export { filesIn } from "./files.js";
export { model } from "./models.js";
export { bleu, rougeN } from "./overlap-checks.js";
export {
  ask,
  echo,
  exec,
  http,
  restoreOrder,
  scriptProvider,
  throughPromptfoo,
  unavailable,
  withTransform,
} from "./providers.js";
export { isRefusal } from "./refusal.js";
export { render } from "./template.js";
export { contains, containsJson, equals, isJson, levenshtein, matches, startsWith, wordCount } from "./text-checks.js";
