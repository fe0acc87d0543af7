export interface TokenShape {
  readonly prefix: string;
  /** Of what follows the prefix. Where it varies, the shortest that is usual. */
  readonly length: number;
  /** Nothing else begins like this, so what follows need not look random. */
  readonly isDistinct: boolean;
}

const shapes =
  (isDistinct: boolean) =>
  (length: number, ...prefixes: string[]): TokenShape[] =>
    prefixes.map((prefix) => ({ prefix, length, isDistinct }));
const distinct = shapes(true);
const ambiguous = shapes(false);

/** Longest first, so that `sk-ant-` is tried before `sk-`. */
export const TOKEN_SHAPES: readonly TokenShape[] = [
  // Anthropic, OpenAI, OpenRouter, Groq, xAI, Perplexity, Replicate, Hugging Face
  distinct(95, 'sk-ant-api03-', 'sk-ant-admin01-', 'sk-ant-oat01-', 'sk-ant-ort01-', 'sk-ant-'),
  distinct(156, 'sk-proj-', 'sk-svcacct-', 'sk-admin-'),
  distinct(64, 'sk-or-v1-'),
  ambiguous(48, 'sk-', 'gsk_', 'xai-', 'pplx-'),
  ambiguous(34, 'hf_', 'r8_'),
  // GitHub, GitLab, Atlassian, Linear, Notion, Figma, Postman
  distinct(36, 'ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_'),
  distinct(82, 'github_pat_'),
  distinct(20, 'glpat-', 'glptt-', 'glrt-', 'gldt-', 'gloas-', 'glcbt-'),
  distinct(180, 'ATATT3'),
  distinct(40, 'lin_api_', 'figd_', 'PMAK-'),
  ambiguous(46, 'ntn_'),
  // AWS, Google, DigitalOcean, Vault, Doppler, Tailscale, Supabase, Databricks, Grafana, Sentry
  distinct(16, 'AKIA'),
  ambiguous(16, 'ASIA'),
  distinct(35, 'AIza'),
  distinct(28, 'GOCSPX-'),
  distinct(100, 'ya29.'),
  distinct(64, 'dop_v1_', 'doo_v1_', 'dor_v1_'),
  ambiguous(24, 'hvs.', 'hvb.'),
  distinct(40, 'dp.pt.', 'tskey-'),
  distinct(31, 'sb_secret_'),
  ambiguous(32, 'sbp_', 'dapi'),
  distinct(41, 'glsa_', 'sntrys_', 'sntryu_'),
  // Slack, Stripe, Shopify, Square, SendGrid
  distinct(50, 'xoxb-', 'xoxp-', 'xoxa-', 'xoxr-', 'xoxs-', 'xoxc-', 'xoxd-', 'xoxe-', 'xapp-1-'),
  distinct(44, 'hooks.slack.com/services/'),
  distinct(80, 'discord.com/api/webhooks/'),
  distinct(24, 'sk_live_', 'sk_test_', 'rk_live_', 'rk_test_'),
  distinct(32, 'whsec_', 'shpat_', 'shpss_', 'shpca_', 'shppa_'),
  distinct(22, 'sq0atp-', 'sq0csp-'),
  ambiguous(66, 'SG.'),
  // npm, PyPI, RubyGems, Docker Hub, age
  ambiguous(36, 'npm_'),
  distinct(150, 'pypi-AgE'),
  ambiguous(48, 'rubygems_'),
  distinct(27, 'dckr_pat_'),
  distinct(58, 'AGE-SECRET-KEY-1'),
  // A JSON web token begins with `{"` in base 64.
  distinct(80, 'eyJhbGci', 'eyJ0eXAi', 'eyJraWQi'),
  ambiguous(80, 'eyJ'),
  // Afterimage's own key
  ambiguous(32, 'sp-'),
]
  .flat()
  .sort((a, b) => b.prefix.length - a.prefix.length);
