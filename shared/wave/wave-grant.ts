/** What a row's authorization lets Muster do with its work. A pull request takes a commit and a push. */
export type Grant = "none" | "commit" | "pull";

export const STANDARD_AUTHORIZATIONS = {
  commit: "You may commit.",
  pull: "You may commit and open a pull request.",
};

/** What Muster does with a row that has passed. */
export const GRANT_EFFECTS: Record<Grant, string> = {
  none: "The work stays uncommitted.",
  commit: "Muster commits the work, and pushes nothing.",
  pull: "Muster commits the work and, if there is a forge, pushes it and opens a pull request.",
};

/** Any of these words or patterns, which are set apart by commas. */
const anyOf = (list: string) => `(?:${list.split(/,\s+/).join("|")})`;
const anyWord = (list: string) => new RegExp(`\\b${anyOf(list)}\\b`);

const REQUEST = anyOf("(?:pull|merge)[ -]requests?, prs?, mrs?");
const MAKE = anyOf("open, create, make, raise, submit, file");
const WORK = `(?:(?:all )?(?:your|the|this|these) (?:own )?(?:work|changes?|branch|result|fix)|it|them|this|everything)`;
const PLACE = "(?:locally|(?:to|on|in) (?:your|the|this|a) (?:own )?(?:branch|worktree))";
const COMMITS = `(?:(?:git )?commit|${MAKE} (?:an? |one )?commits?)`;
// One can also open the pull request to read it.
const OPENS = `(?:${MAKE} (?:an? |one )?${REQUEST}|(?:${MAKE} (?:the|your) )?${REQUEST}$)`;
const DEED = `(?:${COMMITS}|push|${OPENS})\\b(?: ${WORK}\\b)?(?: ${PLACE}\\b)?`;
const DEEDS = `${DEED}(?:(?:,|,? (?:and|or|then|and then)) (?:to |also )?${DEED})*`;
const ALLOWED = anyOf("authori[sz]ed, allowed, permitted, free, cleared, welcome");
const LEAVE = anyOf(`(?:you|the worker|the agent|muster) (?:may|can|should),
  (?:(?:you are|(?:the worker|the agent|muster) is) )?${ALLOWED} to, (?:you have (?:my )?)?permission to,
  i (?:authori[sz]e|allow) you to, feel free to, go ahead and, (?:it is )?(?:ok|okay|fine) to`);
const OPENING = `^(?:${anyOf("yes, ok, okay, please, then, also, and")},? )*`;

// "Commit" also begins "Commit rights are revoked", so a bare order has to be all of its clause.
const GRANTS = [
  new RegExp(`${OPENING}${LEAVE} (?:also |now )?(${DEEDS})`),
  new RegExp(`${OPENING}(?!${REQUEST})(${DEEDS})(?:,? please)?$`),
];

/** Muster acts only on work that has passed, so these conditions always hold. */
const MET_CONDITION = new RegExp(
  `,? ?\\b(?:only )?(?:when|once|after|if) ${anyOf(`(?:(?:you are|it is|the work is) )?(?:done|finished|complete|green),
    (?:(?:all|the|your) )*(?:tests?|checks?|verify(?: commands?)?|verification) (?:pass(?:es)?|(?:has|have) passed|(?:is|are) green)`)}(?=$|[,.;!\\n]| you\\b),?`,
  "g",
);

const HEDGE =
  anyWord(`if, when, whenever, once, after, afterwards, before, until, till, unless, provided, providing,
  assuming, pending, subject to, as (?:soon|long) as, upon, only, except, wait\\w*, ask\\w*, first, later, yet, tomorrow,
  maybe, perhaps, approv\\w+, review\\w*, confirm\\w*, consent, sign-?off, go-ahead, say-so, check with, hold, uncommitted,
  with (?:my|our|\\w+'s), revoked, withdrawn, denied, forbidden, prohibited, cancel\\w*, ignore, disregard, kidding`);

/** A review that follows a pull request is no condition on it. */
const LATER_REVIEW =
  /\bfor (?:my )?review\b|\bi(?: will|'ll) review (?:and merge|the (?:pr|mr|pull request))\b/g;

const DENIAL = "(?:not|never|no|none|nowhere|nothing(?! else| more)|neither|nor|without|avoid)";
const DENIES = anyWord(DENIAL);
const STARTS_DENIAL = `(?:(?:you )?(?:do|must|may|can|should|are) )?${DENIAL}\\b`;
const CLAUSE_END = new RegExp(
  `[.!](?= |$)|[;()—–]| - |\\n(?= ?(?:[-\\n]|you\\b|${STARTS_DENIAL}))|\\b(?:but|however)\\b|(?:,| and) (?=${STARTS_DENIAL})`,
);

/** What Muster never does for a row, so that forbidding it takes nothing away. */
const NEVER_DONE = /\bforce[ -]push\w*|\bpush(?: directly)? to (?:main|master)\b/g;
const OTHER_DEED = new RegExp(
  `${DENIAL} (?:\\w+ to )?${anyOf("merg, amend, rebas, squash, tag, deploy, publish, releas, touch, chang, edit, delet, add")}`,
);
const NAMES_REQUEST = anyWord(REQUEST);
const NAMES_PULL = anyWord(`push\\w*, ${REQUEST}`);

const spelledOut = (words: string) =>
  words
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/["“”`*]/g, "")
    .replace(/\b(?:can't|cannot)/g, "can not")
    .replace(/n't\b|(?<=\bdo)nt\b/g, " not")
    .replace(/\b(you)'re\b/g, "$1 are")
    .replace(/\b(it)'s\b/g, "$1 is")
    .replace(/[&+]/g, " and ")
    .replace(/[^\S\n]+/g, " ");

const ORDER: Grant[] = ["none", "commit", "pull"];

/** The most that a clause leaves possible. A denial or a condition that is not understood leaves nothing. */
function ceilingOf(clause: string): Grant {
  if (!DENIES.test(clause)) {
    // A colon may lead to a list of what a person keeps for themselves.
    if (HEDGE.test(clause.replace(LATER_REVIEW, "")) || clause.endsWith(":")) return "none";
    // Muster would open one that is ready for review.
    return /\bdraft\b/.test(clause) ? "commit" : "pull";
  }
  const denied = clause.replace(NEVER_DONE, "amend");
  if (denied.includes("commit")) return "none";
  if (NAMES_PULL.test(denied)) return "commit";
  return OTHER_DEED.test(denied) ? "pull" : "none";
}

function givenBy(clause: string): Grant {
  const deeds = DENIES.test(clause) ? undefined : GRANTS.map((form) => form.exec(clause)?.[1]).find(Boolean);
  if (!deeds) return "none";
  if (NAMES_REQUEST.test(deeds)) return "pull";
  return deeds.includes("commit") ? "commit" : "none";
}

// A longer one fits in no goal.
const MAX_CHARS = 4000;

/** Reads a person's free words, in English. In doubt they grant less. */
export function grantOf(authorization = ""): Grant {
  if (authorization.length > MAX_CHARS || authorization.includes("?")) return "none";
  const clauses = spelledOut(authorization)
    .replace(MET_CONDITION, "")
    .split(CLAUSE_END)
    .map((clause) => clause.replace(/\s+/g, " ").replace(/^[ ,-]+|[ ,]+$/g, ""));
  const ranks = (read: (clause: string) => Grant) => clauses.map((clause) => ORDER.indexOf(read(clause)));
  return ORDER[Math.min(Math.max(...ranks(givenBy)), ...ranks(ceilingOf))] ?? "none";
}
