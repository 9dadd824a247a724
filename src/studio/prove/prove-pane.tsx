import { signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { counted } from "../../base/words.js";
import type { MappedRule } from "../../compiler/tree-map.js";
import type { RecordedProof } from "../../desk/proof/prove.js";
import { formatSeconds } from "../../views/marks.js";
import { isHosted } from "../keep/folder.js";
import { Callout } from "../parts/callout.js";
import { Prose } from "../parts/prose.js";
import { RunView } from "../parts/run-view.js";
import { Trouble } from "../parts/trouble.js";
import { orTell } from "../state/notices.js";
import { configError, shape } from "../state/robot.js";
import { compiled, treeError } from "../state/tree.js";
import { reveal } from "../state/view.js";
import { isOutdated, latest, play, playback, startProving, stopProving } from "./proving.js";

const NO_HEADERS =
  "Proofs cannot run in this page. Z3 needs shared memory, which a browser allows only over HTTPS, and only if the host sends the headers `Cross-Origin-Opener-Policy: same-origin` and `Cross-Origin-Embedder-Policy: require-corp`.";

const NEEDS_RELOAD =
  "Proofs need one reload of this page, as its host does not send the headers that Z3 needs.";

const VERDICTS = {
  proved: { tone: "good", mark: "✓", word: "Proved" },
  broken: { tone: "bad", mark: "✗", word: "Broken" },
  unknown: { tone: "caveat", mark: "?", word: "Unknown" },
  outdated: { tone: "", mark: "·", word: "Not tried since the last edit" },
  untried: { tone: "", mark: "·", word: "Not tried yet" },
  working: { tone: "", mark: "…", word: "Being decided" },
};

/** The offline copy adds the headers, to a page that it has served itself. */
const wouldReloadHelp = signal(false);
if (
  isHosted &&
  !crossOriginIsolated &&
  self === top &&
  navigator.serviceWorker?.controller === null
) {
  void navigator.serviceWorker.ready.then(() => (wouldReloadHelp.value = true));
}

export function ProvePane() {
  return playback.value ? <Playback /> : <Rules />;
}

function Rules() {
  const attempt = latest.value;
  const isBusy = attempt !== undefined && attempt.stage !== "over";
  const error = configError.value ?? treeError.value;
  const rules = compiled.value?.map.rules ?? [];
  const proofs = attempt?.proofs ?? [];
  const proved = isOutdated.value ? [] : proofs.filter(({ result }) => result === "proved");
  const progress = {
    loading: "Loading Z3, which is 35 MB the first time…",
    proving: `Deciding rule ${proofs.length + 1} of ${attempt?.of.compiled.map.rules.length}…`,
    over: isOutdated.value
      ? "The project has changed."
      : `Proved ${proved.length} of ${counted(rules.length, "rule")}.`,
  };
  return (
    <>
      <div class="toolbar">
        <button
          type="button"
          class={isBusy ? "" : "primary"}
          disabled={!isBusy && (!crossOriginIsolated || rules.length === 0 || !!error)}
          onClick={() => (isBusy ? stopProving() : startProving())}
        >
          {isBusy ? "Cancel" : "Prove the rules"}
        </button>
        <span role="status">{attempt && progress[attempt.stage]}</span>
      </div>
      <div class="sheet">
        {!crossOriginIsolated && (
          <Callout tone="caveat" text={wouldReloadHelp.value ? NEEDS_RELOAD : NO_HEADERS}>
            {wouldReloadHelp.value && (
              <button type="button" onClick={() => location.reload()}>
                Reload
              </button>
            )}
          </Callout>
        )}
        {error && <Trouble error={error} />}
        {attempt?.problem && <Callout tone="bad" text={attempt.problem} />}
        {rules.length === 0 && !error && <NoRules />}
        {rules.map((rule, place) => (
          <Rule
            key={rule.name}
            rule={rule}
            proof={proofs.find((each) => each.rule === rule.name)}
            isNext={attempt?.stage === "proving" && place === proofs.length}
          />
        ))}
        {proved.length > 0 && proved[0].assumed.length > 0 && (
          <div>
            <h3>What was assumed</h3>
            <ul class="advice">
              {proved[0].assumed.map((line) => (
                <li key={line}>
                  <Prose text={line} />
                </li>
              ))}
            </ul>
          </div>
        )}
        <p class="soft">
          A proof covers every run of any length, whatever the sensors say. It is about readings and
          commands, and not about the room.
        </p>
      </div>
    </>
  );
}

function NoRules() {
  const ranger = shape.value.sensors.find(({ ranging }) => ranging)?.name;
  return (
    <>
      <h3>This tree has no rules</h3>
      <p>A rule says what the robot must never do. Add one to the text, above the tree:</p>
      <code class="rule-text">
        {ranger
          ? `never crash: ${ranger} < 100 && motors.left + motors.right > 0`
          : "never reverses: motors.left + motors.right < 0"}
      </code>
    </>
  );
}

function Rule({
  rule,
  proof,
  isNext,
}: {
  readonly rule: MappedRule;
  readonly proof?: RecordedProof;
  readonly isNext: boolean;
}) {
  const state = !proof
    ? isNext
      ? "working"
      : "untried"
    : isOutdated.value
      ? "outdated"
      : proof.result;
  const { tone, mark, word } = VERDICTS[state];
  return (
    <article class={`rule ${tone}`} aria-label={rule.name}>
      <header>
        <span class="tone-mark" aria-hidden="true">
          {mark}
        </span>
        <b>{word}</b>
        <button type="button" class="quiet" onClick={() => reveal(rule.span)}>
          Line {rule.span.line}
        </button>
      </header>
      <code class="rule-text">{rule.text}</code>
      {state === "unknown" && (
        <p>
          <Prose text={proof!.why ?? ""} />
        </p>
      )}
      {state !== "outdated" &&
        proof?.warnings.map((text) => <Callout key={text} tone="caveat" text={text} />)}
      {proof?.recording && (
        <>
          {state === "outdated" && <p class="soft">Before the edit, this run broke it:</p>}
          <Story proof={proof} />
          <button type="button" onClick={() => void orTell(() => play(proof))}>
            ► Play this run
          </button>
        </>
      )}
    </article>
  );
}

function Story({
  proof: { story = [] },
  goTo,
}: {
  readonly proof: RecordedProof;
  readonly goTo?: (ms: number) => void;
}) {
  return (
    <ol class="moments">
      {story.map(({ ms, text }, place) => (
        <li key={place}>
          {goTo ? (
            <button type="button" onClick={() => goTo(ms)}>
              {formatSeconds(ms)}
            </button>
          ) : (
            <span class="soft">{formatSeconds(ms)}</span>
          )}
          <span>
            <Prose text={text} />
          </span>
        </li>
      ))}
    </ol>
  );
}

function Playback() {
  const { proof, scene, player } = playback.value!;
  const back = useRef<HTMLButtonElement>(null);
  useEffect(() => back.current!.focus(), []);
  return (
    <>
      <div class="toolbar">
        <button type="button" ref={back} onClick={() => (playback.value = undefined)}>
          ‹ The rules
        </button>
        <span>
          A run that {isOutdated.value ? "broke" : "breaks"} <code>{proof.rule}</code>
          {isOutdated.value && ", before the edit"}
        </span>
      </div>
      <RunView pane="prove" scene={scene} player={player} firstTab="Story">
        <Story proof={proof} goTo={(ms) => player.goToTime(ms)} />
      </RunView>
    </>
  );
}
