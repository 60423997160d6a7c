import { expect, test } from "vitest";

import type { MailProvider } from "@/api";

import { type MailEntries, NO_ENTRIES, providerOf, toSetup } from "./mailSetup";

const oauth = { authorize_url: "https://b.test/in", token_url: "https://b.test/token", scope: "s" };
const PROVIDERS: MailProvider[] = [
  { id: "a", name: "A", domains: ["a.test"], imap: "in.a.test", smtp: "out.a.test", oauth: null },
  { id: "b", name: "B", domains: [], imap: "in.b.test", smtp: "out.b.test", oauth },
];

function setup(typed: Partial<MailEntries>) {
  const entries = { ...NO_ENTRIES, address: "Jo@A.test", password: "pw", ...typed };
  return toSetup(entries, providerOf(entries, PROVIDERS));
}

test("the address chooses the servers until the user does", () => {
  expect(setup({})).toMatchObject({ imap: "in.a.test", login: { password: "pw" } });
  expect(setup({ provider: "" })).toBeUndefined();
  expect(setup({ provider: "", imap: "i", smtp: "s" })).toMatchObject({ imap: "i", smtp: "s" });
});

test("a provider that wants a sign-in is never sent a password", () => {
  expect(setup({ provider: "b" })).toBeUndefined();
  expect(setup({ provider: "b", clientId: " id " })?.login).toEqual({
    kind: "sign_in",
    client: { ...oauth, client_id: "id" },
  });
});
