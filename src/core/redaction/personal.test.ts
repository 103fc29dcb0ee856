import assert from "node:assert/strict";
import { test } from "node:test";
import { SECRET_BODY } from "../../e2e/support/fake-secrets.js";
import { assertFinds as assertFoundBy, typeUnder } from "../../e2e/support/marked-samples.js";
import { PERSONAL_DETECTORS } from "./personal.js";
import { findSpans } from "./spans.js";

const _body = (length) => SECRET_BODY.repeat(8).slice(0, length);
const _hex = (length) => "9f86d081884c7d65".repeat(8).slice(0, length);
const assertFinds = (type, samples) => assertFoundBy(PERSONAL_DETECTORS, type, samples);

test("an address is found in any of several alphabets, and in a URL", () => {
  assertFinds("email", [
    "to «desk@example.test». <«josé.o+tag@mail.example.co.uk»> «иван@пример.рф»",
    "请联系«desk@example.test»谢谢",
    "?to=«desk%40example.test»&cc=«a.b+c%40example.test»",
    "desk@localhost @scope/name lodash@4.17.21 desk@example.t 100%40",
  ]);
});

test("a file name or a git remote is no address", () => {
  const endings = [
    "png",
    "jpg",
    "JPEG",
    "gif",
    "svg",
    "webp",
    "avif",
    "js",
    "d.ts",
    "mjs",
    "cts",
    "tsx",
    "json",
    "css",
    "tgz",
    "patch",
  ];
  assertFinds("email", [
    ...endings.map((ending) => `logo@2x.${ending}`),
    "git@example.test:a/b",
    "«digit@example.test» «desk@example.png.test» «desk@example.arts»",
  ]);
});

const VISA = "4242".repeat(4);

test("a card number is found whole or in its usual groups", () => {
  assertFinds("card", [
    `«${VISA}», «4242 4242 4242 4242», «5555-5555-5555-4444» 12/28`,
    "«378282246310005» «3782 822463 10005» «3056-930902-5904» «6011111111111117»",
    "4242424242424241 4242 4242 4242 4243 42424242 42424242",
  ]);
});

test("digits inside a word or a longer number are no card", () => {
  assertFinds("card", [
    `x${VISA} ${VISA}x 0.${VISA} 1-${VISA} ${VISA}.5 ${VISA}-1`,
    `no.«${VISA}». card-«${VISA}»-x 1 «${VISA}» 2`,
  ]);
});

/** How many of the ten last digits make a card of it. The checksum allows one. */
function cardsAmong(prefix, length) {
  const start = prefix.padEnd(length - 1, "1");
  return findSpans(Array.from("0123456789", (digit) => `visa (${start}${digit})`).join(), PERSONAL_DETECTORS).length;
}

for (const [prefixes, issued, others] of [
  [["40"], [13, 16, 19], [14, 15, 17, 18]],
  [["51", "55", "22", "27", "35", "60", "62", "64", "65"], [16], [15, 17]],
  [["34", "37"], [15], [14, 16]],
  [["30", "36", "38", "39"], [14], [13, 15]],
  [["50", "56", "21", "28", "31", "61"], [], [14, 15, 16]],
]) {
  test(`a card that starts with ${prefixes.join(", ")} has a length in [${issued}]`, () => {
    for (const prefix of prefixes) {
      const counts = [...issued, ...others].map((length) => cardsAmong(prefix, length));
      assert.deepEqual(counts, [...issued.map(() => 1), ...others.map(() => 0)], prefix);
    }
  });
}

test("other files, versions, code and the users of hosts are no addresses", () => {
  assertFinds("email", [
    "report@a.pdf a@b.docx getty@tty1.service x@fc.weight report@2024.md pkg@v1.2-beta.rc x@self.fc q@k.transpose(1) X@model.coef_",
    "postgres://user:password@db.example.com https://ann@git.example.com ssh -i key ann@host.example.com",
    "«ann@163.com» «ann@self.com» «ann@a.pdfs» «ann@a.com»(work) «ann@a.de»_ «ann@a.community.test» (work)",
    "mailto://«ann@a.test» smtp://«ann@a.test»:pw@host https://a.test:80?to=«ann@a.test» ssh is for «ann@a.test»",
  ]);
});

test("a bar code or a number of a thing is no card, and a card's name helps", () => {
  assertFinds("card", [
    "4006381333932",
    "Visa «4222222222222»",
    `tracking number ${VISA}`,
    `"order_id": "${VISA}"`,
    `reorder «${VISA}»`,
    `order with «${VISA}»`,
    "card number: «6759 6498 2643 8453»",
    "card: 6759 6498 2643 8454",
    "CVV: «123», cvc2 «1234», cvv 12345",
  ]);
});

test("a social security number is found by its groups or by its name", () => {
  assertFinds("ssn", [
    "«219-09-9999», «219 09 9999».",
    "SSN: «219099999»",
    "social security number is «219.09.9999»",
    "(SSN): «219099999»",
    "ITIN «912-70-1234»",
    "219099999, ssn: 21909999, ssn: 2190999999",
    "000-09-9999 666-09-9999 919-09-9999 219-00-9999 219-09-0000",
    "a219-09-9999 219-09-9999-1 219-09-99999",
    "1 219 09 9999, 219 09 9999 1, 100 20 3000",
    "part no. 219-09-9999",
  ]);
});

