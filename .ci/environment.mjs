/** The environment less every provider's key and endpoint, and less the CI job's own, for the tests and the demo. */
export function withoutProviders(env) {
  const provider = /^(?:OPENAI|AZURE_OPENAI|ANTHROPIC|GEMINI|GOOGLE_API|OLLAMA|COPILOT)_|^(?:GITHUB|GH)_TOKEN$/i;
  const job = /^GITHUB_(?:ACTIONS|STEP_SUMMARY)$/i;
  return Object.fromEntries(Object.entries(env).filter(([name]) => !provider.test(name) && !job.test(name)));
}
