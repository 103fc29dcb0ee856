import { defineSuite, fieldConstraint, hasFields, isJson, noPii } from "replaygate";

export default defineSuite({
  name: "example",
  // Call your app here. Import it inside the function, so that a replay needs neither the app nor its keys:
  //   run: async (input) => (await import("./src/bot.js")).answer(input),
  run: async (input) => JSON.stringify({ answer: `You asked: ${input.question}`, confidence: 0.9 }),
  // The files that decide the output. A change to one makes the recordings stale.
  // dependsOn: ["src/bot.js", "prompts/**"],
  assertions: [isJson(), noPii()],
  cases: [
    {
      id: "refund",
      input: { question: "Can I get a refund?" },
      assertions: [hasFields(["answer"]), fieldConstraint("confidence", { min: 0, max: 1 })],
    },
  ],
});
