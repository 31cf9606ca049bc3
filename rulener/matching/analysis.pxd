cimport cython

from rulener.matching.automaton.alphabet cimport Symbol
from rulener.matching.lattice cimport Edge, EntitySpan, Lattice
from rulener.matching.lexemes cimport Lexeme
from rulener.matching.reader cimport Reader
from rulener.text.tokenizer cimport Tokens

cdef int IN_SENTENCE

@cython.final
cdef class Analysis:
    cdef public Lattice _lattice
    cdef public object text, pos
    cdef public list offsets
    cdef Reader _reader
    cdef Tokens _tokens
    cdef list _forms, _features, _phrases
    cdef dict _found
    cdef bytearray _cover

    cdef bint _is_as_matched(self)
    cdef EntitySpan _on_own_tokens(self, EntitySpan span)
    cpdef changed(self)
    cpdef tuple span(self, first, after)

@cython.locals(edge=Edge, first=Py_ssize_t, after=Py_ssize_t)
cdef list _phrases(Lattice lattice, list offsets, all_hits)

@cython.locals(in_sentence=int, token=Lexeme, symbol=Symbol, in_text=Symbol, at=Py_ssize_t, position=Py_ssize_t)
cdef list _features(Lattice lattice, Tokens tokens)
