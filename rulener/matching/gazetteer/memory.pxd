cimport cython

from rulener.matching.automaton.alphabet cimport Symbol
from rulener.matching.gazetteer.affixes cimport Affixes
from rulener.matching.gazetteer.index cimport Index
from rulener.matching.gazetteer.phrases cimport PhraseFinder
from rulener.matching.gazetteer.prefilter cimport FoldedIndexes
from rulener.matching.lattice cimport Edge, Lattice
from rulener.matching.lexemes cimport Lexeme

cdef int IRREGULAR

@cython.final
cdef class SeenSource:
    cdef public object label, part, variants
    cdef bint _partial
    cdef Affixes _affixes
    cdef set _removed

@cython.final
cdef class Recall:
    cdef Affixes _affixes
    cdef int _fold
    cdef object _blocked
    cdef list _lists

    @cython.locals(index=Index)
    cpdef find(self, Lattice lattice, list entities, dict origins, list hits)

    cdef _gather(self, SeenSource source, Lattice lattice, list entities, dict behind)

@cython.final
cdef class _Search:
    cdef Index _index
    cdef int _fold
    cdef object _blocked
    cdef Lattice _lattice
    cdef list _hits
    cdef PhraseFinder _finder
    cdef dict _facts
    cdef bint _is_loose
    cdef FoldedIndexes _folded
    cdef set _heads
    cdef Py_ssize_t _head

    @cython.locals(token=Lexeme, whole=Edge, position=Py_ssize_t)
    cdef run(self)

    cdef bint _may_match(self, str key) except -1

    @cython.locals(symbol=Symbol)
    cdef _try(self, Lexeme token, Py_ssize_t first, Py_ssize_t after, Py_ssize_t slot)

    cdef _facts_of(self, Lexeme token)
