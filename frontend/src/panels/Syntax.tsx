import { Fragment } from "preact";

const LINES = [
  ['rule doctor: "Dr" "."? PER(Cap+)', "A rule. What is inside the label is marked, and the rest is context."],
  ['"word"  "word"i  /[A-Z]\\d+/', "One word: as spelt, in any case, or by a regular expression."],
  ["Cap  Upper  Lower  Number  Any", "One token, by its shape."],
  ["a?  a*  a+  a{1,3}  (a | b)", "Perhaps, any number, at least one, one to three, either."],
  ['list city = ["Oslo", "New York"]', 'A list, used as @city. It can be a file: list city = "cities.txt"'],
  ['veto no_brand: PER("Dr" "Pepper")', "Forbids an entity."],
  ['example "Ask Dr [Li](PER)."', "A test. It is checked as you type."],
  ["import en", "A shipped pack of rules."],
  ["phase later", "The rules below run afterwards, and can use entities, as in <PER>."],
  ["Ctrl-Space   Ctrl-click or F12", "Completes a name. Goes to its definition."],
];

export const Syntax = () => (
  <dl class="syntax">
    {LINES.map(([code, meaning]) => (
      <Fragment key={code}>
        <dt>
          <code>{code}</code>
        </dt>
        <dd>{meaning}</dd>
      </Fragment>
    ))}
  </dl>
);
