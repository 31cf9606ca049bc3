cimport cython

from rulener.matching.automaton.alphabet cimport Symbol
from rulener.text.forms cimport ignoring_case, spelling
from rulener.text.tokenizer cimport Token

cdef long long _HASHES

@cython.final
cdef class LexemeKind:
    cdef public object facts, opens, continues
    cdef public Symbol symbol
    cdef public tuple finders

@cython.final
cdef class Lexeme(Token):
    cdef public LexemeKind kind
    cdef public list hyphenated, pieces
    cdef public long long signature
    cdef str _spelling, _caseless

    @cython.locals(word=str, heads=cython.longlong)
    cpdef long long sign(self)

    cpdef str key(self, int fold)

cpdef long long head_hash(str key)
