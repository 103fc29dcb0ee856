// The variables from which SDKs take their base URLs, and where a request goes when they are not set.

export type Environment = Readonly<Record<string, string | undefined>>;

interface Provider {
  /** Those that are set are redirected. If none is, the first one is, provided that there is a `usual` address. */
  names: [string, ...string[]];
  /** Azure has none, and an app may choose Azure because its variable is set. */
  usual?(path: string, env: Environment): string | undefined;
  /** The form of the provider's own keys. */
  key?: RegExp;
  /** Says whether to leave the variable unset, since another client would read it and refuse its own address. */
  isUnused?(env: Environment): boolean;
}

/** Azure's client for JavaScript prefers `OPENAI_BASE_URL` to its own variable, and its key must not go to OpenAI. */
function openAi(path: string, env: Environment): string | undefined {
  if (!/[?&]api-version=/.test(path)) return "https://api.openai.com/v1";
  return env.AZURE_OPENAI_ENDPOINT?.replace(/\/*$/, "/openai");
}

function bedrock(_path: string, env: Environment): string | undefined {
  const region = env.AWS_REGION || env.AWS_DEFAULT_REGION;
  const domain = region?.startsWith("cn-") ? "amazonaws.com.cn" : "amazonaws.com";
  return env.AWS_ENDPOINT_URL || (region && `https://bedrock-runtime.${region}.${domain}`);
}

const PROVIDERS: readonly Provider[] = [
  {
    names: ["OPENAI_BASE_URL", "OPENAI_API_BASE"],
    usual: openAi,
    key: /^sk-(?:proj|svcacct|admin)-|T3BlbkFJ/,
    isUnused: (env) => Boolean(env.AZURE_OPENAI_ENDPOINT && !env.OPENAI_API_KEY),
  },
  {
    names: ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE"],
    // Vercel's SDK expects the version in the base URL, and Anthropic's own adds it.
    usual: (path) => `https://api.anthropic.com${path.startsWith("/v1/") ? "" : "/v1"}`,
    key: /^sk-ant-/,
  },
  {
    names: ["GOOGLE_GEMINI_BASE_URL", "GEMINI_API_BASE"],
    usual: () => "https://generativelanguage.googleapis.com",
    key: /^AIza/,
  },
  { names: ["AZURE_OPENAI_ENDPOINT", "AZURE_API_BASE"] },
  { names: ["AWS_ENDPOINT_URL_BEDROCK_RUNTIME"], usual: bedrock },
  { names: ["ANTHROPIC_BEDROCK_BASE_URL"], usual: bedrock },
  { names: ["OLLAMA_HOST", "OLLAMA_API_BASE"], usual: () => "http://127.0.0.1:11434" },
];

export const isBaseUrl = (name: string): boolean => PROVIDERS.some(({ names }) => names.includes(name));

/** Lists the variables that are to point at the loopback server. */
export const redirectedIn = (env: Environment): string[] =>
  PROVIDERS.flatMap(({ names, usual, isUnused }) => {
    const set = names.filter((name) => env[name]);
    return set.length === 0 && usual && !isUnused?.(env) ? [names[0]] : set;
  });

/**
 * Says whether a request would take somebody else's key to the provider. A command may default an unset variable to a
 * gateway, and since we set that variable, only the key shows it.
 */
export function hasForeignKey(name: string, headers: Environment, env: Environment): boolean {
  const form = PROVIDERS.find(({ names }) => names.includes(name))?.key;
  const key = headers["x-api-key"] ?? headers["x-goog-api-key"] ?? headers.authorization?.replace(/^Bearer /i, "");
  return !env[name] && form !== undefined && key !== undefined && !headers["api-key"] && !form.test(key);
}

/** Ollama takes a bare host, with or without a port. */
const withScheme = (host: string): string =>
  host.includes("://") ? host : `http://${host.replace(/^[^:/]+(?=\/|$)/, "$&:11434")}`;

/** Says where a request under a variable's base URL would have gone, if that can be known. */
export function upstreamUrl(name: string, path: string, env: Environment): URL | undefined {
  const provider = PROVIDERS.find(({ names }) => names.includes(name));
  const base = provider && (env[name] || provider.usual?.(path, env));
  const address = base && `${(name === "OLLAMA_HOST" ? withScheme(base) : base).replace(/\/+$/, "")}${path}`;
  return address && /^https?:\/\//i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
}
