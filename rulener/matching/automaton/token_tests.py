"""From the tests that a pattern makes on one token to a condition on its features."""

from collections.abc import Callable, Iterator, Mapping

from rulener.language import syntax
from rulener.language.ruleset import NameList
from rulener.matching.automaton.predicates import ALWAYS, NEVER, Predicate, all_of, any_of, has, lacks, negation
from rulener.matching.features import ANY_TOKEN, FULL_STOP, JOINT, WITHIN, Features
from rulener.text.tokens import PUNCT, SHAPES


def is_phrase(node: syntax.Node) -> bool:
    return isinstance(node, syntax.Text | syntax.ListRef) or (isinstance(node, syntax.Expression) and node.spans_tokens)


def token_condition(test: syntax.Node, blocked: int, features: Features) -> Predicate:
    """When a token passes `test`, in a place where the entities with a `blocked` rank bit keep their tokens."""
    required = [_plain(test, features)]
    if could_pass_on_a_mark(test):
        features.needs_sentences = True
        required += [has(ANY_TOKEN), any_of([lacks(FULL_STOP), _by_name(test, features, _names_a_match)])]
    required.append(any_of([lacks(JOINT), _by_name(test, features, _spells_a_seam)]))
    if blocked:
        required.append(any_of([lacks(blocked), _by_name(test, features, _names_an_entity)]))
    return all_of(required)


def needs_pieces_list(test: syntax.Node, lists: Mapping[str, NameList]) -> bool:
    """Whether a test passes only on an entry of a list with the option `pieces`."""
    if isinstance(test, syntax.ListRef):
        return lists[test.name].options.pieces
    inner = [needs_pieces_list(child, lists) for child in syntax.children(test) if not isinstance(test, syntax.Not)]
    return any(inner) and (isinstance(test, syntax.Both) or all(inner))


def credits(test: syntax.Node, features: Features) -> Iterator[tuple[syntax.Named, Predicate]]:
    """The lists and labels that can make `test` pass, each with what else must hold for that.

    Whether the token is in the list need not be asked: its entries are looked up by the text.
    """
    if isinstance(test, syntax.ListRef | syntax.EntityRef):
        yield test, _plain(test, features) if isinstance(test, syntax.EntityRef) else ALWAYS
    elif not isinstance(test, syntax.Not):
        found = [credit for child in syntax.children(test) for credit in credits(child, features)]
        branch = [_plain(test, features)] if found and isinstance(test, syntax.Both) else []
        yield from ((named, all_of([condition, *branch])) for named, condition in found)


def _plain(test: syntax.Node, features: Features) -> Predicate:
    if id(test) not in features.tests:  # The uses of a macro share its nodes.
        features.tests[id(test)] = test, _predicate(test, features)
    return features.tests[id(test)][1]


def _predicate(test: syntax.Node, features: Features) -> Predicate:
    match test:
        case syntax.Shape():
            return has(SHAPES[test.name])
        case syntax.Pos():
            return has(features.tag(test.name))
        case syntax.EntityRef():
            return has(features.label(test.name))
        case syntax.Expression(spans_tokens=False):
            return has(features.expression(test))
        case syntax.Text() | syntax.ListRef() | syntax.Expression():
            features.hits_within |= (hit := features.phrase(test))
            return has(hit | hit << WITHIN)
    inner = [_plain(child, features) for child in syntax.children(test)]
    if isinstance(test, syntax.Not):
        return negation(inner[0])
    return any_of(inner) if isinstance(test, syntax.Choice) else all_of(inner)


def could_pass_on_a_mark(test: syntax.Node) -> bool:
    """Whether the test could pass on a full stop that it does not spell, or on a blank line."""
    if isinstance(test, syntax.Shape):
        return bool(SHAPES[test.name] & PUNCT)
    if isinstance(test, syntax.Both) and any(_is_word_shape(item) for item in test.items):
        return False
    if isinstance(test, syntax.Group | syntax.OneToken):
        return any(map(could_pass_on_a_mark, syntax.children(test)))
    return not is_phrase(test) and not isinstance(test, syntax.EntityRef)


def _is_word_shape(test: syntax.Node) -> bool:
    return isinstance(test, syntax.Shape) and not SHAPES[test.name] & PUNCT


def _names_an_entity(test: syntax.Node) -> bool:
    return isinstance(test, syntax.EntityRef)


def _spells_a_seam(test: syntax.Node) -> bool:
    return isinstance(test, syntax.Text | syntax.ListRef)


def _names_a_match(test: syntax.Node) -> bool:
    return is_phrase(test) or _names_an_entity(test)


def _by_name(test: syntax.Node, features: Features, names: Callable[[syntax.Node], bool]) -> Predicate:
    """When the test passes because it names the entity, string or list that the token lies in."""
    if names(test):
        return _plain(test, features)
    if not isinstance(test, syntax.Group | syntax.OneToken):
        return NEVER
    named = any_of([_by_name(child, features, names) for child in syntax.children(test)])
    return all_of([_plain(test, features), named]) if isinstance(test, syntax.Both) else named
