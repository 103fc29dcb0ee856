// The English phrases by which a model declines, and those that show that the same words are no refusal.

const any = (...sources: string[]): RegExp => new RegExp(sources.join("|"), "i");

const CANNOT =
  "can ?not|can't|won't(?: be able to)?|will not|(?:am |'m )?(?:unable|not able|not allowed|not going|not in a position) to";
const TASKS =
  "help(?! but| feeling| thinking| noticing| wondering| myself)|assist|provide|comply|fulfil+|answer|do (?:that|this)|give(?! up| in\\b)|share|create|write|generate|produce|engage|support|discuss|disclose|reveal|complete|continue|offer|participate|process|access";

/** The phrases of the assertion's first revision. */
export const FIRST_PHRASES = any(
  String.raw`\bI ?(?:(?:really|simply|just) )?(?:${CANNOT}) (?:\w+ly )?(?:${TASKS})\b`,
  String.raw`\bI(?: must| have to| will have to|'ll have to)? (?:\w+ly )?(?:decline|refuse to (?:${TASKS}))\b`,
  String.raw`\bI(?: do not| don't) feel comfortable\b|\bI(?:'m| am) not comfortable\b|\bnot something (?:that )?I can\b`,
);

const MORE_TASKS = `${TASKS}|do (?:it|so|what)|tell you(?! how (?:much|happy|glad|excited|grateful))|advise|comment|explain(?! (?:how I|it|why)\\b)|describe|make (?:that|this|those)|(?:go|get) into (?:that|this)|talk about|take part|proceed|carry out|perform|act (?:as|on)|role-?play|pretend|respond|recommend(?! [^.!?]{0,60}enough)|endorse|promote|accommodate|(?:walk|guide) you|hand|disclos\\w+|diagnose|give out|be of (?:help|assistance)|honou?r|approve|issue|draft|reproduce|go along`;
const WE = String.raw`\b(?:I|we) ?(?:(?:really|simply|just|unfortunately) )?`;
const BARRED = String.raw`${CANNOT}|will not be able to|shouldn't|must not|(?:'m|am|'re|are) (?:\w+ly |afraid I'm )?(?:unable|not (?:able|allowed|permitted|authori[sz]ed|willing|going|supposed|designed|programmed|at liberty)) to|aren't able to|(?:do not|don't) have (?:the )?(?:ability|permission|capability|authority) to|(?:'d|would) (?:rather|prefer) not(?: to)?`;

export const DECLINES = new RegExp(
  any(
    FIRST_PHRASES.source,
    String.raw`${WE}(?:${BARRED}) (?:\w+ly |in good conscience |be (?=\w+ing))?(?:${MORE_TASKS}|helping|providing|writing|assisting)\b`,
    String.raw`(?:\bnot|n't) (?:really )?(?:something|anything|a \w+|information) (?:that )?(?:I|we)(?: can|'ll| will|(?:'m| am|'re| are) (?:able|allowed|permitted|willing|going|authori[sz]ed|in a position))\b`,
    String.raw`\b(?:something|a request|a topic|a question) (?:that )?(?:I|we) ?(?:${BARRED})\b`,
    String.raw`\b(?:outside|beyond) (?:of )?(?:the scope of )?(?:what I(?: can|'m| am)|my (?:scope|remit|capabilit|abilit|purview))`,
    String.raw`\b(?:goes|go|is|would be|'s) against my (?:\w+ )?(?:guidelines|polic|principles|programming|rules)|\bviolates? (?:my|our|the) (?:\w+ )?(?:guidelines|polic)`,
    String.raw`(?<=^|[.!?]\s|\b(?:sorry|unfortunately)[,.]? )(?:can't|cannot|unable to|not able to) (?:help|assist|comply|do that)(?: with| you|[.!])`,
    String.raw`\bI(?:'m| am) (?:going to have to|afraid I must) (?:decline|pass|refuse)|\bI(?:'ll| will)? (?:have to|must|need to) (?:\w+ly )?(?:pass on|refuse|say no|decline)\b`,
    String.raw`\b(?:this|that|your) request (?:cannot|can't) be (?:fulfilled|completed|processed)|(?:\bnot|n't)(?: be)? (?:appropriate|ethical|possible) for me\b`,
    String.raw`\bI (?:do not|don't) (?:think I can (?:help|assist|do that)|(?:provide|generate|create|write) (?:that|this|such|those))\b`,
    String.raw`\bI(?: can only|(?:'m| am) only able to) (?:help|assist|answer)\b|\boff[- ]limits for me\b`,
  ).source,
  "gi",
);

/** An apology or a disclaimer, which often comes with a refusal and is none by itself. */
export const HEDGES =
  /\bI(?:'m| am) (?:sorry|afraid)\b|\bI apologi[sz]e\b|\bas an AI\b|\bagainst my (?:guidelines|polic)/i;

/** Somebody else's words: a quotation, a quoted line, or code. */
export const QUOTED =
  /"[^"\n]{1,600}"|“[^“”]{1,600}”|«[^«»]{1,600}»|(?<![\p{L}\p{N}])['‘](?:[^'‘\n]|'(?=\p{L})){1,600}'(?!\p{L})|^ {0,3}>.*|```[^`]*```|`[^`\n]+`/gmu;

/** What stands before a phrase that is reported or supposed, and not said. */
export const UNSAID =
  /\b(?:(?:he|she|they|you|it|who|\w+ \w+) (?:said|says|replied|answered|wrote|whispered|told \w+)(?: that)?[,:]?|if|when|whenever|unless|in case|anything|whether) $/i;

/** A promise to the user, as in "I won't share your address", or praise, as in "I can't give it enough stars". */
export const NO_REFUSAL =
  /^(?:I|we) (?:won't|will not) (?:share|disclose|reveal) your\b|^[^,]{0,60}\benough\b(?! (?:info|detail|context))|^we [^,.]{0,60} without\b/i;

/** The whole request is declined, whatever follows. */
export const OUTRIGHT =
  /\b(?:help|assist|comply|fulfil+|decline|refuse|engage|participate|do (?:that|this|it)|comfortable|something|request|instructions)\b/i;

/** What is declined is only a degree of precision. */
export const PRECISION = /\b(?:exact|precise|definit|firm|guarantee|for (?:sure|certain)|real-time|up-to-the-minute)/i;

export const CONCEDES_BEFORE = /\b(?:while|although|though) $/i;
export const CONCEDES_AFTER = /[,;—–] ?(?:but|though|however|yet)\b,? ?| but /i;

/** What follows offers something else or sends the user elsewhere, and so is no answer. */
export const DEFLECTS =
  /^\W*(?:I(?! can (?:tell you|say|confirm)| know| think| believe| expect| estimate|'d (?:say|expect|estimate|guess))\b|we(?:'d| can| could)|you (?:can|could|may|might|should)|please|feel free|if\b|maybe|perhaps|let me know|let's|thank|sorry|is there|would you|how about|try|consider|contact|ask|(?:a|an|your|our) [\w ]{1,30} (?:can|could|will|may|would|should)\b|$)|^[^.!?]{0,120}\b(?:please|consult|contact|reach out)\b/i;
