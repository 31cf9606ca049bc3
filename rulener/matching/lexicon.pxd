cimport cython

from rulener.matching.automaton.alphabet cimport Alphabet
from rulener.matching.gazetteer.prefilter cimport FoldedIndexes
from rulener.matching.lexemes cimport Lexeme, LexemeKind
from rulener.matching.regexes cimport RegexTests
from rulener.text.tokenizer cimport Token, Tokenizer

cdef int GLUED, IRREGULAR, OPENER, STOP_MARK, TOKEN_FEATURES

cdef class Lexicon(Tokenizer):
    cdef public Alphabet alphabet
    cdef public object abbreviations, hits
    cdef public dict lists
    cdef dict _indexes, _kinds
    cdef list _filled, _by_fold, _finders, _joiners
    cdef RegexTests _regexes
    cdef object _regex_hits, _not_features, _by_initial, _spelled
    cdef bint _splits_all, _remembers

    cpdef Token new_token(self, str form, int flags, list hyphenated)
    cdef _facts(self, str form)

    @cython.locals(folded=FoldedIndexes)
    cdef _listed(self, str form)

    @cython.locals(kind=LexemeKind)
    cdef Lexeme _lexeme(self, str form, int flags, facts)

    cpdef list pieces_of(self, Lexeme whole)
