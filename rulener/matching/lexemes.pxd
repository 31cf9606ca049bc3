cimport cython

from rulener.matching.automaton.alphabet cimport Symbol
from rulener.text.forms cimport ignoring_case, spelling
from rulener.text.tokenizer cimport Token

cdef int _LAST_HASH, LETTERS

@cython.final
cdef class LexemeKind:
    cdef public Symbol symbol
    cdef public int opens_any, continues_any
    cdef public tuple finders
    cdef public object facts, continues

@cython.final
@cython.no_gc
cdef class Lexeme(Token):
    cdef public LexemeKind kind
    cdef public bint is_plain
    cdef public int word_hash, head_hash
    cdef public list hyphenated, pieces
    cdef str _spelling, _caseless

    cpdef add_hashes(self)
    cpdef str key(self, int fold)

@cython.locals(lexeme=Lexeme)
cpdef Lexeme new_lexeme(str form, int flags, list hyphenated)

@cython.locals(code=Py_hash_t)
cpdef int hash_of_word(str caseless) except -1

@cython.locals(code=int, size=Py_ssize_t)
cpdef int hash_of_head(str caseless, bint is_capital) except -1

@cython.locals(code=int, count=int, first=int, is_capital=bint)
cpdef mark_heads(bytearray wanted, str start, bint ignores_case)
