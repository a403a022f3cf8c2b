/** What a link to a table holds: a token, or a seated host's two tokens with a plus between them. */

const TOKEN = /^(seat|host|spectator)_([0-9a-f]{24})_(?:([NESW])_)?/;

export function credentialOf(token: string, hostToken?: string): string {
  return hostToken && hostToken !== token ? `${token}+${hostToken}` : token;
}

export function tokensIn(credential: string): { token: string; hostToken?: string } {
  const tokens = credential.split(/\+|%2B|%20/i);
  return { token: tokens[0] ?? "", hostToken: tokens.find((each) => each.startsWith("host_")) };
}

/** What the address bar shows in place of a credential. It names the game and the viewer, and opens nothing elsewhere. */
export function addressOf(credential: string): string | undefined {
  const [, role, gameId, seat] = TOKEN.exec(credential) ?? [];
  return role && `table/${gameId}/${seat ?? role}`;
}

export function isAddress(fragment: string): boolean {
  return fragment.startsWith("table/");
}

export function isTableInvite(invite: string): boolean {
  return invite.split("_").length === 4;
}
