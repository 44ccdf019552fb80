// A pasted bibliography as separate references.
//
// Text from a PDF keeps no sign of where a reference ends. So a line starts a new one where the last one can end and a
// list of authors begins, and the patterns below describe those two things in the usual styles.

import { APA_OPENING, LABEL, PAGE_FURNITURE, tidy, withoutLabel } from "./citation.js";
import { BIBTEX_START, CSL_START, RIS_START, UnreadableError, bibtexEntry, cslReferences, risEntry, withoutLatex } from "./exports.js";
import { standardId } from "./ids.js";

const MOST_LINES = 20000;
const LINES_OF_AUTHORS = 100;
const CHARS_READ = 5000;
const CHARS_OF_AN_ENDING = 200;
const SHORTEST_WRAPPED_LINE = 25;

const { raw } = String;
const pattern = (...given) => new RegExp(raw(...given));

// These patterns read a line's outline, in which every letter is an ASCII one.
const PARTICLE = raw`(?:(?:v[ao]n|d[aeiou]|de[lnr]|d[ao]s|della|te[nr]?|l[ae]|[ae]l|bin|zu|op|'t)[ -]|d')`;
const WORD = raw`[A-Z](?:[A-Za-z']|- ?(?=[A-Za-z]))*(?![A-Za-z'-])`;
const NAME_PIECE = raw`(?:${PARTICLE}|(?:-?[A-Z]\.|-[a-z]\.|(?:Jr|St|Th)\.|${WORD}|and\b|et al\b\.?|&|\.\.\.|\. \. \.)[,;]? ?)`;
const NAMES = raw`(?:${PARTICLE}{0,2}(?=[A-Z])${NAME_PIECE}+|[-_]{3,})`;
const ANY_NAMES = raw`(?:(?:[a-z]{2,6}[ -]){0,2}[A-Z]|[a-z]{2,}, [a-z]\.)(?:[^.\d"]|(?<=\b[A-Z])\.|(?<=\b(?:Jr|St|Th|al))\.)+`;
const FAMILY = raw`${PARTICLE}{0,2}${WORD}(?: ${PARTICLE}{0,2}${WORD}){0,2}`;
const DATE = raw`(?:(?:1[5-9]|20)\d\d[a-z]?|n\.d\.|[Ii]n press|[Ff]orthcoming)`;
const TITLE = raw`(?!doi|DOI|http|[Vv]ol\b|pp?\.|\d+[-:(,]\d)\S`;
const URL_OR_DOI = raw`(?:https?:|www\.|10\.\d{4,9}/)`;

const ONLY_NAMES = pattern`^${NAMES}\.?$`;
const ONLY_NAMES_AND_DATE = pattern`^${NAMES}\(?${DATE}\)?[.,;]?$`;
// APA, Harvard, ACL and Chicago's author-date.
const NAMES_THEN_DATE = pattern`^(?:${NAMES}\.? ?(?:\(Eds?\.\)\.? )?(?:\(${DATE}[^()]{0,20}\)[.,:]?|(?<=[.,] )${DATE}[.,])|${ANY_NAMES}\. \(${DATE}\)\.) ${TITLE}`;
// Vancouver, IEEE, MLA and Chicago's notes.
const NAMES_THEN_TITLE = pattern`^${NAMES}(?:[.:] |(?<=[.,] ))(?!\d)${TITLE}`;
const ODD_NAMES_THEN_MORE = pattern`^${ANY_NAMES}(?:(?:[.,] ${DATE}\.| \(${DATE}\)) ${TITLE}|[.,] ")`;
const NAME_WITH_INITIALS = pattern`^(?:${FAMILY}, [A-Z]\.|${FAMILY} [A-Z]{1,3}[,.] (?:[A-Z]|${PARTICLE})|(?:[A-Z]\.[ -]?){1,3}${FAMILY}(?:, [A-Z"]| and | et al))`;
const HAS_DATE = pattern`\b${DATE}(?!\d)`;
const CAN_END = pattern`(?:[.)\]\d]|\."|${URL_OR_DOI}\S+)$`;
const CANNOT_END = pattern`(?:[-,;:&(]|\b(?:and|of|the|in|In|for|on|to|with|from|v[ao]n|de[nr]?|pp\.|[Vv]ol\.|doi\.)|/10\.)$`;
const LOOKS_FINISHED = pattern`(?:\d ?-+ ?\w?\d+|\d\(\d+\)|[,;] ${DATE}|${URL_OR_DOI}(?: ?\S){1,100})\.?$`;
const TRAILER = pattern`^(?:[^A-Z"]|(?:DOI|URL|PMID|PMCID|ISBN|ISSN|Epub|Retrieved|Available|Accessed|Publisher)\b)`;
const ENDS_WITH_LINK = pattern`(?:${URL_OR_DOI}\S*|\d{4}\.\d{4,5}\S*)$`;
const STARTS_WITH_LINK = pattern`^(?:(?:doi|DOI|arXiv|arxiv):? ?)?(?:${URL_OR_DOI}|\d{4}\.\d{4,5}\b|[a-z-]+/\d{7})`;
const HOLDS_DOI = pattern`\b10\.\d{4,9}/`;
const NUMBER = pattern`^(\d{1,4})[.)](?: |$)`;
const ODD_NUMBER = pattern`^(\d{1,3})[.) ](?=[A-Z]|${PARTICLE})`;
const END_BEFORE_APA = new RegExp(raw`(\d[-–]\d{1,6}\.?|${URL_OR_DOI}\S{1,200}) +(?=${APA_OPENING})`, "g");
const MARGIN_NUMBER = pattern`^(\d{1,5})(?: |$)`;

