/** The environment less every provider's key and endpoint, for the tests and the demo. */
export function withoutProviders(env) {
  const provider = /^(?:OPENAI|AZURE_OPENAI|ANTHROPIC|GEMINI|GOOGLE_API|OLLAMA|COPILOT)_|^(?:GITHUB|GH)_TOKEN$/i;
  return Object.fromEntries(Object.entries(env).filter(([name]) => !provider.test(name)));
}
