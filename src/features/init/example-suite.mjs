import { defineSuite, fieldConstraint, hasFields, isJson, noPii } from "replaygate";

export default defineSuite({
  name: "example",
  // Call your app here. `record` stores what its model answers, and `run` executes the app against that, with no key:
  //   run: async (input) => (await import("./src/bot.js")).answer(input),
  run: async (input) => JSON.stringify({ answer: `You asked: ${input.question}`, confidence: 0.9 }),
  assertions: [isJson(), noPii()],
  cases: [
    {
      id: "refund",
      input: { question: "Can I get a refund?" },
      assertions: [hasFields(["answer"]), fieldConstraint("confidence", { min: 0, max: 1 })],
    },
  ],
});
