"""The page does what the user meant, and says only what is true."""

import json
import re
from pathlib import Path

from tests.cli.conftest import cli  # noqa: F401
from tests.workbench.browsing import (
    USUAL,
    append,
    click,
    expect,
    has_marks,
    panel,
    rules_of,
    select,
    settle,
    write,
)
from tests.workbench.conftest import RULES, write_texts


def test_a_newcomers_first_rule_works_and_one_that_loses_says_so(page, serve):
    Path("my.rules").unlink()
    page.goto(serve().address)
    settle(page)
    append(page, 'rule city: CITY("Rotterdam")\n')
    expect(page.locator("mark[data-label=CITY]")).to_have_text("Rotterdam")
    append(page, 'phase late\nrule port: PORT("Hamburg")')
    note = page.locator(".loss-note")
    expect(note).to_contain_text(re.compile(r"port matches “Hamburg”, but loses to \[Hamburg\]\(LOC\).* never wins"))
    click(note, "Let it win")
    expect(page.locator(".document mark[data-label=PORT]")).to_have_text("Hamburg")
    expect(page.get_by_role("region", name="Effect")).to_contain_text("1 gained and 1 lost in 4 documents")
    expect(note).to_have_count(0)


def test_remedies_show_their_effect_and_can_be_undone(page, serve):
    write_texts(["Dr Fiona Apple likes Apple in Oslo. In oslo too, as Oslo knows.", "Apple and Oslo"])
    page.goto(serve(*USUAL).address)
    ask, effect = panel(page, "Ask"), page.get_by_role("region", name="Effect")
    select(page, "likes Apple")
    page.keyboard.press("ArrowRight")
    expect(ask.get_by_role("heading", name="Why is “Apple”")).to_be_visible()
    for label in ("FRUIT", "ORG"):
        ask.get_by_label("Label", exact=True).fill(label.lower())
        click(ask, "Always label it so")
        has_marks(page, "Fiona Apple/PER", f"Apple/{label}", "Oslo/LOC", "Oslo/LOC")
    expect(effect).to_contain_text("2 gained and 2 lost in 2 documents")

    page.locator(".document mark", has_text="Oslo").first.click()
    expect(ask).to_contain_text("was found by town")
    click(ask, "Never mark this anywhere")
    expect(effect).to_contain_text("0 gained and 3 lost")
    click(effect, "Undo")
    click(ask, "Never mark this here")
    expect(effect).to_contain_text("0 gained and 1 lost")
    has_marks(page, "Fiona Apple/PER", "Apple/ORG", "Oslo/LOC")

    select(page, "In oslo too")
    for key in ["ArrowRight", *["ArrowLeft"] * 6]:
        page.keyboard.press(key)
    expect(ask.locator(".cause").first).to_contain_text('It has no capital: written "Oslo", it would be LOC')


def test_enter_is_a_new_line_and_tab_completes(page, serve):
    page.goto(serve(*USUAL).address)
    settle(page)
    rules_of(page).press("Control+End")
    for line in ("import pii", 'rule a: X("a") Cap', "rule b: Upper -> LO"):
        page.keyboard.type(line)
        expect(page.get_by_role("option").first).to_be_visible()
        page.wait_for_timeout(200)  # CodeMirror leaves the keys alone while a list is new.
        page.keyboard.press("Enter")
    page.keyboard.type("rule c: X(@to")
    expect(page.get_by_role("option").first).to_contain_text("town")
    page.wait_for_timeout(200)
    page.keyboard.press("Tab")
    lines = ["import pii", 'rule a: X("a") Cap', "rule b: Upper -> LO", "rule c: X(@town"]
    expect(page.locator(".rules .cm-line")).to_have_text([*RULES.splitlines(), *lines])


def test_search_takes_a_plain_name_and_follows_the_rules(page, serve):
    write_texts(["Ada Lind and ADA LIND (UK)", "x Oslo " * 450])
    page.goto(serve(*USUAL).address)
    search = panel(page, "Search")
    for name, count in ("Ada Lind", "2 matches"), ("Lind (UK)", "1 match"):
        search.get_by_label("Pattern").fill(name)
        page.keyboard.press("Enter")
        expect(search).to_contain_text(f"{count} in 2 documents")
    search.get_by_label("Pattern").fill("<LOC>")
    page.keyboard.press("Enter")
    for count in (200, 400):
        expect(search.get_by_role("listitem")).to_have_count(count)
        click(search, "Show more")
    expect(search.get_by_role("listitem")).to_have_count(450)

    write(page, RULES.replace('["Oslo"]', '["Ada"]'))
    expect(search).to_contain_text("1 match in 2 documents")
    changes = panel(page, "Changes")
    expect(changes.get_by_role("listitem")).to_have_count(200)
    click(changes, "Show more")
    expect(changes.get_by_role("listitem")).to_have_count(400)


def test_the_scores_are_those_of_eval(page, serve, cli):  # noqa: F811
    repeated = {"text": "Oslo and Bergen", "entities": [[0, 4, "GPE"], [9, 15, "GPE"]]}
    records = [{"text": "Dr Lind in Oslo"}, {"text": "Dr Lind in Oslo"}]
    Path("gold.jsonl").write_text("\n".join(map(json.dumps, [repeated, repeated, {"text": "Oslo", "entities": []}])))
    Path("texts.jsonl").write_text("\n".join(map(json.dumps, records)))
    page.goto(serve(*USUAL, "gold.jsonl").address)
    has_marks(page, "Lind/PER", "Oslo/LOC")
    correct = panel(page, "Correct")
    select(page, "Dr")
    page.keyboard.press("2")
    for noun, file in ("corrected", "my.corrections.jsonl"), ("labelled", "gold.jsonl"):
        card = correct.get_by_role("region", name=f"Scores on {noun}")
        expect(card).to_be_visible()
        overall = json.loads(cli("eval", "-r", "my.rules", file, "--json").out)["overall"]
        cells = [f"{100 * overall[name]:.1f}" for name in ("precision", "recall", "f1")]
        expect(card.get_by_role("row", name="overall").locator("td")).to_have_text(
            [*cells, str(overall["gold"]), str(overall["found"])]
        )


