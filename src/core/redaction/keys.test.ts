import { test } from "node:test";
import { FAKE_SECRETS, SECRET_BODY } from "../../e2e/support/fake-secrets.js";
import { assertFinds as assertFoundBy } from "../../e2e/support/marked-samples.js";
import { KEY_DETECTORS } from "./keys.js";

const body = (length) => SECRET_BODY.repeat(8).slice(0, length);
const hex = (length) => "9f86d081884c7d65".repeat(13).slice(0, length);
const assertFinds = (type, samples) => assertFoundBy(KEY_DETECTORS, type, samples);

for (const [prefixes, least, isFoundInWord] of [
  [["proj", "ant", "svcacct", "admin", "or-v1"].map((kind) => `sk-${kind}-`), 16, true],
  [["github_pat_"], 20, true],
  [[..."pousr"].map((kind) => `gh${kind}_`), 20, true],
  [["sk-", "rk_live_", "rk_test_", "whsec_"], 16, false],
  [["hf_", "gsk_", "npm_", "r8_", "pplx-", "xai-", "AIza"], 30, false],
  [["glpat-", "pypi-", "nvapi-", "ya29."], 20, false],
  [[..."abeprs"].map((kind) => `xox${kind}-`), 10, false],
  [[`SG.${body(16)}.`], 16, false],
]) {
  test(`a key such as ${prefixes[0].slice(0, 8)} has ${least} characters or more after its prefix`, () => {
    const samples = prefixes.flatMap((prefix) => {
      const key = prefix + body(least);
      const short = key.slice(0, -1);
      return [`a «${key}» «${key}Z»`, ...(isFoundInWord ? [`x«${key}»`, `x${short}`] : [`x${key}`, short])];
    });
    assertFinds("key", samples);
  });
}

test("an AWS key has 16 capitals or digits after its prefix", () => {
  const { aws } = FAKE_SECRETS;
  assertFinds("key", [`«${aws}»`, `«AS${aws.slice(2)}»`, aws.slice(0, -1), `X${aws}`]);
});

test("a key starts after a percent escape or a colour code, and not inside a word", () => {
  const { openai } = FAKE_SECRETS;
  assertFinds("key", [`a%3D«${openai}»`, `\u001b[1;31m«${openai}»`, `_«${openai}»`, `3D${openai}`, `m${openai}`]);
});

test("short words and numbers after a key's prefix are prose", () => {
  const prose = ["learn-2024-style_pipelines", `learn-${"a".repeat(14)}`].map((rest) => `sk-${rest}`);
  const keys = ["a".repeat(15), "pipelines-12345", "Pipelines-x", "pipelines-v2"].map((rest) => `«sk-learn-${rest}»`);
  assertFinds("key", [...prose, ...keys]);
});

test("a private key is found to its end line, or to where it was cut off", () => {
  const { pem } = FAKE_SECRETS;
  const [begin, , , end] = pem.split("\n");
  assertFinds("private-key", [
    `a «${pem}» b «${pem}»`,
    `«${begin}\nProc-Type: 4,ENCRYPTED\n\n${body(8)}\n${end}»`,
    `«${begin}\n${body(32)}\n  ${body(8)}»\nand so on`,
    `${begin}\n${body(7)}`,
    pem.replaceAll("PRIVATE", "PUBLIC"),
  ]);
});

test("a JWT has three to five parts, and starts at a word or after a percent escape", () => {
  const { jwt } = FAKE_SECRETS;
  const head = `ey${"J"}${body(8)}`;
  assertFinds("token", [
    `«${jwt}» a%3D«${jwt}»`,
    `«${head}.ab.» «${head}.ab.cd.ef.gh».ij`,
    `x${jwt} -${jwt} %3${jwt.replace("e", "xe")}`,
    `${head.slice(0, -1)}.ab.cd ${head}.a.cd ${head}.ab`,
  ]);
});

