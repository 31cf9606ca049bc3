cimport cython

from rulener.matching.automaton.alphabet cimport Symbol
from rulener.matching.vetoes cimport Vetoes
from rulener.text.tokenizer cimport Token, Tokens

cdef int EXTENT_OF_TOKEN, SEAM

@cython.final
@cython.no_gc
cdef class EntitySpan:
    cdef public Py_ssize_t first, after
    cdef public object rule, entity

@cython.final
@cython.no_gc
cdef class Edge:
    cdef public Py_ssize_t first, after, slot
    cdef public object hits, token

@cython.final
cdef class Lattice(Tokens):
    cdef public Tokens unsplit
    cdef public list bare, symbols, edges, facts
    cdef public bint has_looks
    cdef public dict wholes, found
    cdef public object today, joined
    cdef public bytearray cover
    cdef public Vetoes vetoes

    @cython.locals(token=Token)
    cpdef bint is_seam(self, Py_ssize_t position) except -1

    @cython.locals(symbol=Symbol)
    cpdef add_features(self, Py_ssize_t position, features)

    cpdef Edge whole_around(self, Py_ssize_t position)

    @cython.locals(token=Token, extent=Py_ssize_t, position=Py_ssize_t)
    cpdef Py_ssize_t extent(self, Py_ssize_t first, Py_ssize_t after) except -1

    @cython.locals(first=Py_ssize_t, after=Py_ssize_t, position=Py_ssize_t, whole=Edge, symbol=Symbol)
    cpdef list with_hits(self, list symbols, list hits, features)

    @cython.locals(position=Py_ssize_t, whole=Edge, symbol=Symbol)
    cdef _mark_within(self, list symbols, Py_ssize_t first, Py_ssize_t after, hits, of_pieces)

    @cython.locals(first=Py_ssize_t, after=Py_ssize_t, inner=Py_ssize_t)
    cpdef add(self, EntitySpan found)

    cpdef list spans(self)

    @cython.locals(span=EntitySpan)
    cpdef list entities(self)

    @cython.locals(position=Py_ssize_t, whole=Edge, symbol=Symbol)
    cpdef show(self, Py_ssize_t first, Py_ssize_t after, features, rank)
