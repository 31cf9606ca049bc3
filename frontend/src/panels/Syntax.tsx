import { Fragment } from "preact";

const LINES = [
  ['rule doctor: "Dr" "."? PER(Cap+)', "A rule. What is inside the label is marked, and the rest is context."],
  ['"word"  "word"i  /[A-Z]\\d+/', "One word: as spelt, in any case, or by a regular expression."],
  ["Cap  Upper  Lower  Number  Any", "One token, by its shape."],
  ["a?  a*  a+  a{1,3}  (a | b)", "Perhaps, any number, at least one, one to three, either."],
  ['list city = ["Oslo", "New York"]', 'A list, used as @city. It can be a file: list city = "cities.txt"'],
  ['veto no_brand: PER("Dr" "Pepper")', "Forbids an entity."],
  ['example "Ask Dr [Li](PER)."', "A test. It is checked as you type."],
  ["let run(word) = word+", "A macro, used as run(Upper). It need not have parameters."],
  ["KG(n:Number; kilos = number(n))", "Values, from the parts that you name. A part may stand in the context too."],
  ["import en", 'A pack of rules, shipped or installed. A file is import "other.rules" as other.'],
  ["phase later", "The rules below run afterwards, and can use entities, as in <PER>."],
  ['who:<PER> "of" firm:<ORG> -> WORKS_AT', "A fact, which links entities. A repeated part gives one for each."],
  ['"no" _(<_>; negated = true)', "Adds a value to an entity of any label."],
  ["section = previous(HEADING)", "A value from the nearest such entity before this one."],
  ["Ctrl-Space   Ctrl-click or F12", "Completes a name; Tab takes the first. Goes to its definition."],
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
