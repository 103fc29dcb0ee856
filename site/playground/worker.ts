import { type Files, type Job, play } from "./play.js";

self.onmessage = async ({ data }: MessageEvent<[Job, Files]>) => {
  postMessage("started");
  postMessage(await play(...data));
};
