// Put together at run time, so that no scanner finds a key in the repository.
const body = "Zx9Qw3Er7Ty1Ui5Op2As6Df8Gh4Jk0Lm";

export const FAKE_SECRETS = {
  openai: `sk-${body}`,
  project: `sk-${"proj"}-${body}_${body}-x`,
  anthropic: `sk-${"ant"}-api03-${body}-AA`,
  github: `ghp${"_"}${body}abcd`,
  fineGrained: `github${"_pat_"}11${body}_${body}`,
  aws: `AK${"IA"}Q3EGRTY7UI5OP2AS`,
  google: `AI${"za"}Sy${body}x`,
  slack: `xox${"b"}-1234567890-${body}`,
  stripe: `sk${"_live_"}${body}`,
  jwt: `ey${"J"}hbGciOiJIUzI1NiJ9.ey${"J"}zdWIiOiIxMjMifQ.${body}`,
  pem: `-----BEGIN RSA ${"PRIVATE"} KEY-----\n${body}\n${body}==\n-----END RSA ${"PRIVATE"} KEY-----`,
};

/** What all of them but the AWS one hold. */
export const SECRET_BODY = body;