def test_old_results_say_that_they_are_old(page, serve):
    page.goto(serve(*USUAL).address)
    page.locator(".document mark", has_text="Ada").click()
    changes, ask = panel(page, "Changes"), panel(page, "Ask")
    expect(ask).to_contain_text("was found by doctor")
    settle(page)
    held = []
    page.route("**/api/check*", lambda route: held.append(route))
    write(page, 'rule other: LOC("for")')
    for one in (changes, ask):
        expect(one).to_contain_text("Updating…")
    page.unroute("**/api/check*")
    append(page, " ")
    expect(changes).to_contain_text("1 gained and 4 lost")
    expect(changes).not_to_contain_text("Updating…")
    counts = panel(page, "Documents").locator("small")
    expect(counts).to_have_text(["1 entity", "0 entities"])
    write(page, 'rule other: LOC("wet")')  # The totals are the same.
    expect(counts).to_have_text(["0 entities", "1 entity"])

    append(page, " rule broken")
    click(page, "Save")
    expect(page.get_by_role("button", name="Saved")).to_be_visible()
    click(page, "Next document")
    has_marks(page, "wet/LOC")
    expect(page.locator(".document")).to_contain_text("marks from the last rules that ran")


def test_changed_values_and_facts_and_the_users_functions(page, serve):
    Path("mine.py").write_text("def twice(text):\n    return text * 2\n")
    rules = 'rule town: LOC("Oslo"; code = twice("{}")) phase b rule left: "left" {}:<LOC> -> LEFT'
    Path("my.rules").write_text(rules.format("a", "place"))
    page.goto(serve(*USUAL, "--functions", "mine.py").address)
    expect(page.locator(".document mark").first).to_have_attribute("data-values", 'code = "aa"')
    write(page, rules.format("b", "town"))
    changes = panel(page, "Changes")
    expect(changes).to_contain_text("3 with other values")
    expect(changes).to_contain_text('was: code = "aa"now: code = "bb"')
    expect(changes.get_by_role("listitem").first).to_contain_text(re.compile('changed fact.*now: town = "Oslo"'))


def test_macros_context_looking_back_added_values_and_other_peoples_files(page, serve):
    Path("vendor.rules").write_text('list drug = ["aspirin"] let spare = Cap rule drug: DRUG(@drug)')
    Path("my.rules").write_text("""import "vendor.rules" as vendor
        let series(it) = it ("and" it)*
        rule heading: SECTION(Upper) ":"
        rule problem: ("for" | "no") series(PROBLEM(Lower))
        phase later
        rule dose: <DRUG> DOSE(Number; unit = u, section = previous(SECTION)) u:"mg"
        rule denied: "no" _(<_>; negated = true)
        rule symptom: series(SYMPTOM("cough"))
    """)
    write_texts(["PLAN: aspirin 5 mg for pain and fever, no cough. Then codeine."])
    page.goto(serve(*USUAL).address)
    found = ["PLAN/SECTION", "aspirin/DRUG", "5/DOSE", "pain/PROBLEM", "fever/PROBLEM", "cough/PROBLEM"]
    has_marks(page, *found)
    expect(page.locator("mark[data-label=DOSE]")).to_have_attribute("data-values", 'unit = "mg", section = "PLAN"')
    expect(page.locator(".loss-note")).to_contain_text("symptom matches “cough”, but loses to [cough](PROBLEM)")
    expect(panel(page, "Problems").get_by_role("listitem")).to_have_count(1)
    ask = panel(page, "Ask")
    select(page, "cough")
    expect(ask).to_contain_text("negated = true, by denied")
    select(page, "codeine")
    click(ask, "Add to @vendor.drug")
    has_marks(page, *found, "codeine/DRUG")
    expect(rules_of(page)).to_contain_text('list vendor.drug += ["codeine"]')

    append(page, "rule treats: drug:<DRUG> Any{3} series(problem:<PROBLEM>) -> TREATS")
    facts = panel(page, "Changes").get_by_role("listitem").filter(has_text="gained fact")
    expect(facts).to_contain_text(['problem = "pain"', 'problem = "fever"'])


def test_a_search_does_not_pass_off_old_matches_as_new(page, serve):
    page.goto(serve(*USUAL).address)
    settle(page)
    search = panel(page, "Search")
    search.get_by_label("Pattern").fill("<LOC>")
    page.keyboard.press("Enter")
    expect(search).to_contain_text("2 matches")
    append(page, "rule broken")
    expect(search).to_contain_text("this shows the last ones that ran")
    settle(page)
    page.route("**/api/search?*", lambda route: None)  # It never answers.
    with page.expect_request("**/api/search?*"):
        write(page, 'rule other: LOC("for")')
    expect(search).to_contain_text("Updating…")
    click(search, "Stop")
    expect(search.get_by_role("listitem")).to_have_count(0)


def test_the_list_of_documents_goes_on(page, serve):
    write_texts([f"Text {number}" for number in range(230)])
    page.goto(serve(*USUAL).address)
    documents = panel(page, "Documents")
    expect(documents.get_by_role("listitem")).to_have_count(200)
    click(documents, "Show more")
    expect(documents.get_by_role("listitem")).to_have_count(230)
