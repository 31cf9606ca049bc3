cimport cython

from rulener.matching.automaton.alphabet cimport Symbol
from rulener.text.tokenizer cimport Token

@cython.final
cdef class LexemeKind:
    cdef public object facts, opens, continues
    cdef public Symbol symbol
    cdef public list finders

@cython.final
cdef class Lexeme(Token):
    cdef public LexemeKind kind
    cdef public list hyphenated, pieces
    cdef str _spelling, _caseless

    cpdef str key(self, int fold)