/** A line with ASCII letters, quotes and dashes only. */
function outlineOf(line) {
  return line
    .replace(/ ?[¨´ˇ˜¸˘˚˙ˆ]/g, "")
    .replace(/[‐-—−]/g, "-")
    .replace(/[‘’]/g, "'")
    .replace(/[“”„«»]/g, '"')
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/(?![A-Za-z])\p{L}/gu, (letter) => (/\p{Ll}/u.test(letter) ? "x" : "X"));
}

/** Drops the line numbers of a manuscript under review, which count up through most lines. */
function withoutMarginNumbers(lines) {
  const numbers = lines.filter((line) => MARGIN_NUMBER.test(line)).map((line) => parseInt(line, 10));
  const steps = numbers.filter((number, at) => number === numbers[at - 1] + 1).length;
  if (steps < 3 || 3 * steps < lines.filter(Boolean).length) return lines;
  return lines.map((line) => line.replace(MARGIN_NUMBER, "")).filter((text, at) => text || !lines[at]);
}

/** Writes "1.Name" and "1 Name" as "1. Name", where the list also has the number before or after. */
function withUsualNumbers(outlines) {
  const numbers = new Set(outlines.filter((line) => ODD_NUMBER.test(line)).map((line) => parseInt(line, 10)));
  const usual = (label, number) => (numbers.has(Number(number) - 1) || numbers.has(Number(number) + 1) ? `${number}. ` : label);
  return outlines.map((line) => line.replace(ODD_NUMBER, usual));
}

const startsInCapital = (line) => /^[A-Z]/.test(line);

/** Whether a text opens with names, however odd, and then a date or a quoted title. */
const hasDateOrQuote = (text) => NAMES_THEN_DATE.test(text) || ODD_NAMES_THEN_MORE.test(text);

/** A heading or a short title also looks like names, but has no initials, commas or "and". */
function authorsGoOn(text, ahead) {
  if (!ONLY_NAMES.test(text) || !/[,.]| and\b|\b[A-Z]{1,3}\b/.test(text)) return false;
  const joined = `${text} ${ahead}`.slice(0, CHARS_READ);
  return NAMES_THEN_DATE.test(joined) || NAMES_THEN_TITLE.test(joined);
}

/** Whether the next reference's authors start at this line. The surer its end, the odder they may look. */
function authorsBegin({ isLabelled, hasDateFirst, isComplete, hasPlace, isFinished }, line, ahead) {
  const hasInitials = NAME_WITH_INITIALS.test(ahead);
  if (NAMES_THEN_DATE.test(ahead) && (hasInitials || isComplete || hasPlace)) return true;
  if (isComplete && NAMES_THEN_TITLE.test(ahead) && !(startsInCapital(line) && TRAILER.test(line))) {
    // Where the date comes first, what follows a title also looks like names: it is the journal.
    const isUnlikeJournal = hasInitials && (isFinished || !hasDateFirst);
    if (isUnlikeJournal || !(hasDateFirst || isLabelled)) return true;
  }
  const isFullOfNames = line.split(",").length > 3 && ONLY_NAMES.test(line);
  return isFinished && (isFullOfNames || ODD_NAMES_THEN_MORE.test(ahead));
}

