// Every assertion for outputs. The package exports all that is listed here, and a data suite can use each one that
// calls `addDataForm` in its own file.
export { jsonSchema } from "../json-schema/assertion.js";
export { judge } from "../judge/judge.js";
export { contextRecall, contextRelevance, isFaithful, isRelevant, matchesReference } from "../judge/rubrics.js";
export { hasCitations } from "../retrieval/citations.js";
export { embeddingSimilarity } from "../retrieval/embedding-similarity.js";
export { precisionAtK, recallAtK, reciprocalRank } from "../retrieval/ranking.js";
export { snapshot } from "../snapshot.js";
export { maxSteps } from "../trajectory/max-steps.js";
export { toolCalls } from "../trajectory/tool-calls.js";
export { trajectory } from "../trajectory/trajectory.js";
export { at } from "./at.js";
export { maxCost, maxLatency, maxTokens } from "./budget.js";
export { allOf, anyOf, not } from "./combine.js";
export { command } from "./command.js";
export { type CustomVerdict, custom } from "./custom.js";
export { equals } from "./equals.js";
export { fieldConstraint, fieldType, hasFields } from "./fields.js";
export { containsJson, isJson } from "./json.js";
export { textLength, wordCount } from "./length.js";
export { number } from "./number.js";
export { noPii, noSecrets } from "./privacy.js";
export { isRefusal } from "./refusal.js";
export { semantic } from "./semantic.js";
export { bleu, editSimilarity, rouge, tokenOverlap } from "./similarity.js";
export { standardSchema } from "./standard-schema.js";
export { contains, endsWith, forbid, matches, sectionContains, startsWith } from "./text.js";
export { weighted } from "./weighted.js";
