// The words that show that a mention does not claim that something exists today. They are matched against text
// in which every code span and link target has been replaced by `@`.

const words = (list: string): string => `(?:${list.trim().split(/\s+/).join('|').replaceAll('_', ' ')})`;
const pattern = (source: string): RegExp => new RegExp(source, 'i');

/** "Removes" is left out on purpose: "`tidy()` removes what `build()` wrote" tells of today's code. */
const REMOVE =
  words(`remov(?:e|ed|ing|al) delet(?:e|ed|ing|ion) drop(?:ped|ping)? renam(?:e|ed|ing) mov(?:e|ed|ing)
  replac(?:e|ed|es|ing) deprecat(?:e|ed|ing) retir(?:e|ed|ing) supersed(?:e|ed|es) eliminat(?:e|ed|ing)
  migrat(?:e|ed|ing) relocat(?:e|ed) consolidat(?:e|ed) got_rid_of get_rid_of`);
const REMOVED =
  words(`removed deleted dropped renamed moved replaced deprecated retired superseded eliminated merged
  split folded inlined obsolete gone absent missing`);
const FORMER =
  words(`old former formerly previous previously legacy obsolete originally used_to was were no_longer
  instead_of rather_than in_place_of not no without`);
const FORBID = words(
  `never don['’]t do_not must_not shall_not should_not shouldn['’]t will_not won['’]t does_not doesn['’]t no_longer`,
);
const USE = words(
  `use uses call import create add include reintroduce re-add introduce expose export reference rely return have contain accept exist`,
);
const MAKE = words(`create add introduce implement write define build generate new scaffold extract`);
const MADE = words(
  `creat(?:e|ed) add(?:ed)? implement(?:ed)? writ(?:e|ten) wrote generat(?:e|ed) scaffold(?:ed)?`,
);
const FEW_WORDS = String.raw`(?: +[\w'’-]+){0,3}`;
/** What may stand between a cue and the mention: other mentions of the same list, and their punctuation. */
const OTHER_ITEMS = String.raw`(?:[\s,:/*_("'[]|@+|\band\b|\bor\b){0,200}$`;

/** Each of these looks at the text of a sentence up to the mention. */
export const BEFORE = {
  removal: pattern(
    String.raw`\b${REMOVE}\b(?! (?:from|to) (?!@))[^;]{0,160}$|\b${FORMER}\b(?: +[\w'’-]+){0,1}${OTHER_ITEMS}|\b(?:previously|formerly|used to|originally)\b`,
  ),
  ban: pattern(String.raw`(?:\b${FORBID}[*_]* +${USE}\b|\bavoid\b)${FEW_WORDS}${OTHER_ITEMS}|❌|🚫`),
  example: pattern(
    String.raw`(?:\be\.g\.?|\bfor (?:example|instance)|\bsuch as|\bexamples?[*_]*:|\blike)${FEW_WORDS}${OTHER_ITEMS}|^\W*(?:say|suppose|imagine|for example)\b`,
  ),
  planned: pattern(String.raw`\b${MAKE}\b${FEW_WORDS}${OTHER_ITEMS}`),
  made: pattern(String.raw`\b${MADE}\b[^;]*$`),
};

/** Each of these looks at the text of a sentence from the end of the mention on. */
export const AFTER = {
  removal: pattern(
    String.raw`^[^;]{0,80}?\b(?:is|are|was|were|be|been|being|gets?|got)(?: \w+ly| now| also| then| all)? ${REMOVED}\b|^${OTHER_ITEMS.slice(0, -1)}[\s)—–-]*(?:${REMOVED}\b|(?:${FORBID} exists?\b))|^[@\s*_]*(?:→|->|=>|⇒)`,
  ),
  planned: pattern(String.raw`^[@\s*_]*[(—–-]+ *(?:new|to be created|planned|create|future|todo)\b`),
};

/** Each of these looks at a heading, at the line that leads into a list or a fence, or at a table's header. */
export const ABOVE = {
  removal: pattern(
    String.raw`^\W*(?:\d[\d.]*\W+)?(?:(?:phase|step|task) [\d.]+\W+)?${REMOVE}\b|\b(?:removed|deleted|deprecated|renamed|to (?:be )?${REMOVE})\b|^\W*(?:before|old|legacy|previous(?:ly)?)\b|\b(?:breaking changes?|migrat(?:ion|ing) (?:guide|from)|upgrading)\b`,
  ),
  ban: pattern(
    String.raw`❌|\b(?:anti-?patterns?|forbidden|prohibited|banned|(?:to )?avoid\W*$|${FORBID}(?: ${USE})?\W*$)|^\W*(?:bad|wrong|incorrect)\b`,
  ),
  example: pattern(
    String.raw`^\W*(?:[\w-]+ )?(?:examples?|samples?|templates?)\b|\b(?:for example|e\.g\.)\W*$`,
  ),
  log: pattern(
    String.raw`^\W*(?:\d+\W+)?(?:change ?log|(?:revision|version|change) history|history\W*$|release notes|(?:work|progress|session|decision|debug|activity) log|log\W*$|recent (?:changes|updates|work)|implementation (?:notes|summary|results|log)|completion (?:notes|summary)|final summary|dev agent record|file list|(?:files|changes) (?:modified|changed|created|made)|completed|what was done|v?\d+\.\d+\.\d+)|\b20\d\d-\d\d-\d\d\b`,
  ),
};