/** One reference so far: its lines, and their outlines. */
class Reference {
  lines = [];
  first = "";
  last = "";
  opening = "";
  ending = "";
  width = 0;
  hasDate = false;
  spansBlankLine = false;

  add(line, outline) {
    this.lines.push(line);
    this.first ||= outline;
    this.last = outline;
    this.opening = `${this.opening} ${outline}`.trim().slice(0, CHARS_READ);
    this.ending = `${this.ending} ${outline}`.slice(-CHARS_OF_AN_ENDING);
    this.hasDate ||= HAS_DATE.test(outline);
    this.width = Math.max(this.width, outline.length);
  }

  /** Whether `line` starts another reference. `ahead` is that line with the next few. */
  endsBefore(line, ahead, afterBlank) {
    const text = withoutLabel(this.opening);
    const isOpen = CANNOT_END.test(this.ending);
    const canEnd = CAN_END.test(this.ending) && !isOpen;
    if (LABEL.test(line) && this.isLabel(line, ahead, canEnd)) return true;
    if (ONLY_NAMES_AND_DATE.test(text) && ONLY_NAMES_AND_DATE.test(line)) return true;
    // A column may have been cut short.
    if (isOpen) return afterBlank && this.hasDate && hasDateOrQuote(ahead) && line.includes(",") && startsInCapital(line);
    if (!text || (!this.hasDate && authorsGoOn(text, ahead))) return false;
    const hasDateFirst = NAMES_THEN_DATE.test(`${text} X`);
    const lacksTitle = hasDateFirst && !NAMES_THEN_DATE.test(text);
    const isComplete = canEnd && this.hasDate && !lacksTitle;
    // It ends in pages, a year or a link.
    const hasPlace = canEnd && LOOKS_FINISHED.test(this.ending);
    const soFar = { text, isLabelled: text !== this.opening, hasDateFirst, canEnd, isComplete, hasPlace, isFinished: isComplete && hasPlace };
    return authorsBegin(soFar, line, ahead) || this.layoutEnds(soFar, line, ahead, afterBlank && !this.spansBlankLine);
  }

  /** Decides for a line that starts with no authors, such as a link or a bare title. */
  layoutEnds({ text, isLabelled, hasDateFirst, canEnd, isComplete, isFinished }, line, ahead, isSetApart) {
    const isOneLine = this.first === this.last;
    const hasAuthors = hasDateFirst || NAMES_THEN_TITLE.test(text) || ODD_NAMES_THEN_MORE.test(text);
    if (STARTS_WITH_LINK.test(line)) {
      const isSecond = STARTS_WITH_LINK.test(text) || (HOLDS_DOI.test(text) && HOLDS_DOI.test(line));
      const takesLink = (hasAuthors || this.last.endsWith(".")) && !isSecond;
      return !takesLink || (isSetApart && isFinished);
    }
    if (!hasAuthors && !isLabelled) {
      if (isSetApart && (canEnd || isOneLine)) return true;
      const isAmongNames = text.includes(",") && hasDateOrQuote(`${text} ${ahead}`.slice(0, CHARS_READ));
      return !(isAmongNames || this.wraps(line));
    }
    if (!isComplete || /^\d/.test(line)) return false;
    if (isSetApart) return isFinished || !LOOKS_FINISHED.test(line.slice(-CHARS_OF_AN_ENDING));
    // Had the line been wrapped, the next word would have fitted on it.
    const isShort = 5 * (this.last.length + line.split(" ")[0].length) < 3 * this.width;
    return !isLabelled && !TRAILER.test(line) && (isShort || (isOneLine && isFinished));
  }

