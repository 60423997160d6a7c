import type { MailProvider, MailSetup } from "@/api";

/** What is typed into the form that connects a mailbox. */
export interface MailEntries {
  address: string;
  /**
   * A provider's id, or empty for servers that are typed in. Until one is chosen, it is guessed
   * from the address.
   */
  provider?: string;
  imap: string;
  smtp: string;
  user: string;
  password: string;
  clientId: string;
}

export const NO_ENTRIES: MailEntries = {
  address: "",
  imap: "",
  smtp: "",
  user: "",
  password: "",
  clientId: "",
};

export function providerOf({ address, provider }: MailEntries, providers: MailProvider[]) {
  const domain = address.trim().toLowerCase().split("@")[1] ?? "";
  return providers.find(({ id, domains }) =>
    provider === undefined ? domains.includes(domain) : id === provider,
  );
}

/** Nothing while something that is needed is still empty. */
export function toSetup(entries: MailEntries, provider?: MailProvider): MailSetup | undefined {
  const { address, password } = entries;
  const { imap, smtp } = provider ?? entries;
  const client = provider?.oauth && { ...provider.oauth, client_id: entries.clientId.trim() };
  if (![address, imap, smtp, client ? client.client_id : password].every((it) => it.trim())) {
    return undefined;
  }
  const user = provider ? null : entries.user;
  return client
    ? { address, user, imap, smtp, login: { kind: "sign_in", client } }
    : { address, user, imap, smtp, login: { kind: "password", password } };
}
