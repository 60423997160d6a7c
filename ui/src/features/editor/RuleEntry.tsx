import { Link2, Plus, X } from "lucide-react";
import { use } from "react";
import { useTranslation } from "react-i18next";

import type { ConditionRule, ConditionTest, LinkCandidate, TextPiece } from "@/api";
import { Button } from "@/components/Button";
import { Input, Select } from "@/components/controls";
import { useLabel } from "@/i18n";

import { IconButton } from "./IconButton";
import styles from "./Inspector.module.css";
import { Chooser, candidateFor, PickingContext, Token } from "./pointers";

const NOTHING: TextPiece = { kind: "text", text: "" };

/** A test of `candidate`, which keeps as much of an `earlier` one as suits it. */
export function testOf(
  { pointer, operators }: LinkCandidate,
  earlier?: ConditionTest,
): ConditionTest {
  if (earlier && operators.some(({ operator }) => operator === earlier.operator)) {
    return { ...earlier, subject: pointer };
  }
  return { subject: pointer, operator: operators[0]?.operator ?? "holds", operand: NOTHING };
}

interface Props {
  title: string;
  rule: ConditionRule;
  onChange: (rule: ConditionRule) => void;
}

/** A condition, made from menus. */
export function RuleEntry({ title, rule, onChange }: Props) {
  const { t } = useTranslation();
  const { ask } = use(PickingContext);
  const { tests } = rule;
  const change = (tests: ConditionTest[]) => onChange({ ...rule, tests });
  return (
    <div className={styles.rows} role="group" aria-label={title}>
      <p>{title}</p>
      {tests.length > 1 && (
        <Select
          aria-label={t("editor.rule.match")}
          value={rule.any ? "any" : "all"}
          onChange={({ target }) => onChange({ tests, any: target.value === "any" })}
        >
          <option value="all">{t("editor.rule.all")}</option>
          <option value="any">{t("editor.rule.any")}</option>
        </Select>
      )}
      {tests.map((test, place) => (
        <TestRow
          key={place}
          test={test}
          onChange={(changed) => change(tests.with(place, changed))}
          onRemove={() => change(tests.toSpliced(place, 1))}
        />
      ))}
      <Button
        variant={tests.length ? "quiet" : "plain"}
        onClick={() => ask({ onPick: (candidate) => change([...tests, testOf(candidate)]) })}
      >
        <Plus />
        {t(tests.length ? "editor.rule.another" : "editor.rule.first")}
      </Button>
    </div>
  );
}

interface RowProps {
  test: ConditionTest;
  onChange: (test: ConditionTest) => void;
  onRemove: () => void;
}

function TestRow({ test, onChange, onRemove }: RowProps) {
  const { t } = useTranslation();
  const label = useLabel();
  const { named, ask } = use(PickingContext);
  const { subject, operand } = test;
  const operators = candidateFor(named, subject)?.operators ?? [];
  const chosen = operators.find(({ operator }) => operator === test.operator);
  const compare = (operand: TextPiece) => onChange({ ...test, operand });
  const pickOperand = () =>
    ask({
      comparedWith: subject,
      onPick: ({ pointer }) => compare({ kind: "pointer", pointer }),
    });

  return (
    <div className={styles.test}>
      <Chooser
        pointer={subject}
        onChange={(subject) => onChange({ ...test, subject })}
        onClick={() => ask({ onPick: (candidate) => onChange(testOf(candidate, test)) })}
      />
      <IconButton icon={X} label={t("editor.rule.remove")} onClick={onRemove} />
      <div className={styles.comparison}>
        <Select
          aria-label={t("editor.rule.operator")}
          value={test.operator}
          onChange={({ target }) => {
            const picked = operators.find(({ operator }) => operator === target.value);
            if (picked) onChange({ ...test, operator: picked.operator });
          }}
        >
          {operators.map(({ operator, words }) => (
            <option key={operator} value={operator}>
              {label(words)}
            </option>
          ))}
        </Select>
        {chosen?.takes_operand &&
          (operand.kind === "text" ? (
            <Input
              aria-label={t("editor.rule.operand")}
              value={operand.text}
              onChange={({ target }) => compare({ kind: "text", text: target.value })}
            />
          ) : (
            <Token
              pointer={operand.pointer}
              onChange={(pointer) => compare({ kind: "pointer", pointer })}
              onRemove={() => compare(NOTHING)}
            />
          ))}
      </div>
      {chosen?.takes_operand && (
        <IconButton icon={Link2} label={t("editor.rule.compare")} onClick={pickOperand} />
      )}
    </div>
  );
}