const PREFIXES = `lsv2_ ABSK bedrock-api-key- GOCSPX- 1//0 pcsk_ tvly- csk- fw_ jina_ tgp_v1_ api_org_ sk_ wandb_v1_
  xapp- xoxc- xoxd- xoxo- gldt- glrt- glptt- gloas- glcbt- glsa_ glc_ dop_v1_ doo_v1_ dor_v1_ dp.pt. dp.st. dckr_pat_
  dckr_oat_ hvs. hvb. sbp_ sb_secret_ pscale_ shpat_ shpca_ shppa_ shpss_ sq0atp- sq0csp- lin_api_ ntn_ secret_ figd_
  figp_ PMAK- NRAK- ATATT ATCTT AKCp CCIPAT_ CFPAT- bkua_ pul- rubygems_ sntrys_ sntryu_ phx_ sgp_ tskey- xkeysib-
  HRKU- fo1_ fm2_ nfp_ vcp_ ops_eyJ apify_api_ pat-na1- pat-eu1- sk.eyJ sha256~ AGE-SECRET-KEY-`.split(/\s+/);

for (const prefix of PREFIXES) {
  test(`a key that starts with ${prefix} has 20 characters or more after that`, () =>
    assertFinds("key", [
      `a «${prefix}${hex(20)}».`,
      `«${prefix}${hex(20)}.b/+=»`,
      prefix + hex(19),
      `Q${prefix}${hex(20)}`,
    ]));
}

test("a prefix before words, or inside base64, is no key", () => {
  assertFinds("key", [
    "secret_rotation_schedule_v2_configuration1",
    `hvsX${hex(20)}`,
    `${body(40)}/ABSK${body(20)}`,
    `«fw_${"aBcDeF".repeat(4)}»`,
    `${body(40)}/ «ABSK${body(20)}»`,
  ]);
});

test("a masked key is no key", () => assertFinds("key", [`sk-${"x".repeat(24)}`]));

for (const [vendor, key] of Object.entries({
  "Azure AI": `${body(52)}JQQJ${"99"}${body(26)}`,
  "Microsoft Entra": `abc8Q${"~"}${body(34)}`,
  Airtable: `pat${body(14)}.${hex(64)}`,
  Databricks: `dapi${hex(32)}`,
  Firecrawl: `fc-${hex(32)}`,
  Mailgun: `key-${hex(32)}`,
  Twilio: `SK${hex(32)}`,
  Discord: `M${body(23)}.${body(6)}.${body(40)}`,
  Mailchimp: `${hex(32)}-us${21}`,
  Telegram: `bot123456789:AA${body(34)}`,
  Terraform: `${body(14)}.atlas${"v1"}.${body(70)}`,
  E2B: `e2b_${hex(40)}`,
  Plaid: `access-production-${[8, 4, 4, 4, 12].map(hex).join("-")}`,
  "an unknown vendor": `acme_live_${hex(200)}`,
}))
  test(`a key of ${vendor} is found, but not inside a word`, () =>
    assertFinds("key", [`a «${key}» b`, `+${key}`, `${key}Z`]));

test("a name that says `key` or `live` may still be public", () =>
  assertFinds("key", [
    `pk_live_${hex(24)}`,
    `cache_key_${hex(24)}`,
    `idempotency-key-${hex(24)}`,
    `«xcache_key_${hex(24)}»`,
    `acme_live_${hex(23)}`,
  ]));

test("the path of a webhook is a token", () => {
  const hooks = [
    "hooks.slack.com/services",
    "hooks.slack.com/triggers",
    "discord.com/api/webhooks",
    "discordapp.com/api/webhooks",
    "a.webhook.office.com/webhookb2",
    "mainnet.infura.io/v3",
    "hooks.zapier.com/hooks/catch",
  ];
  assertFinds("token", [
    ...hooks.map((hook) => `https://${hook}/«T1/B2/${body(12)}»`),
    `${hooks[0]}/T000/B000/WEBHOOK`,
    `${hooks[0]}/T1/B2/XXXXXXXX`,
  ]);
});