  /** A number at a line's start may be a page or a year, so it must count on or stand before names. */
  isLabel(line, ahead, canEnd) {
    const [number, own] = [line, this.opening].map((text) => NUMBER.exec(text));
    if (number && own && Number(number[1]) === Number(own[1]) + 1 && !this.last.endsWith("-")) return true;
    const isAlike = !number && line[0] === this.opening[0] && (canEnd || line[0] === "-");
    const isFirst = /^(?:1[.)] |\(1\)|- |\[)/.test(line) && !/[.,]/.test(this.opening);
    if (isAlike || isFirst || /^(?:\[\d{1,3}\]|[*•·])/.test(line)) return true;
    const rest = withoutLabel(ahead);
    const hasNames = NAMES_THEN_DATE.test(rest) || NAME_WITH_INITIALS.test(rest);
    return canEnd && hasNames && withoutLabel(line) !== "" && line.search(HAS_DATE) !== 0;
  }

  /** Whether a line carries on a text without authors, such as a title or a DOI. */
  wraps(line) {
    if (ENDS_WITH_LINK.test(this.ending)) return !line.includes(" ") && !/^[A-Za-z]{2,}$/.test(line);
    const endsReference = LOOKS_FINISHED.test(line.slice(-CHARS_OF_AN_ENDING)) && !NAMES_THEN_TITLE.test(line);
    return this.last.length >= SHORTEST_WRAPPED_LINE && (!startsInCapital(line) || endsReference);
  }
}

function plainReferences(pasted) {
  const text = pasted.includes("\\") ? withoutLatex(pasted.replace(/\\(?:begin|end)\{thebibliography\}(?: ?\{[^}]{0,50}\})?/g, "")) : pasted;
  const tokens = tidy(text).split(/[,;]?\s/);
  if (tokens.every(standardId)) return tokens;
  // Some viewers copy a whole list as one line.
  const cut = text.replace(/(?<=[.\d]) (?=\[\d+\] [A-Z])/g, "\n").replace(END_BEFORE_APA, "$1\n");
  const lines = withoutMarginNumbers(cut.split("\n").map(tidy));
  const kept = lines.map((line, at) => [line, at > 0 && !lines[at - 1]]).filter(([line]) => line);
  if (kept.length > MOST_LINES) throw new UnreadableError(`This text has over ${MOST_LINES.toLocaleString("en")} lines. Check it in parts.`);
  const outlines = withUsualNumbers(kept.map(([line]) => (line.match(PAGE_FURNITURE) ? "" : outlineOf(line))));
  const references = [new Reference()];
  kept.forEach(([line, afterBlank], at) => {
    const last = references.at(-1);
    if (!outlines[at]) {
      // It stays in the text, and neither it nor the space around it ends a reference.
      last.lines.push(line);
      last.spansBlankLine = true;
      return;
    }
    const ahead = outlines.slice(at, at + LINES_OF_AUTHORS).filter(Boolean).join(" ").slice(0, CHARS_READ);
    if (last.first && last.endsBefore(outlines[at], ahead, afterBlank)) references.push(new Reference());
    else if (afterBlank && last.first) last.spansBlankLine = true;
    references.at(-1).add(line, outlines[at]);
  });
  return references.map((reference) => reference.lines.join("\n")).filter(Boolean);
}

/** A pasted list or an exported file as references. Throws an UnreadableError. */
export function splitReferences(pasted) {
  const text = pasted
    .replaceAll("\ufeff", "")
    .replace(/\r\n?|[\v\f\x85\u2028\u2029]/g, "\n")
    .replace(/[^\S\n]/g, " ")
    // Text from a chat comes in a Markdown fence.
    .replace(/^```[a-z]* *$/gm, "");
  if (CSL_START.test(text)) return cslReferences(text);
  const startsOf = (start, read) => [...text.matchAll(start)].map(({ index }) => ({ index, read }));
  const starts = [...startsOf(BIBTEX_START, bibtexEntry), ...startsOf(RIS_START, risEntry)].sort((a, b) => a.index - b.index);
  if (!starts.length) return plainReferences(text);
  const entries = starts.map(({ index, read }, at) => read(text.slice(index, starts[at + 1]?.index)));
  return [["", text.slice(0, starts[0].index)], ...entries].flatMap(([reference, after]) => [
    ...(reference ? [reference] : []),
    ...plainReferences(after.replace(/^[ \t]*%.*/gm, "")),
  ]);
}
