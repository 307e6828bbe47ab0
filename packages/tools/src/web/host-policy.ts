import { lookup } from 'node:dns/promises';
import { isIPv6 } from 'node:net';
import { domainToASCII } from 'node:url';
import { NoEffectError, type RuntimeContext, SdkError } from '@longhaul/core';
import { type InferOptions, createOptionsSchema } from '@longhaul/core/internal';
import * as v from 'valibot';

const hostPatterns = v.array(
  v.pipe(v.string(), v.check(isHostPattern, 'must be a host such as "example.com", with no port or path.')),
);

/** The hosts that `WebFetch` may connect to, checked at every redirect. An entry also matches its subdomains. */
export const webFetchPolicy = createOptionsSchema({
  /** The host allowlist. An empty list allows none. Default: any host. */
  allowedHosts: v.optional(hostPatterns),
  /** The host blocklist, which takes precedence over `allowedHosts`. Default: none. */
  blockedHosts: v.optional(hostPatterns),
  /** Whether loopback, private, link-local and other non-public addresses may be reached. Default false. */
  allowPrivateNetwork: v.optional(v.boolean()),
});

/** The `webFetch` option. */
export type WebFetchSecurityPolicy = InferOptions<typeof webFetchPolicy>;

export interface Address {
  address: string;
  family: number;
}

export type Resolver = (hostname: string) => Promise<Address[]>;

function isHostPattern(pattern: string): boolean {
  return !/[/?#@]|.\*/.test(pattern) && canonicalizeHost(pattern.replace(/^\*?\./, '')) !== '';
}

/** Parses `url`, and throws unless the policy and the context allow its host by name. */
export function parseAllowedUrl(url: string, policy: WebFetchSecurityPolicy, context: RuntimeContext): URL {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !['http:', 'https:'].includes(parsed.protocol))
    throw new NoEffectError(`url "${url}" is not an HTTP(S) URL.`);
  if (parsed.username || parsed.password)
    throw new NoEffectError(`The url for host ${parsed.host} must not contain a user name or password.`);
  const host = canonicalizeHost(parsed.hostname);
  const allowLists = {
    'webFetch.allowedHosts': policy.allowedHosts,
    'capabilities.network.allowDomains': context.capabilities?.network?.allowDomains,
  };
  if (policy.blockedHosts && matchesHost(policy.blockedHosts, host))
    throw createDeniedError(`${host} is a blocked host: it matches webFetch.blockedHosts.`);
  for (const [option, hosts] of Object.entries(allowLists)) {
    if (hosts && !matchesHost(hosts, host))
      throw createDeniedError(`${host} is not an allowed host: it matches no entry of ${option}.`);
  }
  return parsed;
}

/** Resolves the URL's host. Throws if an address is not public, unless `allowPrivateNetwork` is set. */
export async function resolveAllowedAddresses(
  { hostname }: URL,
  { allowPrivateNetwork }: WebFetchSecurityPolicy,
  resolve: Resolver = (name) => lookup(name, { all: true }),
): Promise<Address[]> {
  const addresses = await resolve(hostname.replace(/^\[|\]$/g, ''));
  if (allowPrivateNetwork) return addresses;
  const { default: ipaddr } = await import('ipaddr.js');
  for (const { address } of addresses) {
    const parsed = ipaddr.process(address);
    // Only 2000::/3 is global IPv6 unicast, but ipaddr.js also classifies unassigned ranges as unicast.
    const isGlobal = parsed.kind() === 'ipv4' || parsed.match(ipaddr.parseCIDR('2000::/3'));
    if (parsed.range() !== 'unicast' || !isGlobal) {
      throw createDeniedError(`${hostname} is not a public address, and webFetch.allowPrivateNetwork is not set.`);
    }
  }
  return addresses;
}

export function canonicalizeHost(host: string): string {
  return domainToASCII(isIPv6(host) ? `[${host}]` : host).replace(/\.+$/, '');
}

/** Translates a permission rule such as `domain:Example.com` into a pattern for a canonical host. */
export function expandHostRule(ruleContent: string): string[] {
  const host = canonicalizeHost(ruleContent.replace(/^domain:/, ''));
  return host === '' || /[/?#@]/.test(ruleContent) ? [] : [host];
}

function matchesHost(patterns: string[], host: string): boolean {
  return patterns.some((pattern) => {
    const domain = canonicalizeHost(pattern.replace(/^\*?\./, ''));
    return host.endsWith(`.${domain}`) || (host === domain && !pattern.startsWith('*'));
  });
}

function createDeniedError(reason: string): SdkError {
  return new SdkError('TOOL_PERMISSION_DENIED', `The page was not fetched: ${reason}`);
}