test("a phone number is found by its groups", () => {
  const numbers = [
    "(415) 555-0132",
    "(415)555.0132",
    "415-555-0132",
    "415 555 0132",
    "(415) 555 0132",
    "1-800-555-0199",
    "+1.415.555.0132",
    "+14155550132",
    "+44 (20) 7946-0958",
    "020 7946 0958",
    "03-1234-5678",
    "0412 345 678",
    "0161 496 0123",
    "07911 123456",
  ];
  assertFinds("phone", [
    ...numbers.map((number) => `at «${number}».`),
    "115-555-0132, a415-555-0132, 415-555-0132-1, 4155550132",
    "256 512 1024, 200-300-4000, Order #415-555-0132, invoice 020 7946 0958",
    "+2024-01-15 10:30, +1 2 3 4 5 6 7 8 9 1, +1700000000000, 1+4155550132, +4155550132.5, +415555013",
  ]);
});

test("a phone number is found by its name", () => {
  assertFinds("phone", [
    "Phone: «5550132»",
    "my number is «4155550132»",
    "Tél. «06 12 34 56 78»",
    "mobile number is «(08) 8123 4567»",
    "fax «030/1234567»",
    "call me back at «4155550132»",
    "reach us on «4155550132»",
    "phone: 555013, phone: 2024-05-20, phone: 20.05.2024, hotel 5550132, iPhone 15 128 256 512, call at 415555013",
  ]);
});

test("an IBAN has its country's length, and its checksum or its name", () => {
  const ibans = [
    "NO9386011117947",
    "BE68539007547034",
    "NL91ABNA0417164300",
    "SI56263300012039086",
    "AT611904300234573201",
    "CH9300762011623852957",
    "DE89 3704 0044 0532 0130 00",
    "gb82west12345698765432",
    "AE070331234567890123456",
    "ES91-2100-0418-4502-0005-1332",
    "PT50000201231234567890154",
    "TR330006100519786457841326",
    "FR1420041010050500013M02606",
    "PL61109010140000071219812874",
    "BR1800360305000010009795493C1",
    "KW81CBKU0000000000001234560101",
    "MT84MALT011000012345MTLCAST001S",
  ];
  assertFinds("iban", [
    ...ibans.map((iban) => `to «${iban}» EUR`),
    "IBAN: «GB83WEST12345698765432»",
    "IBAN is «GB83WEST12345698765432»",
    "IBAN or GB83WEST12345698765432",
    "GB82WEST123456987654321 XGB82WEST12345698765432",
  ]);
});

test("the number of a passport, a licence or an account is found by its name", () => {
  assertFinds("id-number", [
    "passport no. «X1234567»",
    "Medicare number «1EG4-TE5-MK73»",
    "NI number «QQ 12 34 56 C»",
    "driver's license: «D123-4567-8901»",
    "tax id «12-3456789»",
    "account number is «000123456789»",
    "passport 12345, passport: 2031-05-20, account 1234567",
  ]);
});

test("a number is found under its key", () => {
  const keys = ["customer_ssn", "phoneNumber", "bank_account", "amount"];
  assert.deepEqual(
    keys.map((key) => typeUnder(PERSONAL_DETECTORS, key, "219099999")),
    ["ssn", "phone", "id-number", undefined],
  );
});

test("the numbers of other countries and of members are found by their name or form", () => {
  assertFinds("id-number", [
    "SIN: «130 692 544», EIN «47-8783375», NIE is «X1234567L»",
    "«529.982.247-25» «RSSMRA85T10A562S» DNI «48291736K» BSN «111222333» Steuer-ID «86 095 742 719»",
    "Tax file number «876 543 210», Member ID: «XJK655567791», medical record no. «1234567»",
    "acct # «8838672222», savings account «12345678», sort code 20-45-77, account «56279837»",
    "ein 12345678 sin 12345678 BASIN 12345678 xdni 12345678 member id 123456 patient id 2024-05-17",
  ]);
  assertFinds("phone", [
    "le «06 48 27 91 35», «0171 4385457», Handy: «030 1234567»",
    "01 02 03 04 05, 電話«09012345678»",
  ]);
  assertFinds("card", [`卡号«${VISA}» Karte: «4242.4242.4242.4242»`]);
});

test("an address is found with Markdown's escapes, and spelled out", () => {
  assertFinds("email", [
    String.raw`**«first\_last@example.test»** logo\_a@2x.png x\_y@self.weight`,
    "«ann.lee [at] example [dot] test» «ann(at)example.test» meet (at) noon",
  ]);
});

test("a number is found right after a sign, in a link and under further names", () => {
  assertFinds("id-number", [
    "«GOMC850412HDFRRL09» «ABCPE9788F» 身份证号：«110105198504125684», A/C no: «852734416788»",
  ]);
  assertFinds("phone", ["wa.me/«447939838696», contact no. «9350200522», telefone é «(11) 99838-5449»"]);
  assertFinds("ssn", ["SSN#«287651934»"]);
  assertFinds("email", ["«ann&#64;example.test»"]);
});
