// The verify page: take a bundle, run each check in turn, and say how far they got. Nothing is uploaded.
import { checkChain, checkDigests } from "./verify-bundle.js";
import { Refusal, Unknown, reading, text } from "./verify-bytes.js";
import { checkInclusion, checkSignature, parseKey } from "./verify-log.js";
import { readZip } from "./verify-zip.js";

const ID = "[A-Za-z0-9~][A-Za-z0-9._~-]*";
const BUNDLE_PATH = new RegExp(`^(?:bundles|records)/(${ID}/${ID})\\.zip$`);
const REVISION_NAME = new RegExp(`^${ID}/${ID}$`);
const LARGEST_BYTES = 500 * 2 ** 20;
const STEPS = ["Digests", "Chain", "Inclusion", "Signature", "Standing"];
const LOOKS = {
  passed: ["held", "Passed"],
  limited: ["caution", "With limits"],
  outdated: ["caution", "Outdated"],
  absent: ["untested", "None"],
  failed: ["missed", "Failed"],
  unknown: ["untested", "Not checked"],
};

const form = document.querySelector("#checker");
const result = document.querySelector("#result");
const siteRoot = new URL(form.dataset.root, location.href);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function requireSmall(size) {
  if (size > LARGEST_BYTES) throw new Unknown("This file is too large to check in a browser. Use verify.py.");
}

/** Hosts answer with a page to ask for a login, or in place of a missing file. That says nothing about a bundle. */
function requireNoPage(bytes, name) {
  if (/^\s*</.test(new TextDecoder().decode(bytes.subarray(0, 1024)))) {
    throw new Unknown(`A web page came in place of ${name}.`);
  }
  return bytes;
}

/** A file of this site, or null if it has none. A redirect could lead anywhere, so none is followed. */
async function fetched(path) {
  try {
    const response = await fetch(new URL(path, siteRoot), { mode: "same-origin", redirect: "error", cache: "no-cache" });
    if (response.status === 404) return null;
    requireSmall(Number(response.headers.get("Content-Length")));
    if (response.ok) return requireNoPage(new Uint8Array(await response.arrayBuffer()), path);
  } catch (error) {
    if (error instanceof Unknown) throw error;
  }
  throw new Unknown(`${path} could not be fetched from this site.`);
}

async function signatureStep(checkpoint, givenKey) {
  if (givenKey) {
    await checkSignature(checkpoint, givenKey);
    return ["passed", "The checkpoint is signed by the key you gave."];
  }
  const listed = await fetched("log/keys.json");
  if (!listed) throw new Unknown("This site does not list its keys.");
  const newest = await reading("log/keys.json", () => JSON.parse(text(listed)).keys.at(-1)?.key);
  if (!newest) return ["limited", "This ledger’s log is unsigned, so nothing shows who made it."];
  await reading("log/keys.json", async () => checkSignature(checkpoint, await parseKey(newest)));
  return ["limited", `The checkpoint is signed by ${newest}. That key was taken from this site, so whoever controls the site could have replaced it.`];
}

/** Why a revision no longer counts, by the site's own word, or null if it does. */
async function whyOutdated({ paper, attempt, revision }) {
  const listed = await fetched(`papers/${paper}/index.json`);
  let row;
  try {
    row = JSON.parse(text(listed)).attempts.find(({ id }) => id === attempt);
  } catch {
    // Said below.
  }
  if (!(row?.revision >= revision)) throw new Unknown("This site does not say whether this attempt still counts.");
  if (row.status === "superseded") return `The attempt was superseded by “${row.superseded_by}”.`;
  if (row.status !== "current") return `The attempt was ${row.status}.`;
  if (["disqualified", "unverifiable", "not_reproduced"].includes(row.audit_verdict)) return "An audit did not accept the attempt.";
  return row.revision > revision ? `A correction has replaced it with revision ${row.revision}.` : null;
}

