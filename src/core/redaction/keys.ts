// Detects secrets by their own format. The formats are those that gitleaks, TruffleHog and Secretlint look for.

import type { Detector } from "./spans.js";
import { isPlaceholder, isScrambled } from "./values.js";

/** Hyphenated prose such as `sk-learn-style-pipelines` has only short words. */
const isNotProse = (found: string): boolean =>
  found.split(/[-_]/).some((part) => !/^(?:[a-z]{0,14}|\d{1,4})$/.test(part));

/** A key does not start inside a word, but may start after a percent escape or a terminal's colour code. */
const START = String.raw`(?:(?<![A-Za-z0-9])|(?<=%[0-9A-Fa-f]{2}|\[[\d;]{1,12}m))`;

/** These share one `START`, because looking behind is slow and is done at every character. */
const AFTER_START = [
  String.raw`sk-[\w-]{16,}`,
  "(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}",
  "(?:hf|gsk|npm|r8|pplx|xai)[_-][A-Za-z0-9]{30,}",
  String.raw`(?:glpat|pypi|nvapi)-[\w-]{20,}`,
  String.raw`xox[abeprs]-[\w-]{10,}`,
  "(?:AKIA|ASIA)[A-Z0-9]{16,}",
  String.raw`AIza[\w-]{30,}`,
  String.raw`ya29\.[\w-]{20,}`,
  String.raw`SG\.[\w-]{16,64}\.[\w-]{16,}`,
];

const SHAPES = [
  String.raw`sk-(?:proj|ant|svcacct|admin|or-v1)-[\w-]{16,}`,
  String.raw`github_pat_\w{20,}`,
  "gh[pousr]_[A-Za-z0-9]{20,}",
  `${START}(?:${AFTER_START.join("|")})`,
];

/** The prefixes of vendors' keys. One must be followed by 20 characters or more that are not words. */
const PREFIXES = `lsv2_ ABSK bedrock-api-key- GOCSPX- 1//0 pcsk_ tvly- csk- fw_ jina_ tgp_v1_ api_org_ sk_ wandb_v1_
  xapp- xoxc- xoxd- xoxo- gldt- glrt- glptt- gloas- glcbt- glsa_ glc_ dop_v1_ doo_v1_ dor_v1_ dp.pt. dp.st. dckr_pat_
  dckr_oat_ hvs. hvb. sbp_ sb_secret_ pscale_ shpat_ shpca_ shppa_ shpss_ sq0atp- sq0csp- lin_api_ ntn_ secret_ figd_
  figp_ PMAK- NRAK- ATATT ATCTT AKCp CCIPAT_ CFPAT- bkua_ pul- rubygems_ sntrys_ sntryu_ phx_ sgp_ tskey- xkeysib-
  HRKU- fo1_ fm2_ nfp_ vcp_ ops_eyJ apify_api_ pat-na1- pat-eu1- sk.eyJ sha256~ AGE-SECRET-KEY-`.split(/\s+/);

/** The formats of keys that a prefix alone does not describe. */
const OTHER_SHAPES = {
  "Azure AI": "[A-Za-z0-9]{52}JQQJ99[A-Za-z0-9]{26}",
  "Microsoft Entra": String.raw`[\w~.]{3}\dQ~[\w~.-]{31,34}`,
  Airtable: String.raw`pat[A-Za-z0-9]{14}\.[a-f0-9]{64}`,
  "Databricks, Firecrawl, Mailgun and Twilio": "(?:dapi|fc-|key-|SK)[a-f0-9]{32}",
  Discord: String.raw`[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,40}`,
  E2B: "e2b_[a-f0-9]{40}",
  Plaid: "access-(?:production|development|sandbox)-[a-f0-9-]{36}",
  Mailchimp: String.raw`[a-f0-9]{32}-us\d\d?`,
  Telegram: String.raw`(?:bot)?\d{8,10}:AA[\w-]{32,34}`,
  Terraform: String.raw`[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60,70}`,
  "any vendor": "(?!pk_|cs_)[a-z][a-z0-9]{1,11}[_-](?:live|sk|key|secret|token|pat)[_-][A-Za-z0-9]{24,200}",
};

/** The starts of URLs whose remainder is a secret, since whoever knows it can use the service. */
const WEBHOOKS = [
  String.raw`hooks\.slack\.com/(?:services|workflows|triggers)`,
  String.raw`discord(?:app)?\.com/api/webhooks`,
  String.raw`webhook\.office\.com/webhookb2`,
  String.raw`infura\.io/v3`,
  String.raw`hooks\.zapier\.com/hooks/catch`,
];

const PEM_LABEL = "[A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----";
const PEM_WHOLE = `(?:[^-]|-(?!----)){0,20000}-----END ${PEM_LABEL}`;
const PEM_CUT_OFF = String.raw`(?:\s{1,20}[A-Za-z0-9+/=]{8,}){1,400}`;

/** A name such as `secret_rotation_schedule_v2` has no long run that mixes letters with digits, or both cases. */
const hasRandomRun = (found: string): boolean =>
  (found.match(/[A-Za-z0-9]{12,}/g) ?? []).some((run) => /\d\D+\d/.test(run.slice(0, 200)) || isScrambled(run));

export const KEY_DETECTORS: readonly Detector[] = [
  { type: "private-key", pattern: new RegExp(`-----BEGIN ${PEM_LABEL}(?:${PEM_WHOLE}|${PEM_CUT_OFF})`, "g") },
  { type: "key", pattern: new RegExp(SHAPES.join("|"), "g"), accepts: isNotProse, unless: isPlaceholder },
  { type: "token", pattern: /(?:(?<![\w-])|(?<=%[0-9A-Fa-f]{2}))eyJ[\w-]{8,}\.[\w-]{2,}(?:\.[\w-]*){1,3}/g },
  {
    type: "key",
    since: 2,
    pattern: new RegExp(
      String.raw`(?<![\w+-])(?:${PREFIXES.join("|").replaceAll(".", "\\.")})[\w+/-]{20}[\w+/=.-]*(?<!\.)`,
      "g",
    ),
    accepts: hasRandomRun,
    unless: (_found, before) => /[\w+/]{40}\/$/.test(before),
  },
  {
    type: "key",
    since: 2,
    pattern: new RegExp(String.raw`(?<![\w+-])(?:${Object.values(OTHER_SHAPES).join("|")})(?![A-Za-z0-9])`, "g"),
    accepts: hasRandomRun,
    unless: (found) => /^(?:cache|idempotency)/.test(found),
  },
  {
    type: "token",
    since: 2,
    pattern: new RegExp(String.raw`(?:${WEBHOOKS.join("|")})/(?<hide>[\w@/-]{12,})`, "g"),
    accepts: (found) => /[1-9]/.test(found),
    unless: isPlaceholder,
  },
];
