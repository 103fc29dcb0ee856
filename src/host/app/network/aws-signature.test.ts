import assert from "node:assert/strict";
import { test } from "node:test";
import { awsAuthorization, awsSignerOf } from "./aws-signature.js";

/** This is what @smithy/signature-v4 gives for the request below. */
const AUTHORIZATION =
  "AWS4-HMAC-SHA256 Credential=KEYID/20260102/eu-west-1/bedrock/aws4_request, SignedHeaders=content-type;host;x-amz-date, Signature=1ccd2c3564381cbd6a1254114cc79bcc4a4512bebf73a45713007f3379f93307";

test("a request is signed as the AWS SDK signs it", () => {
  const url = new URL("https://bedrock.test/model/a.b-v1%3A0/converse?b=x%20y&a=1");
  const headers = { "content-type": "application/json", "x-amz-date": "20260102T030405Z", "user-agent": "app" };
  const signer = awsSignerOf({ authorization: AUTHORIZATION }) ?? assert.fail();
  assert.equal(
    awsAuthorization({ method: "POST", url, headers, body: Buffer.from("{}") }, signer, "secret"),
    AUTHORIZATION,
  );
  assert.deepEqual([signer.region, awsSignerOf({ authorization: "Bearer key" })], ["eu-west-1", undefined]);
});
