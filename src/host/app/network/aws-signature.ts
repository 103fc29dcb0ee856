// AWS's signature, version 4. It covers the host and the path, so a request that an app signed for the loopback server
// must be signed again for the place where it really goes.
import { createHash, createHmac } from "node:crypto";
import { compareText } from "../../../core/basics/text.js";
import type { HttpRequest } from "../../../formats/model-apis/http.js";

const ALGORITHM = "AWS4-HMAC-SHA256";
const CREDENTIAL = /^AWS4-HMAC-SHA256 Credential=([^/]+)\/(\d{8}\/([a-z\d-]+)\/[\w-]+\/aws4_request)/;

export interface AwsSigner {
  keyId: string;
  scope: string;
  region: string;
}

/** Says who signed a request, if it is signed. */
export function awsSignerOf({ authorization = "" }: HttpRequest["headers"]): AwsSigner | undefined {
  const [, keyId, scope = "", region = ""] = CREDENTIAL.exec(authorization) ?? [];
  return keyId === undefined ? undefined : { keyId, scope, region };
}

const sha256 = (data: string | Uint8Array): string => createHash("sha256").update(data).digest("hex");
const hmac = (key: Buffer, text: string): Buffer => createHmac("sha256", key).update(text).digest();
const escaped = (text: string): string =>
  encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

/** Gives the request's `authorization` header. */
export function awsAuthorization({ method, url, headers, body }: HttpRequest, signer: AwsSigner, secret: string) {
  const signed = Object.entries({ ...headers, host: url.host })
    .filter(([name]) => /^(?:host$|content-type$|x-amz-)/.test(name))
    .sort(([a], [b]) => compareText(a, b));
  const names = signed.map(([name]) => name).join(";");
  const query = [...url.searchParams]
    .map((pair) => pair.map(escaped) as [string, string])
    .sort((a, b) => compareText(a[0], b[0]) || compareText(a[1], b[1]));
  const canonical = [
    method,
    // A path is escaped once more than it is on the wire.
    url.pathname.split("/").map(escaped).join("/"),
    query.map((pair) => pair.join("=")).join("&"),
    signed.map(([name, value]) => `${name}:${value.trim().replace(/\s+/g, " ")}\n`).join(""),
    names,
    sha256(body),
  ];
  const text = [ALGORITHM, headers["x-amz-date"], signer.scope, sha256(canonical.join("\n"))].join("\n");
  const signature = [...signer.scope.split("/"), text].reduce(hmac, Buffer.from(`AWS4${secret}`)).toString("hex");
  return `${ALGORITHM} Credential=${signer.keyId}/${signer.scope}, SignedHeaders=${names}, Signature=${signature}`;
}
