cimport cython

from rulener.cache cimport Generations
from rulener.matching.automaton.alphabet cimport Alphabet
from rulener.matching.gazetteer.index cimport Index
from rulener.matching.gazetteer.heads cimport FoldedIndexes
from rulener.matching.lexemes cimport Lexeme, LexemeKind, new_lexeme
from rulener.matching.regexes cimport RegexTests
from rulener.text.forms cimport is_one_run
from rulener.text.tokens cimport may_have_seams
from rulener.text.tokenizer cimport Token, Tokenizer

cdef int BLANK, GLUED, IRREGULAR, LETTERS, SPLITS, STOP_MARK, TOKEN_FEATURES

cdef class Lexicon(Tokenizer):
    cdef public Alphabet alphabet
    cdef public object abbreviations, hits
    cdef public dict lists
    cdef dict _indexes, _kinds
    cdef list _filled, _by_fold, _finders, _joiners
    cdef public RegexTests regexes
    cdef Generations _older_kinds
    cdef object _not_features, _by_initial, _spelled
    cdef public bint may_split
    cdef bint _splits_all, _remembers

    @cython.locals(folded=FoldedIndexes, lexeme=Lexeme)
    cpdef Token new_token(self, str form, int flags, list hyphenated)

    @cython.locals(folded=FoldedIndexes, index=Index)
    cdef _listed(self, str form, facts)

    @cython.locals(kind=LexemeKind)
    cdef Lexeme _finished(self, Lexeme lexeme, facts)

    cpdef list pieces_of(self, Lexeme whole)