/** Yields the outcome of each of STEPS. `seen` learns what the bundle is, whether it was released, and whether it counts. */
async function* outcomes(bundle, seen) {
  if (!crypto.subtle) throw new Unknown("A browser computes digests only on a page served over HTTPS. Use verify.py.");
  const typed = form.elements.key.value.trim();
  const key = typed && (await parseKey(typed));
  if (typed && !key) throw new Unknown("That is not a verifier key, which reads NAME+8 hex digits+44 characters.");

  const members = readZip(await bundle.read());
  const contents = await checkDigests(members);
  const { paper, attempt, revision } = contents.record ?? {};
  const name = `${paper}/${attempt}${revision === 1 ? "" : `.r${revision}`}`;
  if (!REVISION_NAME.test(name) || !Number.isInteger(revision)) throw new Refusal("record.json does not name an attempt.");
  if (bundle.expected && bundle.expected !== name) throw new Refusal(`This address holds the bundle of ${name} instead.`);
  seen.subject = `${paper}/${attempt}, revision ${revision}`;
  seen.redacted = contents.redacted.length;
  const matching = `${counted(contents.digests.size - seen.redacted, "file")} as listed in SHA256SUMS.`;
  yield seen.redacted ? ["limited", `${matching} Marked as redacted, so not checkable: ${contents.redacted.join(", ")}.`] : ["passed", matching];

  const events = await checkChain(members, contents);
  yield events ? ["passed", `${counted(events, "event")}, each naming the one before.`] : ["absent", "This attempt has no event log."];

  const proof = "hasLog" in form.dataset && (await fetched(`log/proofs/${name}.tlog-proof`));
  if (!proof) {
    yield ["limited", "This site has not released this revision. Anyone can make a bundle that agrees with itself."];
    return;
  }
  const checkpoint = await checkInclusion(proof, contents);
  seen.released = true;
  yield ["passed", `Entry ${checkpoint.index} in the log ${checkpoint.origin} of size ${checkpoint.size}, released on ${checkpoint.date}.`];
  yield await signatureStep(checkpoint, key);

  seen.outdated = await whyOutdated(contents.record);
  yield seen.outdated ? ["outdated", seen.outdated] : ["passed", "By this site’s word, it is the latest revision of an attempt that has not been withdrawn or superseded."];
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function show(state, tone, verdict, subject, steps) {
  const rows = steps.map(([look, words], at) =>
    element("li", "", element("b", "", STEPS[at]), element("span", `tag ${LOOKS[look][0]}`, LOOKS[look][1]), element("span", "", words)),
  );
  const banner = element("div", `banner ${tone}`, element("p", "", element("strong", "", verdict)), element("p", "", subject));
  result.replaceChildren(banner, ...(rows.length ? [element("ol", "verify-steps", ...rows)] : []));
  result.dataset.state = state;
}

let latest;

async function check(bundle) {
  // A copy, so that a check still under way can tell that a newer one has begun.
  const own = (latest = { ...bundle });
  const [steps, seen] = [[], { subject: bundle.label }];
  show("working", "plain", "Checking…", seen.subject, steps);
  let ending;
  try {
    for await (const step of outcomes(bundle, seen)) steps.push(step);
    if (!seen.released) ending = ["unreleased", "caution", "Consistent in itself, but not in this site’s release log."];
    else if (seen.outdated) ending = ["outdated", "caution", `This bundle was released, but it no longer counts. ${seen.outdated}`];
    else if (seen.redacted) ending = ["redacted", "caution", "What is here is as it was released, but files are missing as redacted."];
    else ending = ["passed", "held", "This is the bundle that was released."];
    ending[2] += " Its verdicts were not recomputed: that is verify.py’s job.";
  } catch (error) {
    const isWrong = error instanceof Refusal;
    steps.push([isWrong ? "failed" : "unknown", error.message]);
    ending = isWrong ? ["failed", "alert", "Verification failed. Do not trust this bundle."] : ["unknown", "plain", "The check could not be completed, so nothing is known either way."];
  }
  if (own === latest) show(...ending, seen.subject, steps);
}

function checkFile(file) {
  if (!file) return;
  const read = async () => (requireSmall(file.size), requireNoPage(new Uint8Array(await file.arrayBuffer()), "a bundle"));
  check({ label: file.name, read });
}

function checkAddress(path) {
  const expected = path.match(BUNDLE_PATH)?.[1];
  async function read() {
    if (!expected) throw new Unknown("The link does not name a bundle of this site, so nothing was fetched.");
    const zip = await fetched(path);
    if (!zip) throw new Unknown("This site has no such bundle.");
    return zip;
  }
  // Anyone can write a link, so its words are shown only if they are an address here.
  check({ label: expected ? path : "", expected, read });
}

form.hidden = false;
form.elements.bundle.addEventListener("change", ({ target }) => {
  checkFile(target.files[0]);
  target.value = "";
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (latest) check(latest);
  else form.elements.bundle.click();
});
// The whole page takes the drop: a near miss would otherwise make the browser leave it for the file.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.toggle("is-over", type === "dragover");
    if (type === "drop") checkFile(event.dataTransfer.files[0]);
  });
}
const linked = new URLSearchParams(location.search).get("bundle");
if (linked !== null) checkAddress(linked);
