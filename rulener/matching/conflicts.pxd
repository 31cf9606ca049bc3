cimport cython

from rulener.matching.automaton.captures cimport Capture
from rulener.matching.lattice cimport Lattice

cdef int FIRST, INSIDE

@cython.final
@cython.no_gc
cdef class Candidate:
    cdef public Capture capture
    cdef public Py_ssize_t first, after, extent, match_start

cdef bint _goes_before(Candidate one, Candidate other) except -1

@cython.locals(candidate=Candidate, start=Py_ssize_t, furthest=Py_ssize_t)
cpdef list in_order(list candidates)

@cython.locals(rivals=list)
cdef _sort_from(list candidates, Py_ssize_t start)

@cython.locals(inner=Py_ssize_t, position=Py_ssize_t)
cpdef obstacle(Lattice lattice, Py_ssize_t first, Py_ssize_t after, Capture capture)

@cython.locals(candidate=Candidate, after=Py_ssize_t, position=Py_ssize_t, taken=bytearray)
cpdef list settle(Lattice lattice, list candidates, list losers)
